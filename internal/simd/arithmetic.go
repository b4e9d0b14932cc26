// Package simd holds the hottest loops over plain slices. Each has a portable
// form, and on amd64 an AVX2 form that is chosen at run time.
package simd

import (
	"math/bits"
	"unsafe"
)

// Integer is a signed integer of a fixed size.
type Integer interface{ int8 | int16 | int32 | int64 }

// Add sets dst[i] to a[i]+b[i], and reports false if a sum overflows.
func Add[T Integer](dst, a, b []T) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	var overflow T
	for i := range dst {
		x, y := a[i], b[i]
		sum := x + y
		dst[i], overflow = sum, overflow|(x^sum)&(y^sum)
	}
	return overflow >= 0
}

// Subtract sets dst[i] to a[i]-b[i], and reports false if a difference overflows.
func Subtract[T Integer](dst, a, b []T) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	var overflow T
	for i := range dst {
		x, y := a[i], b[i]
		difference := x - y
		dst[i], overflow = difference, overflow|(x^y)&(x^difference)
	}
	return overflow >= 0
}

// Multiply sets dst[i] to a[i]*b[i], and reports false if the factors are large enough that a product might overflow.
func Multiply[T Integer](dst, a, b []T) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	var aBits, bBits int64
	for i := range dst {
		x, y := int64(a[i]), int64(b[i])
		dst[i], aBits, bBits = T(x*y), aBits|(x^x>>63), bBits|(y^y>>63)
	}
	return bits.Len64(uint64(aBits))+bits.Len64(uint64(bBits)) < 8*int(unsafe.Sizeof(dst[0]))-1
}

// MultiplyAdd sets dst[i] to a[i]*factor+b[i]. dst may be a.
func MultiplyAdd(dst, a []int32, factor int32, b []int32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i]*factor + b[i]
	}
}

// AnyNegative reports whether a value is below zero.
func AnyNegative(values []int32) bool {
	var signs int32
	for _, value := range values {
		signs |= value
	}
	return signs < 0
}

package simd

import (
	"math/bits"
	"unsafe"
)

// Add sets dst[i] to a[i]+b[i], and reports false if a sum overflows.
func Add[T Integer](dst, a, b []T) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	i, fits := 0, true
	if n := vectorized(len(dst)); n > 0 && as[int64](dst) != nil {
		i, fits = n, add64(as[int64](dst), as[int64](a), as[int64](b), n)
	} else if n > 0 && as[int32](dst) != nil {
		i, fits = n, add32(as[int32](dst), as[int32](a), as[int32](b), n)
	}
	var overflow T
	for ; i < len(dst); i++ {
		x, y := a[i], b[i]
		sum := x + y
		dst[i], overflow = sum, overflow|(x^sum)&(y^sum)
	}
	return fits && overflow >= 0
}

// Subtract sets dst[i] to a[i]-b[i], and reports false if a difference overflows.
func Subtract[T Integer](dst, a, b []T) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	i, fits := 0, true
	if n := vectorized(len(dst)); n > 0 && as[int64](dst) != nil {
		i, fits = n, subtract64(as[int64](dst), as[int64](a), as[int64](b), n)
	} else if n > 0 && as[int32](dst) != nil {
		i, fits = n, subtract32(as[int32](dst), as[int32](a), as[int32](b), n)
	}
	var overflow T
	for ; i < len(dst); i++ {
		x, y := a[i], b[i]
		difference := x - y
		dst[i], overflow = difference, overflow|(x^y)&(x^difference)
	}
	return fits && overflow >= 0
}

// Multiply sets dst[i] to a[i]*b[i], and reports false if the factors are large enough that a product might overflow.
// dst is neither a nor b.
func Multiply[T Integer](dst, a, b []T) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	i := 0
	if n := vectorized(len(dst)); n > 0 && as[int64](dst) != nil && multiplySmall64(as[int64](dst), as[int64](a), as[int64](b), n) {
		i = n
	}
	var aBits, bBits int64
	for ; i < len(dst); i++ {
		x, y := int64(a[i]), int64(b[i])
		dst[i], aBits, bBits = T(x*y), aBits|(x^x>>63), bBits|(y^y>>63)
	}
	return bits.Len64(uint64(aBits))+bits.Len64(uint64(bBits)) < 8*int(unsafe.Sizeof(dst[0]))-1
}

// MultiplyAdd sets dst[i] to a[i]*factor+b[i]. dst may be a.
func MultiplyAdd(dst, a []int32, factor int32, b []int32) {
	a, b = a[:len(dst)], b[:len(dst)]
	i := vectorized(len(dst))
	if i > 0 {
		multiplyAdd32(&dst[0], &a[0], &b[0], i, factor)
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i]*factor + b[i]
	}
}

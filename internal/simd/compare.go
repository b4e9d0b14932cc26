package simd

import (
	"bytes"
	"unsafe"
)

// Equal sets dst[i] to whether a[i] equals b[i], or to the opposite if negate is set.
func Equal[T Integer](dst []bool, a, b []T, negate bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := compareVectors(dst, a, b, false, negate); i < len(dst); i++ {
		dst[i] = (a[i] == b[i]) != negate
	}
}

// Less sets dst[i] to whether a[i] is below b[i], or to the opposite if negate is set.
func Less[T Integer](dst []bool, a, b []T, negate bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := compareVectors(dst, a, b, true, negate); i < len(dst); i++ {
		dst[i] = (a[i] < b[i]) != negate
	}
}

// flagsOf spreads the bits of a byte over the bytes of a word.
var flagsOf = func() (table [256]uint64) {
	for mask := range table {
		for lane := range lanes {
			table[mask] |= uint64(mask>>lane&1) << (8 * lane)
		}
	}
	return table
}()

func compareVectors[T Integer](dst []bool, a, b []T, less, negate bool) (done int) {
	n, flip := vectorized(len(dst)), 0xff*bit(negate)
	switch {
	case n > 0 && as[int32](a) != nil:
		compare32(&dst[0], as[int32](a), as[int32](b), n, &flagsOf, flip, less)
	case n > 0 && as[int64](a) != nil:
		compare64(&dst[0], as[int64](a), as[int64](b), n, &flagsOf, flip, less)
	default:
		return 0
	}
	return n
}

// Connect sets each of dst to its AND with the flag in its place, or to their OR if or is set.
func Connect(dst, flags []bool, or bool) {
	whole, flip := len(dst)&^7, 0x0101010101010101*uint64(bit(or))
	flags = flags[:len(dst)]
	for i := 0; i < whole; i += 8 {
		word := (*uint64)(unsafe.Pointer((*[8]bool)(dst[i:])))
		*word = (*word^flip)&(*(*uint64)(unsafe.Pointer((*[8]bool)(flags[i:])))^flip) ^ flip
	}
	for i := whole; i < len(dst); i++ {
		if flags[i] == or {
			dst[i] = or
		}
	}
}

// AllTrue reports whether no flag is false.
func AllTrue(flags []bool) bool {
	return bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), 0) < 0
}

package simd

import (
	"bytes"
	"encoding/binary"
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

// Connect sets dst, which may be a, to the bitwise AND of a and b, or to their OR if or is set.
func Connect[T bool | byte](dst, a, b []T, or bool) {
	results, x, y := asBytes(dst), asBytes(a[:len(dst)]), asBytes(b[:len(dst)])
	whole, flip := len(dst)&^7, -uint64(bit(or))
	for i := 0; i < whole; i += 8 {
		order := binary.NativeEndian
		order.PutUint64(results[i:i+8], (order.Uint64(x[i:i+8])^flip)&(order.Uint64(y[i:i+8])^flip)^flip)
	}
	for i := whole; i < len(results); i++ {
		results[i] = (x[i]^byte(flip))&(y[i]^byte(flip)) ^ byte(flip)
	}
}

func asBytes[T bool | byte](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// AllTrue reports whether no flag is false.
func AllTrue(flags []bool) bool {
	return bytes.IndexByte(asBytes(flags), 0) < 0
}

// SpreadBits sets dst[i] to bit i of a bitmap, or to the opposite if negate is set.
func SpreadBits(dst []bool, bitmap []uint64, negate bool) {
	flags, flip := asBytes(dst), byte(0xff*bit(negate))
	for i := 0; i < len(flags); i += 8 {
		word := flagsOf[byte(bitmap[i>>6]>>(i&63))^flip]
		if len(flags)-i < 8 {
			copy(flags[i:], binary.LittleEndian.AppendUint64(make([]byte, 0, 8), word))
			return
		}
		binary.LittleEndian.PutUint64(flags[i:], word)
	}
}

// Package simd holds the hottest loops over plain slices.
//
// Each is written in Go. On amd64 with AVX2, assembly first takes as many whole
// vectors as the slices hold, and the Go loop does the rest.
package simd

import "unsafe"

// Integer is a signed integer of a fixed size.
type Integer interface{ int8 | int16 | int32 | int64 }

// lanes is how many values one round of any assembly loop takes.
const lanes = 8

// vectorized returns how many of n values the assembly takes.
func vectorized(n int) int {
	if !hasAssembly {
		return 0
	}
	return n &^ (lanes - 1)
}

// as returns the address of values as that of a U, if that has their size, and otherwise nil.
func as[U, T Integer | float32 | float64](values []T) *U {
	if unsafe.Sizeof(T(0)) != unsafe.Sizeof(U(0)) {
		return nil
	}
	return (*U)(unsafe.Pointer(unsafe.SliceData(values)))
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

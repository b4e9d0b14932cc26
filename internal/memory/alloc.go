package memory

import (
	"strings"
	"unsafe"
)

const hugePage = 2 << 20

// Make is make([]T, n) for large arrays of plain values. It asks for huge
// pages, which spare a hash table most of its page faults and TLB misses.
func Make[T any](n int) []T {
	values := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(values[0]); size >= hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}

// Uncleared is Make for a caller that sets every value. Until then they may hold anything.
func Uncleared[T byte | int32 | uint64](n int) []T {
	const leastBytes = 32 << 10
	size := n * int(unsafe.Sizeof(T(0)))
	if size < leastBytes {
		return make([]T, n)
	}
	var array strings.Builder // Unlike make, it never clears its memory.
	array.Grow(size)
	array.WriteByte(0)
	start := unsafe.StringData(array.String())
	if size >= hugePage {
		adviseHugePages(unsafe.Slice(start, size))
	}
	return unsafe.Slice((*T)(unsafe.Pointer(start)), n)
}

// Extend returns values lengthened to n with zeros, in place if there is room.
func Extend[T any](values []T, n int) []T {
	if n <= len(values) {
		return values
	}
	if n <= cap(values) {
		clear(values[len(values):n])
		return values[:n]
	}
	longer := Make[T](max(n, 2*cap(values)))
	copy(longer, values)
	return longer[:n]
}

// Resize returns a buffer of n values with any content, reusing buffer if it has room.
func Resize[T any](buffer []T, n int) []T {
	if n <= cap(buffer) && buffer != nil {
		return buffer[:n]
	}
	return Make[T](max(n, 2*cap(buffer)))[:n]
}

// Fill sets all values at the speed of a copy.
func Fill[T any](values []T, value T) {
	for done := copy(values, []T{value}); done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}

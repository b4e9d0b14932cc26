package encoding

import (
	"encoding/binary"

	"github.com/gosql/gosql/internal/vector"
)

// viewMask picks the parts of a view without a branch: from a length and the bytes after it, and from the string's place.
type viewMask struct{ head, tail, _, place uint64 }

// viewMasks[min(n, MaxInline+1)] is that of a string of n bytes.
var viewMasks = func() (masks [vector.MaxInline + 2]viewMask) {
	for n := range vector.MaxInline + 1 {
		masks[n] = viewMask{head: 1<<(32+8*n) - 1, tail: 1<<(8*max(n-4, 0)) - 1}
	}
	masks[vector.MaxInline+1] = viewMask{head: ^uint64(0), place: ^uint64(0)}
	return masks
}()

// readViewsPortable reads plain strings from data[at:] while 16 bytes are left. It returns how many,
// and where the next begins, which is past the end if the last one's length is wrong.
func readViewsPortable(views []vector.View, data []byte, at, buffer int) (count, next int) {
	for ; count < len(views) && at <= len(data)-16; count++ {
		raw := data[at : at+16]
		head, tail := binary.LittleEndian.Uint64(raw), binary.LittleEndian.Uint64(raw[8:])
		n := int(uint32(head))
		short := (n - vector.MaxInline - 1) >> 63
		mask := &viewMasks[n&short|(vector.MaxInline+1)&^short]
		at += 4
		views[count] = vector.View{Head: head & mask.head, Tail: tail&mask.tail | uint64(buffer|at<<32)&mask.place}
		at += n
	}
	return count, at
}

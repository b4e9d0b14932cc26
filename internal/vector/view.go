package vector

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// View is a string as Arrow's BinaryView lays it out. Head holds the length and
// the first 4 bytes. Tail holds the next 8 bytes of a string of at most
// MaxInline, padded with zeros, or else the index of a buffer and an offset in it.
type View struct{ Head, Tail uint64 }

// MaxInline is the length of the longest string that lies within its View.
const MaxInline = 12

const (
	smallestBuffer = 256
	largestBuffer  = 1 << 20
)

// Len returns the string's length in bytes.
func (w View) Len() int { return int(uint32(w.Head)) }

// MakeView returns the view of s, which lies in the given buffer at the given offset.
func MakeView(s []byte, buffer, offset int) View {
	if len(s) > MaxInline {
		return View{uint64(len(s)) | uint64(binary.LittleEndian.Uint32(s))<<32, uint64(buffer) | uint64(offset)<<32}
	}
	// Loads that overlap take the place of a copy.
	var low, high uint64 // the first 8 bytes, and the rest
	switch n := uint(len(s)); {
	case n >= 8:
		low, high = binary.LittleEndian.Uint64(s), uint64(binary.LittleEndian.Uint32(s[n-4:]))>>(8*(MaxInline-n)&63)
	case n >= 4:
		low = uint64(binary.LittleEndian.Uint32(s)) | uint64(binary.LittleEndian.Uint32(s[n-4:]))<<(8*(n-4)&63)
	case n > 0:
		low = uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)&63) | uint64(s[n-1])<<(8*(n-1)&63)
	}
	return View{uint64(len(s)) | low<<32, low>>32 | high<<32}
}

// Bytes returns the string, given the buffers of the vector that w lies in.
func (w *View) Bytes(buffers [][]byte) []byte {
	n := w.Len()
	if n <= MaxInline {
		return (*[16]byte)(unsafe.Pointer(w))[4 : 4+n]
	}
	return buffers[uint32(w.Tail)][w.Tail>>32:][:n]
}

// Bytes returns row i of a flat string or binary vector, without copying it.
func (v *Vector) Bytes(i int) []byte { return v.view(i).Bytes(v.Buffers) }

// view is a cheaper &v.Values[View]()[i].
func (v *Vector) view(i int) *View {
	_ = v.Data[16*i+15]
	return (*View)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(v.Data)), 16*i))
}

// SetBytes copies s into row i of a flat string or binary vector.
func (v *Vector) SetBytes(i int, s []byte) { *v.view(i) = v.store(s) }

func (v *Vector) store(s []byte) View {
	if len(s) <= MaxInline {
		return MakeView(s, 0, 0)
	}
	last := v.makeRoom(len(s))
	offset := len(v.Buffers[last])
	v.Buffers[last] = append(v.Buffers[last], s...)
	return MakeView(s, last, offset)
}

// makeRoom returns a buffer that can take n more bytes.
func (v *Vector) makeRoom(n int) int {
	last := len(v.Buffers) - 1
	if last >= 0 && n <= cap(v.Buffers[last])-len(v.Buffers[last]) {
		return last
	}
	size := smallestBuffer
	if last >= 0 {
		size = min(2*cap(v.Buffers[last]), largestBuffer)
	}
	v.Buffers = append(v.Buffers, make([]byte, 0, max(size, n)))
	return last + 1
}

// EqualViews reports whether two strings are equal.
func EqualViews(a *View, aBuffers [][]byte, b *View, bBuffers [][]byte) bool {
	if a.Head != b.Head {
		return false
	}
	if a.Len() <= MaxInline {
		return a.Tail == b.Tail
	}
	return bytes.Equal(a.Bytes(aBuffers), b.Bytes(bBuffers))
}

// CompareViews orders two strings by their bytes.
func CompareViews(a *View, aBuffers [][]byte, b *View, bBuffers [][]byte) int {
	if x, y := bits.ReverseBytes32(uint32(a.Head>>32)), bits.ReverseBytes32(uint32(b.Head>>32)); x != y {
		return 2*Bit(x > y) - 1
	}
	return bytes.Compare(a.Bytes(aBuffers), b.Bytes(bBuffers))
}

// AppendParts adds the parts of a text between the places of one byte, empty ones too.
func (v *Vector) AppendParts(text []byte, separator byte) {
	// The text is copied once, with room behind it to load whole words anywhere.
	const room, ones = 16, 0x0101010101010101
	buffer := v.makeRoom(len(text) + room)
	start := len(v.Buffers[buffer])
	v.Buffers[buffer] = append(v.Buffers[buffer], text...)
	end := start + len(text)
	stored := v.Buffers[buffer][:end+room]
	stored[end] = separator
	for at, pattern := start, ones*uint64(separator); ; at += 8 {
		word := binary.LittleEndian.Uint64(stored[at:]) ^ pattern
		for found := ^((word&(0x7f*ones) + 0x7f*ones) | word) & (0x80 * ones); found != 0; found &= found - 1 {
			stop := at + bits.TrailingZeros64(found)/8
			n, part := stop-start, stored[start:][:MaxInline]
			masks := &inlineMasks[min(n, MaxInline)]
			view := View{uint64(n) | uint64(binary.LittleEndian.Uint32(part))<<32&masks.Head, binary.LittleEndian.Uint64(part[4:]) & masks.Tail}
			if place := uint64(buffer) | uint64(start)<<32; n > MaxInline {
				view.Tail = place
			}
			row := v.Grow(1)
			if *v.view(row), start = view, stop+1; stop == end {
				return
			}
		}
	}
}

// inlineMasks has the bits that a string of each length takes within its view.
var inlineMasks = func() (masks [MaxInline + 1]View) {
	for n := range masks {
		masks[n] = MakeView(bytes.Repeat([]byte{0xff}, n), 0, 0)
	}
	return masks
}()

package encoding

import (
	"encoding/binary"
	"unsafe"

	"github.com/gosql/gosql/internal/vector"
)

// PlainFixed decodes the PLAIN encoding of numbers and fixed-length arrays, without copying.
type PlainFixed struct {
	rest  []byte
	width int
}

// Reset begins values of width bytes.
func (d *PlainFixed) Reset(data []byte, width int) { d.rest, d.width = data, width }

func (d *PlainFixed) Read(n int) (values []byte, err error) {
	size := n * d.width
	if size > len(d.rest) {
		return nil, ErrShort
	}
	values, d.rest = d.rest[:size:size], d.rest[size:]
	return values, nil
}

func (d *PlainFixed) Skip(n int) error {
	_, err := d.Read(n)
	return err
}

// PlainStrings decodes byte arrays that each follow their length, without copying.
type PlainStrings struct {
	data []byte
	next int
}

// Reset begins a page.
func (d *PlainStrings) Reset(data []byte) { d.data, d.next = data, 0 }

// viewMasks[min(n, MaxInline+1)] picks the parts of the view of a string of n bytes without a branch.
var viewMasks = func() (masks [16]struct{ head, tail, place, _ uint64 }) {
	for n := range vector.MaxInline + 1 {
		masks[n].head = 1<<(32+8*n) - 1
		masks[n].tail = 1<<(8*max(n-4, 0)) - 1
	}
	masks[vector.MaxInline+1].head, masks[vector.MaxInline+1].place = ^uint64(0), ^uint64(0)
	return masks
}()

func (d *PlainStrings) Read(views []vector.View, heap *Heap) error {
	buffer := heap.share(d.data)
	done := d.readQuickly(views, uint64(buffer))
	if d.next > len(d.data) {
		d.next = len(d.data)
		return ErrShort
	}
	for i := done; i < len(views); i++ {
		start := d.next + 4
		if err := d.Skip(1); err != nil {
			return err
		}
		views[i] = vector.MakeView(d.data[start:d.next], buffer, start)
	}
	return nil
}

// readQuickly reads while 16 bytes are left, and returns how many values that gave.
// A length and the bytes after it are already laid out as a view. The last value may run past the end.
func (d *PlainStrings) readQuickly(views []vector.View, buffer uint64) int {
	base, at, last := unsafe.Pointer(unsafe.SliceData(d.data)), d.next, len(d.data)-16
	for i := range views {
		if at > last {
			d.next = at
			return i
		}
		raw := (*[16]byte)(unsafe.Add(base, at))
		head, tail := binary.LittleEndian.Uint64(raw[:]), binary.LittleEndian.Uint64(raw[8:])
		n := int(uint32(head))
		short := (n - vector.MaxInline - 1) >> 63
		masks := &viewMasks[(n&short|(vector.MaxInline+1)&^short)&15]
		at += 4
		views[i] = vector.View{Head: head & masks.head, Tail: tail&masks.tail | (buffer|uint64(at)<<32)&masks.place}
		at += n
	}
	d.next = at
	return len(views)
}

func (d *PlainStrings) Skip(n int) error {
	data, at := d.data, d.next
	for ; n > 0 && at+4 <= len(data); n-- {
		at += 4 + int(binary.LittleEndian.Uint32(data[at:at+4]))
	}
	if n > 0 || at > len(data) {
		return ErrShort
	}
	d.next = at
	return nil
}

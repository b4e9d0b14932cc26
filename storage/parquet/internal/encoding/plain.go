package encoding

import (
	"encoding/binary"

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

func (d *PlainStrings) Read(views []vector.View, heap *Heap) error {
	buffer := heap.share(d.data)
	done, next := readViews(views, d.data, d.next, buffer)
	if next > len(d.data) {
		return ErrShort
	}
	d.next = next
	for i := done; i < len(views); i++ {
		start := d.next + 4
		if err := d.Skip(1); err != nil {
			return err
		}
		views[i] = vector.MakeView(d.data[start:d.next], buffer, start)
	}
	return nil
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

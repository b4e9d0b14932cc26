package encoding

import "github.com/gosql/gosql/internal/memory"

// Split decodes BYTE_STREAM_SPLIT, which stores the first bytes of all values, then the second, and so on.
type Split struct {
	data               []byte
	width, count, next int
	values             []byte
}

// Reset begins values of width bytes.
func (d *Split) Reset(data []byte, width int) error {
	if len(data)%width != 0 {
		return ErrShort
	}
	d.data, d.width, d.count, d.next = data, width, len(data)/width, 0
	return nil
}

func (d *Split) Read(n int) ([]byte, error) {
	first := d.next
	if err := d.Skip(n); err != nil {
		return nil, err
	}
	d.values = memory.Resize(d.values, n*d.width)
	stream := func(i int) []byte { return d.data[i*d.count+first:][:n] }
	if d.width%4 != 0 {
		for i := range d.width {
			for row, b := range stream(i) {
				d.values[row*d.width+i] = b
			}
		}
		return d.values, nil
	}
	words, stride := As[uint32](d.values), d.width/4
	for i := range stride {
		b0, b1, b2, b3 := stream(4*i), stream(4*i+1), stream(4*i+2), stream(4*i+3)
		for row := range n {
			words[row*stride+i] = uint32(b0[row]) | uint32(b1[row])<<8 | uint32(b2[row])<<16 | uint32(b3[row])<<24
		}
	}
	return d.values, nil
}

func (d *Split) Skip(n int) error {
	if n > d.count-d.next {
		return ErrShort
	}
	d.next += n
	return nil
}

package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"unsafe"
)

const (
	// A page ends with the value that takes it past pageBytes, and has at most pageValues.
	pageBytes  = 256 << 10
	pageValues = 4096
)

// Pager turns slices of one element type into pages of bytes, and back. It belongs to one goroutine.
type Pager struct {
	element *plan
	encoder Encoder
	decoder Decoder
	values  reflect.Value
}

// NewPager returns a pager for slices of an element type.
func NewPager(element reflect.Type) *Pager {
	return &Pager{element: planFor(element), values: reflect.New(reflect.SliceOf(element)).Elem()}
}

// Encode passes on pages that are valid until use returns. Each begins with its number of values.
func (p *Pager) Encode(slice reflect.Value, use func(page []byte) error) error {
	first, size := slice.UnsafePointer(), p.element.typ.Size()
	for done, all := 0, slice.Len(); done < all; {
		p.encoder.Bytes = append(p.encoder.Bytes[:0], 0, 0)
		n, most := 0, min(all-done, pageValues)
		if p.element.flat {
			n = min(most, 1+pageBytes/max(int(size), 1))
			p.element.encodeEach(&p.encoder, unsafe.Add(first, uintptr(done)*size), n)
		}
		for ; n < most && len(p.encoder.Bytes) < pageBytes; n++ {
			if err := (Type{p.element}).AppendAt(&p.encoder, unsafe.Add(first, uintptr(done+n)*size)); err != nil {
				return err
			}
		}
		binary.LittleEndian.PutUint16(p.encoder.Bytes, uint16(n))
		if err := use(p.encoder.Bytes); err != nil {
			return err
		}
		done += n
	}
	return nil
}

// Decode returns the values of a page, in a slice that the next call reuses. They do not refer to the page.
func (p *Pager) Decode(page []byte) (slice reflect.Value, err error) {
	if len(page) < 2 {
		return slice, ErrDamaged
	}
	n := int(binary.LittleEndian.Uint16(page))
	p.values.SetLen(0)
	p.values.Grow(n)
	p.values.SetLen(n)
	first, size := p.values.UnsafePointer(), p.element.typ.Size()
	if p.decoder.Rest = page[2:]; p.element.flat {
		p.element.decodeEach(&p.decoder, first, n)
		return p.values, p.decoder.finish()
	}
	p.values.Clear()
	for i := 0; i < n && err == nil; i++ {
		err = Type{p.element}.ReadAt(&p.decoder, unsafe.Add(first, uintptr(i)*size))
	}
	return p.values, err
}

// Decoding returns what takes pages and emits their values.
func (p *Pager) Decoding(emit func(slice reflect.Value) error) func(page []byte) error {
	return func(page []byte) error {
		slice, err := p.Decode(page)
		if err != nil {
			return err
		}
		return emit(slice)
	}
}

// WritePage writes any bytes after their length, for ReadPages.
func WritePage(w *bufio.Writer, page []byte) error {
	_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(len(page)))) // Its error stays.
	_, err := w.Write(page)
	return err
}

// ReadPages passes on all that WritePage wrote. A page is valid until use returns.
func ReadPages(r io.Reader, use func(page []byte) error) error {
	buffered := bufio.NewReader(r)
	var page bytes.Buffer // It grows by what arrives, not by what a length claims.
	for {
		length, err := binary.ReadUvarint(buffered)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if page.Reset(); err == nil {
			_, err = io.CopyN(&page, buffered, int64(length))
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if err := use(page.Bytes()); err != nil {
			return err
		}
	}
}

package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

const (
	// A page ends with the value that takes it past pageBytes, and has at most pageValues.
	pageBytes  = 256 << 10
	pageValues = 4096
)

// Pager turns runs of values into pages of bytes, and back. It belongs to one goroutine.
type Pager[T any] struct {
	codec   Codec[T]
	encoder Encoder
	decoder Decoder
	values  []T
}

// NewPager returns a pager of T.
func NewPager[T any]() *Pager[T] { return &Pager[T]{codec: For[T]()} }

// Encode passes on pages that are valid until use returns. Each begins with its number of values.
func (p *Pager[T]) Encode(values []T, use func(page []byte) error) error {
	for len(values) > 0 {
		p.encoder.Bytes = append(p.encoder.Bytes[:0], 0, 0)
		n, most := 0, min(len(values), pageValues)
		if size := p.codec.plan.minSize; p.codec.Flat() {
			n = min(most, 1+pageBytes/max(int(size), 1))
			p.encoder.memory(unsafe.Pointer(&values[0]), size*uintptr(n))
		}
		for ; n < most && len(p.encoder.Bytes) < pageBytes; n++ {
			if err := p.codec.Append(&p.encoder, &values[n]); err != nil {
				return err
			}
		}
		binary.LittleEndian.PutUint16(p.encoder.Bytes, uint16(n))
		if err := use(p.encoder.Bytes); err != nil {
			return err
		}
		values = values[n:]
	}
	return nil
}

// Decode returns the values of a page, in a slice that the next call reuses. They do not refer to the page.
func (p *Pager[T]) Decode(page []byte) ([]T, error) {
	if len(page) < 2 {
		return nil, ErrDamaged
	}
	p.values, p.decoder.Rest = memory.Resize(p.values, int(binary.LittleEndian.Uint16(page))), page[2:]
	if p.codec.Flat() {
		p.codec.plan.decodeEach(&p.decoder, unsafe.Pointer(unsafe.SliceData(p.values)), len(p.values))
		return p.values, p.decoder.finish()
	}
	for i := range p.values {
		if err := p.codec.Read(&p.decoder, &p.values[i]); err != nil {
			return nil, err
		}
	}
	return p.values, nil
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

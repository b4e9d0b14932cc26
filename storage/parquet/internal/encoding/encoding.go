// Package encoding decodes the levels and values of Parquet pages.
//
// A decoder is Reset on a page's bytes and then streams, so its memory does not
// depend on the counts that a page claims. It never reads past the capacity of
// those bytes, and is fastest if that leaves buffer.Slack after their length.
package encoding

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/gosql/gosql/internal/vector"
)

// Kind is an encoding, numbered as in a page header.
type Kind int32

// The encodings.
const (
	Plain                Kind = 0
	PlainDictionary      Kind = 2
	RLE                  Kind = 3
	BitPacked            Kind = 4
	DeltaBinaryPacked    Kind = 5
	DeltaLengthByteArray Kind = 6
	DeltaByteArray       Kind = 7
	RLEDictionary        Kind = 8
	ByteStreamSplit      Kind = 9
)

// ErrShort reports a page that ends too early.
var ErrShort = errors.New("a page holds fewer values than it states")

// Fixed decodes values of one width.
type Fixed interface {
	// Read returns the next n values in the plain encoding, or a byte for each boolean.
	// They are valid until the next call.
	Read(n int) ([]byte, error)
	Skip(n int) error
}

// Strings decodes byte arrays.
type Strings interface {
	// Read fills views with the next values, and adds what they point into to heap.
	Read(views []vector.View, heap *Heap) error
	Skip(n int) error
}

// maxCopied bounds what a Heap copies, since a small page can stand for any amount of text.
const maxCopied = math.MaxInt32 / 2

// Heap gathers the buffers that the views of one vector point into.
type Heap struct {
	Buffers [][]byte
	copied  []byte
	slot    int // of copied in Buffers, once it holds something
}

// Reset empties h but for the given buffers, which keep their places.
func (h *Heap) Reset(buffers [][]byte) {
	clear(h.Buffers)
	h.Buffers, h.copied = append(h.Buffers[:0], buffers...), h.copied[:0]
}

func (h *Heap) share(data []byte) int {
	last := len(h.Buffers) - 1
	if last >= 0 && unsafe.SliceData(h.Buffers[last]) == unsafe.SliceData(data) && len(h.Buffers[last]) == len(data) {
		return last
	}
	h.Buffers = append(h.Buffers, data)
	return last + 1
}

// Copy returns the view of a copy of s.
func (h *Heap) Copy(s []byte) (vector.View, error) {
	offset := len(h.copied)
	switch {
	case len(s) <= vector.MaxInline:
		return vector.MakeView(s, 0, 0), nil
	case len(s) > maxCopied-offset:
		return vector.View{}, fmt.Errorf("a batch of rows holds more than %d bytes of strings", maxCopied)
	case offset == 0:
		h.slot, h.Buffers = len(h.Buffers), append(h.Buffers, nil)
	}
	h.copied = append(h.copied, s...)
	h.Buffers[h.slot] = h.copied
	return vector.MakeView(s, h.slot, offset), nil
}

// As returns values as a slice of another type, without copying them.
func As[To, From any](values []From) []To {
	var from From
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

package codec

import (
	"context"
	"encoding/binary"
	"errors"
	"unsafe"
)

// stringBlock is the most memory that short strings share.
const stringBlock = 32 << 10

var errDamaged = errors.New("encoded data is cut short or damaged")

// Decoder reads encoded values from Rest. It belongs to one goroutine.
type Decoder struct {
	Rest []byte

	ctx     context.Context
	seen    []unsafe.Pointer
	strings []byte // unused room for strings
	err     error
	kept    []unsafe.Pointer // what a Copier shares
}

// fail makes everything after it decode as zero.
func (d *Decoder) fail(err error) {
	if d.err == nil {
		d.err, d.Rest = err, nil
	}
}

func (d *Decoder) finish() error {
	clear(d.seen)
	err := d.err
	d.seen, d.err = d.seen[:0], nil
	return err
}

func (d *Decoder) number() uint64 {
	n, size := binary.Uvarint(d.Rest)
	if size <= 0 {
		d.fail(errDamaged)
		return 0
	}
	d.Rest = d.Rest[size:]
	return n
}

// holds checks, before anything is allocated, that count values of at least size bytes can follow.
func (d *Decoder) holds(count uint64, size uintptr) bool {
	if size > 0 && count > uint64(len(d.Rest))/uint64(size) {
		d.fail(errDamaged)
	}
	return d.err == nil
}

func (d *Decoder) memory(p unsafe.Pointer, size uintptr) {
	if d.holds(uint64(size), 1) {
		d.Rest = d.Rest[copy(unsafe.Slice((*byte)(p), size), d.Rest):]
	}
}

func (d *Decoder) text() string {
	n := d.number()
	if n == 0 || !d.holds(n, 1) {
		return ""
	}
	if n > uint64(len(d.strings)) {
		size := int(n)
		if n < stringBlock/8 {
			size = min(len(d.Rest), stringBlock)
		}
		d.strings = make([]byte, size)
	}
	text := unsafe.String(&d.strings[0], copy(d.strings, d.Rest[:n]))
	d.strings, d.Rest = d.strings[n:], d.Rest[n:]
	return text
}

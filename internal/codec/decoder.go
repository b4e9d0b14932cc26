package codec

import (
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

// sharedBlock is the most memory that short strings, and short slices without pointers, share.
const sharedBlock = 32 << 10

// ErrDamaged is the error of bytes that no encoder wrote.
var ErrDamaged = errors.New("encoded data is cut short or damaged")

// Decoder reads encoded values from Rest. It belongs to one goroutine.
type Decoder struct {
	Rest []byte

	ctx   context.Context
	seen  []unsafe.Pointer
	room  []byte // what is left of the last shared block
	taken int    // bytes of all the blocks so far
	err   error
	kept  []unsafe.Pointer // what a Copier shares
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
		d.fail(ErrDamaged)
		return 0
	}
	d.Rest = d.Rest[size:]
	return n
}

// holds checks, before anything is allocated, that count values of at least size bytes can follow.
func (d *Decoder) holds(count uint64, size uintptr) bool {
	if overflow, bytes := bits.Mul64(count, uint64(size)); overflow != 0 || bytes > uint64(len(d.Rest)) {
		d.fail(ErrDamaged)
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
	text := d.allocate(int(n), 1)
	d.memory(text, uintptr(n))
	return unsafe.String((*byte)(text), n)
}

// allocate returns memory for values without pointers. The alignment is a power of two up to 8.
func (d *Decoder) allocate(size, alignment int) unsafe.Pointer {
	if size == 0 || size >= sharedBlock/8 {
		return unsafe.Pointer(unsafe.SliceData(memory.Make[uint64]((size + 7) / 8)))
	}
	skip := len(d.room) & (alignment - 1) // A block ends on a word.
	if skip+size > len(d.room) {
		// Blocks grow, so that a decoder of one small value allocates little.
		words := make([]uint64, (min(max(size, len(d.Rest), d.taken), sharedBlock)+7)/8)
		d.room, skip = unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words)), 0
		d.taken = min(d.taken+len(d.room), sharedBlock)
	}
	start := unsafe.Pointer(&d.room[skip])
	d.room = d.room[skip+size:]
	return start
}

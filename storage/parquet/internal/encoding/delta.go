package encoding

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

var errDelta = errors.New("a delta-encoded page is corrupt")

// Delta decodes DELTA_BINARY_PACKED: blocks of differences, each block cut into miniblocks of one bit width.
type Delta struct {
	deltaCursor
	width  int // of a value, 4 or 8 bytes
	values []byte
	deltas []int32
}

type deltaCursor struct {
	data                     []byte
	next                     int // where the next block or miniblock lies
	miniblocks, perMiniblock int
	unstarted                int // values after the current miniblock
	widths                   []byte
	last, minDelta           int64

	left, bit, bitWidth int // of the current miniblock
}

// Reset begins integers of 4 or 8 bytes.
func (d *Delta) Reset(data []byte, width int) error {
	d.deltaCursor, d.width = deltaCursor{data: data}, width
	var header [3]int
	for i := range header {
		n, size := binary.Uvarint(data[d.next:])
		if size <= 0 || n > math.MaxInt32 {
			return errDelta
		}
		header[i], d.next = int(n), d.next+size
	}
	perBlock, miniblocks, count := header[0], header[1], header[2]
	first, size := binary.Varint(data[d.next:])
	if size <= 0 || perBlock == 0 || miniblocks == 0 || perBlock%(8*miniblocks) != 0 {
		return errDelta
	}
	// The first value passes for a miniblock with one difference, of 0.
	d.next, d.last, d.left = d.next+size, first, min(count, 1)
	d.miniblocks, d.perMiniblock, d.unstarted = miniblocks, perBlock/miniblocks, count-d.left
	return nil
}

func (c *deltaCursor) nextMiniblock() error {
	if c.unstarted == 0 {
		return ErrShort
	}
	if len(c.widths) == 0 {
		minDelta, size := binary.Varint(c.data[c.next:])
		if size <= 0 || c.miniblocks > len(c.data)-c.next-size {
			return errDelta
		}
		c.minDelta, c.widths = minDelta, c.data[c.next+size:][:c.miniblocks]
		c.next += size + c.miniblocks
	}
	width, count := int(c.widths[0]), min(c.unstarted, c.perMiniblock)
	if width > 64 || count*width > 8*(len(c.data)-c.next) {
		return errDelta
	}
	c.left, c.bit, c.bitWidth = count, 8*c.next, width
	c.widths, c.unstarted = c.widths[1:], c.unstarted-count
	c.next = min(c.next+c.perMiniblock/8*width, len(c.data))
	return nil
}

// rest returns the bytes after the last value.
func (d *Delta) rest() ([]byte, error) {
	ahead := d.deltaCursor
	for ahead.unstarted > 0 {
		if err := ahead.nextMiniblock(); err != nil {
			return nil, err
		}
	}
	return ahead.data[ahead.next:], nil
}

func (d *Delta) Read(n int) ([]byte, error) {
	d.values, d.deltas = memory.Resize(d.values, n*d.width), memory.Resize(d.deltas, n)
	if d.width == 4 {
		return d.values, d.sum(As[int32](d.values))
	}
	return d.values, d.sum(As[int64](d.values))
}

func (d *Delta) sum[T int32 | int64](dst []T) error {
	for len(dst) > 0 {
		if d.left == 0 {
			if err := d.nextMiniblock(); err != nil {
				return err
			}
		}
		n, last, minDelta := min(len(dst), d.left), d.last, d.minDelta
		if d.bitWidth <= 32 {
			deltas := d.deltas[:n]
			unpack(deltas, d.data, d.bit, d.bitWidth)
			for i := range dst[:n] {
				last += minDelta + int64(uint32(deltas[i]))
				dst[i] = T(last)
			}
		} else {
			for i := range dst[:n] {
				bit := d.bit + i*d.bitWidth
				delta := uint64(uint32(wordAt(d.data, bit))) | wordAt(d.data, bit+32)<<32
				last += minDelta + int64(delta&(1<<d.bitWidth-1))
				dst[i] = T(last)
			}
		}
		dst, d.last, d.left, d.bit = dst[n:], last, d.left-n, d.bit+n*d.bitWidth
	}
	return nil
}

func (d *Delta) Skip(n int) (err error) {
	for ; n > 0 && err == nil; n -= vector.BatchRows {
		_, err = d.Read(min(n, vector.BatchRows))
	}
	return err
}

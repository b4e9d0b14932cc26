package encoding

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/gosql/gosql/internal/vector"
)

var (
	errRange = errors.New("a dictionary code or a level is out of range")
	errWidth = errors.New("a page states an impossible bit width")
)

// Hybrid decodes the RLE encoding of levels, dictionary codes and booleans: runs that are repeated or bit-packed.
type Hybrid struct {
	data  []byte
	width int
	limit uint32
	next  int // where the next run's header lies

	left   int // values in the current run
	packed bool
	value  int32 // of a repeated run
	bit    int   // of a packed run's next value
	groups int   // of 8 values, in a whole packed run with a header of one byte; else 0
}

// Reset begins runs of values of the given width, at most 32. Reading one that is not below limit is an error.
func (h *Hybrid) Reset(data []byte, width, limit int) {
	*h = Hybrid{data: data, width: width, limit: uint32(limit)}
}

// ResetCodes begins the codes into a dictionary of the given length, which follow their width.
func (h *Hybrid) ResetCodes(data []byte, entries int) error {
	switch {
	case len(data) == 0: // Only NULLs.
		h.Reset(nil, 0, entries)
	case data[0] > 32:
		return errWidth
	default:
		h.Reset(data[1:], int(data[0]), entries)
	}
	return nil
}

// ResetLevels begins runs of values from 0 to greatest.
func (h *Hybrid) ResetLevels(data []byte, greatest int) {
	h.Reset(data, bits.Len(uint(greatest)), greatest+1)
}

// ResetPrefixed is ResetLevels for runs that follow their length in bytes. It returns what follows them.
func (h *Hybrid) ResetPrefixed(data []byte, greatest int) ([]byte, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, ErrShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	h.ResetLevels(data[4:end], greatest)
	return data[end:], nil
}

// ResetBitPacked begins n levels in the deprecated BIT_PACKED encoding, whose
// bits run from high to low. It returns what follows them.
func (h *Hybrid) ResetBitPacked(data []byte, greatest, n int) ([]byte, error) {
	width := bits.Len(uint(greatest))
	if n > len(data)*8/width {
		return nil, ErrShort
	}
	turned := make([]byte, (n*width+7)/8)
	for from := range n * width {
		to := from/width*width + width - 1 - from%width
		turned[to>>3] |= data[from>>3] >> (7 - from&7) & 1 << (to & 7)
	}
	h.ResetLevels(turned, greatest)
	h.packed, h.left, h.next = true, n, len(turned)
	return data[len(turned):], nil
}

// nextRun moves to the next run that has a value.
func (h *Hybrid) nextRun() error {
	for h.left == 0 {
		header, size := binary.Uvarint(h.data[h.next:])
		if size <= 0 || header > math.MaxUint32 {
			return ErrShort
		}
		h.next += size
		count, rest := int(header>>1), len(h.data)-h.next
		if h.packed = header&1 != 0; h.packed {
			h.bit, h.left, h.groups = h.next*8, count*8, 0
			if count*h.width > rest { // Some writers leave out the padding of the last run.
				h.left = rest * 8 / h.width
			} else if size == 1 {
				h.groups = count
			}
			h.next += min(count*h.width, rest)
			continue
		}
		if size = (h.width + 7) >> 3; size > rest {
			return ErrShort
		}
		value := uint32(wordAt(h.data, h.next*8) & (1<<(8*size) - 1))
		if value >= h.limit {
			return errRange
		}
		h.value, h.left, h.next = int32(value), count, h.next+size
	}
	return nil
}

// take consumes up to n values of one run. It returns their number and, if they are packed, their position.
func (h *Hybrid) take(n int) (count, bit int, err error) {
	if h.left == 0 {
		err = h.nextRun()
	}
	count, bit = min(n, h.left), h.bit
	h.left, h.bit = h.left-count, bit+count*h.width
	return count, bit, err
}

// takeSeries is take, but goes on through the packed runs that are like the first.
func (h *Hybrid) takeSeries(n int, s *series) (count int, err error) {
	n = min(n, vector.BatchRows)
	count, bit, err := h.take(n)
	if err != nil || !h.packed {
		return count, err
	}
	*s = series{data: h.data, bit: bit, width: h.width}
	runLen, header, size := 8*h.groups, byte(2*h.groups+1), 1+h.groups*h.width
	next, joined := h.next, count
	for joined < n && runLen > 0 && next+size <= len(h.data) && h.data[next] == header {
		next, joined = next+size, joined+runLen
	}
	if joined == count {
		return count, nil
	}
	s.groups, s.before = h.groups, runLen-count
	h.next, h.left = next, max(joined-n, 0)
	h.bit = 8*next - h.left*h.width
	return joined - h.left, nil
}

// Read fills dst with the next values.
func (h *Hybrid) Read(dst []int32) error {
	var s series
	for len(dst) > 0 {
		if h.atShortRun() && len(dst) > longestShortRun {
			dst = dst[h.readShortRuns(dst, len(dst)):]
		}
		count, err := h.takeSeries(len(dst), &s)
		switch {
		case err != nil:
			return err
		case !h.packed:
			fill(dst[:count], h.value)
		case s.unpack(dst[:count]) >= h.limit:
			return errRange
		}
		dst = dst[count:]
	}
	return nil
}

func fill(dst []int32, value int32) {
	for eight := [8]int32{value, value, value, value, value, value, value, value}; len(dst) >= 8; dst = dst[8:] {
		*(*[8]int32)(dst) = eight
	}
	for i := range dst {
		dst[i] = value
	}
}

// Gather consumes n values, and sets dst to those at the ascending places picks.
func (h *Hybrid) Gather(dst []int32, n int, picks []int32) error {
	var s series
	for done := 0; done < n; {
		if h.atShortRun() {
			picked, count := h.gatherShortRuns(dst, picks, done, n)
			if dst, picks, done = dst[picked:], picks[picked:], done+count; done == n {
				break
			}
		}
		count, err := h.takeSeries(n-done, &s)
		if err != nil {
			return err
		}
		picked := countBelow(picks[:min(len(picks), count)], done+count)
		switch {
		case picked == 0:
		case !h.packed:
			fill(dst[:picked], h.value)
		case s.gather(dst[:picked], picks[:picked], done) >= h.limit:
			return errRange
		}
		dst, picks, done = dst[picked:], picks[picked:], done+count
	}
	return nil
}

// countBelow counts the ascending picks that are below end.
func countBelow(picks []int32, end int) (count int) {
	if len(picks) == 0 || int(picks[len(picks)-1]) < end {
		return len(picks)
	}
	for step := 1 << bits.Len(uint(len(picks))) >> 1; step > 0; step >>= 1 {
		count += step & -vector.Bit(int(picks[min(count+step, len(picks))-1]) < end)
	}
	return count
}

// Skip passes over n values.
func (h *Hybrid) Skip(n int) error { return h.Gather(nil, n, nil) }

// Repeats reports whether the next n values are repeated runs of value. It consumes nothing.
func (h *Hybrid) Repeats(value int32, n int) bool {
	for ahead := *h; n > 0; {
		count, _, err := ahead.take(n)
		if err != nil || ahead.packed || ahead.value != value {
			return false
		}
		n -= count
	}
	return true
}

// ReadBits consumes n values of one bit and returns how many are set.
// For each that is not, it clears a bit of dst, counting from at.
func (h *Hybrid) ReadBits(dst vector.Bitmap, at, n int) (ones int, err error) {
	ones = n
	for end := at + n; at < end; {
		count, bit, err := h.take(end - at)
		if err != nil {
			return 0, err
		}
		if !h.packed && h.value != 0 {
			at += count
			continue
		}
		for count > 0 {
			step := min(count, 56, 64-at&63)
			zeros := uint64(1)<<step - 1
			if h.packed {
				zeros &^= wordAt(h.data, bit)
			}
			dst[at>>6] &^= zeros << (at & 63)
			ones -= bits.OnesCount64(zeros)
			at, bit, count = at+step, bit+step, count-step
		}
	}
	return ones, nil
}

package encoding

import (
	"encoding/binary"
	"unsafe"
)

// A short run repeats a value, and has a header of one byte. The columns that the lines of one order share
// are little else, and their lengths are beyond the branch predictor, so they have a loop of their own.
const (
	longestShortRun = 63
	notShort        = 0x81 // the bits of a header's first byte that tell of a packed or a long run
)

func (h *Hybrid) atShortRun() bool {
	return h.left == 0 && h.next < len(h.data) && h.data[h.next]&notShort == 0
}

// readShortRuns consumes whole short runs, of at most n values in all, and returns how many it wrote to dst.
// It may overwrite the rest of dst, and leaves some of it. What is corrupt it leaves for nextRun to report.
func (h *Hybrid) readShortRuns(dst []int32, n int) (done int) {
	const block = 16
	data, next, limit := h.data, h.next, h.limit
	size := (h.width + 7) >> 3
	mask := uint32(uint64(1)<<(8*size) - 1)
	for next+8 <= len(data) && len(dst)-done > longestShortRun {
		word := binary.LittleEndian.Uint64(data[next:])
		value, end := uint32(word>>8)&mask, done+int(uint8(word)>>1)
		if word&notShort != 0 || value >= limit || end > n {
			break
		}
		for pair := uint64(value)<<32 | uint64(value); done < end; done += block {
			pairs := (*[block / 2]uint64)(unsafe.Pointer((*[block]int32)(dst[done:])))
			pairs[0], pairs[1], pairs[2], pairs[3], pairs[4], pairs[5], pairs[6], pairs[7] = pair, pair, pair, pair, pair, pair, pair, pair
		}
		done, next = end, next+1+size
	}
	h.next = next
	return done
}

// gatherShortRuns is Gather for the short runs from value number first on, which end by end.
// It returns how many picks and values it consumed.
func (h *Hybrid) gatherShortRuns(dst, picks []int32, first, end int) (picked, consumed int) {
	var values [512]int32
	for at := first; ; {
		count := h.readShortRuns(values[:], end-at)
		if count == 0 {
			return picked, at - first
		}
		for ; picked < len(picks) && int(picks[picked]) < at+count; picked++ {
			dst[picked] = values[int(picks[picked])-at]
		}
		at += count
	}
}

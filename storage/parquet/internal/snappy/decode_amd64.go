//go:build !purego

package snappy

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"

	"github.com/gosql/gosql/storage/parquet/internal/buffer"
)

const (
	// stretch is how much input is planned at a time: little enough for the plan to stay in the nearest cache.
	stretch = 2048
	// planned leaves room for a sequence that begins in the stretch to lead to one after it.
	planned = stretch + 64
	// retryAfter is how many stretches pass before the narrowest loop gets another chance.
	retryAfter = 16
	// maxSequence is the most input that a regular sequence takes: a literal of 12 bytes and a copy.
	maxSequence = 16
	// irregular is a length that no loop takes.
	irregular = 0xff
)

// plan says, for each byte of a stretch, what a sequence that began there would be.
type plan struct {
	length   [planned]byte // of its output
	copyAt   [planned]byte // twice the distance to its copy's tag
	size     [planned]byte // of its input
	pairSize [planned]byte // of its input and the next sequence's
	// offset is that of a copy whose tag is at this byte.
	offset [planned]uint16
}

// progress is the state of a block between stretches.
type progress struct {
	written int
	// loop is the narrowest of the assembly's loops that has suited the input lately.
	loop int
}

// tables are the constants of the assembly.
var tables = func() (t constants) {
	for copyAt := range t.literalMasks {
		for i := range copyAt - 1 {
			t.literalMasks[copyAt][i] = 0xff
		}
	}
	for offset := 1; offset < len(t.patterns); offset++ {
		for i := range t.patterns[offset] {
			t.patterns[offset][i] = byte(i % offset)
		}
	}
	for i := range t.lanes {
		t.lanes[i] = 0x70 + byte(i)
	}
	t.copySizes = [16]byte{0, 2, 3, 0}
	t.lengthMasks = [16]byte{0, 7, 63, 0}
	t.lengthBiases = [16]byte{0x80, 4, 1, 0x80}
	return t
}()

type constants struct {
	literalMasks [16][16]byte // by the distance to the copy's tag, the bytes of a sequence that are literal
	patterns     [16][64]byte // by offset, the shuffle that repeats as many bytes
	lanes        [16]byte     // each lane's number, biased so that a shuffle gives 0 from 16 on
	// These are indexed by a tag's two low bits.
	copySizes, lengthMasks, lengthBiases [16]byte
}

// planAVX2 plans at least n bytes, and reads up to 96 more.
//
//go:noescape
func planAVX2(p *plan, src *byte, n int, t *constants)

// runAVX2 decodes the tags that begin in the first n bytes of src, and returns where the next begins,
// or -1 for a fault. It may have read and written up to 224 bytes past the ends, so the caller checks them.
//
//go:noescape
func runAVX2(dst, src []byte, n int, p *plan, t *constants, state *progress) int

// Decode fills dst with the block in src, which must be exactly as long. It is
// fastest if both have buffer.Slack, and may then overwrite that of dst.
func Decode(dst, src []byte) error {
	if !cpu.X86.HasAVX2 || min(cap(dst)-len(dst), cap(src)-len(src)) < buffer.Slack {
		return decodePortable(dst, src)
	}
	size, at := binary.Uvarint(src)
	if at <= 0 || at > binary.MaxVarintLen32 || size != uint64(len(dst)) {
		return errCorrupt
	}
	var p plan
	var state progress
	for turn := 0; at < len(src); turn++ {
		if turn%retryAfter == 0 {
			state.loop = 0
		}
		n := min(stretch, len(src)-at)
		planAVX2(&p, &src[at], n, &tables)
		// The loops stop at the end of the stretch, and before a last literal takes the slack for its copy.
		for i := max(0, min(n, len(src)-at-maxSequence)); i < n+maxSequence; i++ {
			p.length[i] = irregular
		}
		used := runAVX2(dst, src[at:], n, &p, &tables, &state)
		if used < 0 {
			return errCorrupt
		}
		at += used
	}
	if at != len(src) || state.written != len(dst) {
		return errCorrupt
	}
	return nil
}

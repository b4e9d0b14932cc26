//go:build !purego

package snappy

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gosql/gosql/storage/parquet/internal/buffer"
)

const (
	// retryAfter is how many stretches pass before the narrowest loop gets another chance.
	retryAfter = 16
	cacheLine  = 64
)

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
	var room [unsafe.Sizeof(plan{}) + cacheLine]byte
	p := (*plan)(unsafe.Pointer(&room[-uintptr(unsafe.Pointer(&room))%cacheLine]))
	var state progress
	for turn := 0; at < len(src); turn++ {
		if turn%retryAfter == 0 {
			state.loop = 0
		}
		n := min(stretch, len(src)-at)
		p.fill(src[at:], n)
		used := runAVX2(dst, src[at:], n, p, &tables, &state)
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

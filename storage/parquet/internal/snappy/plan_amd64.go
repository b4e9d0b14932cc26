//go:build !purego

package snappy

import "golang.org/x/sys/cpu"

const (
	// stretch is how much input is planned at a time: little enough for the plan to stay in the nearest cache.
	stretch = 2048
	// planned leaves room for a sequence that begins in the stretch to lead to one after it.
	planned = stretch + 64
	// A regular sequence is a literal of up to maxLiteral bytes and a copy, which take up to maxSequence.
	maxLiteral  = 12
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

var hasAVX512 = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI

// fill plans the first n bytes of src, and reads up to 192 more.
func (p *plan) fill(src []byte, n int) {
	if hasAVX512 {
		planAVX512(p, &src[0], n, &wideTables)
	} else {
		planAVX2(p, &src[0], n, &tables)
	}
	// The loops stop at the end of the stretch, and before a last literal takes the slack for its copy.
	for i := max(0, min(n, len(src)-maxSequence)); i < n+maxSequence; i++ {
		p.length[i] = irregular
	}
}

//go:noescape
func planAVX2(p *plan, src *byte, n int, t *constants)

//go:noescape
func planAVX512(p *plan, src *byte, n int, t *wideConstants)

type wideConstants struct {
	lanes, interleave            [64]byte
	literalSizes, literalLengths [64]byte // by a tag's upper 6 bits
	copySizes, copyLengths       [64]byte // by its lower 6
}

var wideTables = func() (t wideConstants) {
	for i := range byte(64) {
		t.lanes[i], t.interleave[i] = i, i/2+i%2*64
		t.literalSizes[i], t.literalLengths[i], t.copyLengths[i] = i+2, irregular, irregular
		if i < maxLiteral {
			t.literalLengths[i] = i + 1
		}
		switch i & 3 {
		case 1:
			t.copySizes[i], t.copyLengths[i] = 2, i>>2&7+4
		case 2:
			t.copySizes[i], t.copyLengths[i] = 3, i>>2+1
		}
	}
	return t
}()

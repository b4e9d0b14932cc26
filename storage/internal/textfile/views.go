package textfile

import (
	"encoding/binary"

	"github.com/gosql/gosql/internal/vector"
)

// Strings fills a vector with strings that lie in a window's text, and copies only those that had to be decoded.
type Strings struct {
	Views   []vector.View
	text    []byte
	lender  vector.Vector
	decoded []byte
}

// Begin starts on a vector that has just been reset.
func (s *Strings) Begin(w *Window, out *vector.Vector) {
	s.Views, s.text, s.decoded = out.Values[vector.View](), w.Lines[:len(w.Lines)+16], s.decoded[:0]
}

// Set makes row i a range of the text.
func (s *Strings) Set(i int, start, end uint32) {
	n, text := uint64(end-start), s.text[start:start+16]
	head, tail := uint64(binary.LittleEndian.Uint32(text)), binary.LittleEndian.Uint64(text[4:])
	switch {
	case n > vector.MaxInline:
		tail = uint64(start) << 32
	case n >= 4:
		tail &= 1<<(8*(n-4)) - 1
	default:
		head, tail = head&(1<<(8*n)-1), 0
	}
	s.Views[i] = vector.View{Head: n | head<<32, Tail: tail}
}

// Copy makes row i a copy of some bytes.
func (s *Strings) Copy(i int, value []byte) {
	s.Views[i] = vector.MakeView(value, 1, len(s.decoded))
	s.decoded = append(s.decoded, value...)
}

// End completes the vector, which is valid until the next Begin.
func (s *Strings) End(out *vector.Vector) {
	s.lender.Buffers = append(s.lender.Buffers[:0], s.text, s.decoded)
	out.Borrow(&s.lender)
}

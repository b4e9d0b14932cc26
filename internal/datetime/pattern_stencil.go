package datetime

import (
	"strings"
	"time"
)

// stencil writes a pattern such as yyyy-MM-dd HH:mm, all of whose numbers have fixed places in a year of four digits.
type stencil struct {
	text  []byte
	pairs []digitPair
}

// digitPair is where two digits go, and which of stencilFields they show.
type digitPair struct{ at, field int }

// stencilFields follow the century.
const stencilFields = "yMdHms"

// newStencil returns nil for any other kind of pattern.
func newStencil(items []item) *stencil {
	s := &stencil{}
	for _, it := range items {
		field := strings.IndexByte(stencilFields, it.letter) + 1
		switch {
		case it.letter == 0:
			s.text = append(s.text, it.text...)
		case it.letter == 'y' && it.count == 4:
			s.addPair(0)
			s.addPair(field)
		case field > 0 && it.count == 2:
			s.addPair(field)
		default:
			return nil
		}
	}
	return s
}

func (s *stencil) addPair(field int) {
	s.pairs, s.text = append(s.pairs, digitPair{len(s.text), field}), append(s.text, 0, 0)
}

func (s *stencil) append(dst []byte, year int, month time.Month, day int, micros int64) []byte {
	seconds := uint32(uint64(micros) / Second)
	fields := [...]uint8{uint8(uint16(year) / 100), uint8(uint16(year) % 100), uint8(month), uint8(day), uint8(seconds / 3600), uint8(seconds / 60 % 60), uint8(seconds % 60)}
	dst = append(dst, s.text...)
	text := dst[len(dst)-len(s.text):]
	for _, pair := range s.pairs {
		*(*[2]byte)(text[pair.at:]) = digitPairs[fields[pair.field]]
	}
	return dst
}

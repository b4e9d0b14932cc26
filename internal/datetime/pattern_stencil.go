package datetime

import (
	"bytes"
	"strings"
	"time"
)

// stencil writes and reads a pattern such as yyyy-MM-dd HH:mm, all of whose numbers have fixed places in a year of four digits.
type stencil struct {
	text  []byte
	pairs []digitPair
	// readable says that it has a year, that no field is there twice, and that no digit is in the text between.
	readable bool
	between  []int // where that text is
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
			for i := range len(it.text) {
				s.between = append(s.between, len(s.text)+i)
			}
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
	var seen [len(stencilFields) + 1]bool
	s.readable = !bytes.ContainsAny(s.text, "0123456789")
	for _, pair := range s.pairs {
		s.readable, seen[pair.field] = s.readable && !seen[pair.field], true
	}
	s.readable = s.readable && seen[1]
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

// parse reports false for all but a valid text that fits exactly.
func (s *stencil) parse(text []byte) (wall int64, ok bool) {
	if !s.readable || len(text) != len(s.text) {
		return 0, false
	}
	var differs, highest byte
	for _, at := range s.between {
		differs |= text[at] ^ s.text[at]
	}
	fields := [len(stencilFields) + 1]int64{0: 20, 2: 1, 3: 1}
	for _, pair := range s.pairs {
		tens, ones := text[pair.at]-'0', text[pair.at+1]-'0'
		fields[pair.field], highest = int64(10*tens+ones), max(highest, tens, ones)
	}
	century, year, month, day, hour, minute, second := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]
	days, ok := ValidDays(100*century+year, month, day)
	return days*Day + hour*Hour + minute*Minute + second*Second, ok && differs == 0 && highest <= 9 && hour < 24 && max(minute, second) < 60
}

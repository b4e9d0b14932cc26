package json

import (
	"encoding/binary"

	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// members finds keys among some names. Most files keep one order, so it first tries what followed the last key before.
type members struct {
	names  []string
	places map[string]int
	keys   []writtenKey
	last   int
}

// writtenKey is a name as it is usually written, between quotes and before a colon.
type writtenKey struct {
	words, masks [3]uint64 // of its first bytes
	rest         string
	length       int
	follower     int
}

func (m *members) add(name string) int {
	if m.places == nil {
		m.places = map[string]int{}
	}
	text := "\"" + name + "\":"
	key := writtenKey{length: len(text), follower: len(m.names)}
	for i, c := range []byte(text[:min(len(text), 24)]) {
		key.words[i/8] |= uint64(c) << (i % 8 * 8)
		key.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	if key.rest = text[min(len(text), 24):]; textfile.MayHold([]byte(name), '"', '\\', false) {
		key.words[0], key.masks[0] = 1, 0 // It has escapes, so this matches nothing.
	}
	m.places[name], m.names, m.keys = len(m.names), append(m.names, name), append(m.keys, key)
	return len(m.names) - 1
}

func (k *writtenKey) startsAt(lines []byte, at int) bool {
	text := (*[24]byte)(lines[at : at+24])
	return binary.LittleEndian.Uint64(text[:])&k.masks[0]^k.words[0]|
		(binary.LittleEndian.Uint64(text[8:])&k.masks[1]^k.words[1])|
		(binary.LittleEndian.Uint64(text[16:])&k.masks[2]^k.words[2]) == 0
}

// read returns the place of the key at some position, or -1 and the key, and where its value begins.
func (m *members) read(s *syntax, at int) (place int, key []byte, value int) {
	if len(m.keys) > 0 {
		place = m.keys[m.last].follower
		k := &m.keys[place]
		if end := at + k.length; k.startsAt(s.lines, at) && end < len(s.lines) && string(s.lines[end-len(k.rest):end]) == k.rest {
			m.last = place
			return place, nil, s.space(end)
		}
	}
	key, value = s.key(at)
	place, known := m.places[string(key)]
	if !known || value < 0 {
		return -1, key, value
	}
	m.keys[m.last].follower, m.last = place, place
	return place, key, value
}

// isUnusual marks the End of a value unless it is surely a string without escapes, or a whole number of a few digits.
const isUnusual = 1 << 31

// locate notes where each name's value lies in the object at a place, and returns its end and whether it has other keys.
// It passes quickly over what programs write, and leaves all else to the syntax.
func (m *members) locate(s *syntax, at int, values []textfile.Span) (end int, others bool) {
	lines, keys, last := s.lines[:len(s.lines)+slack], m.keys, m.last
	at, more := s.first(at)
	for more {
		place := -1
		if last < len(keys) {
			place = keys[last].follower
		}
		if place >= 0 && keys[place].startsAt(lines, at) && keys[place].rest == "" {
			if at, last = at+keys[place].length, place; lines[at] <= ' ' {
				at = s.space(at)
			}
		} else {
			m.last = last
			place, _, at = m.read(s, at)
			last, others = m.last, others || place < 0
		}
		if at < 0 {
			break
		}
		start, flag := at, uint32(0)
		switch c := lines[at]; {
		case c == '"':
			if at = stop(lines, at+1) + 1; lines[at-1] != '"' {
				at, _ = s.text(start)
				flag = isUnusual
			}
		case c-'0' <= 9:
			digits := cell.DigitsAt(lines, at)
			if at += digits; lines[at] != ',' || c == '0' && digits > 1 {
				at, flag = s.number(start), isUnusual
			}
		default:
			at, flag = s.value(at, 1), isUnusual
		}
		if place >= 0 {
			values[place] = textfile.Span{Start: uint32(start), End: uint32(at) | flag}
		}
		if at >= 0 && lines[at] == ',' && lines[at+1] == '"' {
			at++
		} else {
			at, more = s.next(at, '{')
		}
	}
	m.last = last
	return at, others
}

package json

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gosql/gosql/storage/internal/cell"
)

const (
	maxDepth = 500
	// slack is the spare capacity that lines need.
	slack = cell.Slack

	// What a scan returns in place of a position.
	broken     = -1
	incomplete = -2 // more lines may complete it
)

// syntax finds the ends of values in lines, which end in a line break and have slack after it.
// Like Spark, it also takes single quotes, NaN and Infinity.
type syntax struct {
	lines     []byte
	multiLine bool
	decoded   []byte
}

// space returns the first place from a given one on that is not white space. A line break counts only with multiLine.
func (s *syntax) space(at int) int {
	for ; at < len(s.lines); at++ {
		if c := s.lines[at]; c > ' ' || c != ' ' && c != '\t' && (!s.multiLine || c != '\n' && c != '\r') {
			return at
		}
	}
	return incomplete
}

// text returns the end of the string whose quote is at a place, and whether it has escapes.
func (s *syntax) text(at int) (end int, escaped bool) {
	lines := s.lines[:len(s.lines)+slack]
	quote := lines[at]
	for at++; ; {
		if quote == '"' {
			at = stop(lines, at)
		} else {
			at = stopPortable(lines, at, quote)
		}
		switch {
		case lines[at] == quote:
			return at + 1, escaped
		case lines[at] != '\\':
			return broken, false
		case lines[at+1] == 'u' && isHex(lines[at+2:at+6]):
			at += 6
		case bytes.IndexByte([]byte(`"'\/bfnrt`), lines[at+1]) >= 0:
			at += 2
		default:
			return broken, false
		}
		escaped = true
	}
}

func isHex(text []byte) bool {
	_, err := strconv.ParseUint(string(text), 16, 16)
	return err == nil
}

// unquote returns the content of a valid string, until the next call.
func (s *syntax) unquote(quoted []byte) []byte {
	text := quoted[1 : len(quoted)-1]
	slash := bytes.IndexByte(text, '\\')
	if slash < 0 {
		return text
	}
	code := func(text []byte) rune {
		n, _ := strconv.ParseUint(string(text[2:6]), 16, 16) // text has checked it.
		return rune(n)
	}
	for s.decoded = s.decoded[:0]; slash >= 0; slash = bytes.IndexByte(text, '\\') {
		s.decoded, text = append(s.decoded, text[:slash]...), text[slash:]
		if c := text[1]; c != 'u' {
			if i := bytes.IndexByte([]byte("bfnrt"), c); i >= 0 {
				c = "\b\f\n\r\t"[i]
			}
			s.decoded, text = append(s.decoded, c), text[2:]
			continue
		}
		r := code(text)
		if text = text[6:]; utf16.IsSurrogate(r) && bytes.HasPrefix(text, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, code(text)); pair != utf8.RuneError {
				r, text = pair, text[6:]
			}
		}
		s.decoded = utf8.AppendRune(s.decoded, r)
	}
	s.decoded = append(s.decoded, text...)
	return s.decoded
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

var words = []string{"true", "false", "null", "NaN", "Infinity", "-Infinity", "+Infinity", "+INF", "-INF"}

// value returns the end of the value that begins at a place.
func (s *syntax) value(at, depth int) int {
	switch c := s.lines[at]; {
	case isQuote(c):
		end, _ := s.text(at)
		return end
	case c-'0' <= 9 || c == '-' && s.lines[at+1]-'0' <= 9:
		return s.number(at)
	case (c == '{' || c == '[') && depth < maxDepth:
		at, more := s.first(at)
		for more {
			if c == '{' {
				_, at = s.key(at)
			}
			if at >= 0 {
				at = s.value(at, depth+1)
			}
			at, more = s.next(at, c)
		}
		return at
	}
	for _, word := range words {
		if len(s.lines)-at > len(word) && string(s.lines[at:at+len(word)]) == word {
			return at + len(word)
		}
	}
	return broken
}

// digits returns where some digits end, or broken if there are none.
func (s *syntax) digits(start int) int {
	for at := start; ; {
		count := cell.DigitsAt(s.lines, at)
		if at += count; at == start {
			return broken
		} else if count < 8 {
			return at
		}
	}
}

func (s *syntax) number(at int) int {
	lines := s.lines
	if lines[at] == '-' {
		at++
	}
	if lines[at] == '0' {
		at++
	} else {
		at = s.digits(at)
	}
	if lines[at] == '.' {
		at = s.digits(at + 1)
	}
	if at >= 0 && lines[at]|0x20 == 'e' {
		if at++; lines[at] == '+' || lines[at] == '-' {
			at++
		}
		return s.digits(at)
	}
	return at
}

// closer returns } for { and ] for [.
func closer(opener byte) byte { return opener + 2 }

// first returns where the first member of the object or array at a place begins or, if it has none, where it ends.
func (s *syntax) first(open int) (at int, more bool) {
	if at = s.space(open + 1); at >= 0 && s.lines[at] == closer(s.lines[open]) {
		return at + 1, false
	}
	return at, at >= 0
}

// next is first for the member after one that ends at a place. It passes a failure on.
func (s *syntax) next(end int, opener byte) (at int, more bool) {
	if end < 0 {
		return end, false
	}
	switch at = s.space(end); {
	case at < 0:
		return at, false
	case s.lines[at] == ',':
		at = s.space(at + 1)
		return at, at >= 0
	case s.lines[at] == closer(opener):
		return at + 1, false
	}
	return broken, false
}

// key returns the key at a place, until the next call, and where its value begins.
func (s *syntax) key(at int) (key []byte, value int) {
	if !isQuote(s.lines[at]) {
		return nil, broken
	}
	end, escaped := s.text(at)
	if end < 0 {
		return nil, end
	}
	if key = s.lines[at+1 : end-1]; escaped {
		key = s.unquote(s.lines[at:end])
	}
	if end = s.space(end); end < 0 {
		return nil, end
	} else if s.lines[end] != ':' {
		return nil, broken
	}
	return key, s.space(end + 1)
}

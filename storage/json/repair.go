package json

import (
	"bytes"
	"fmt"
)

// Leniency lists departures from JSON that Spark has options for.
type Leniency struct{ ControlCharacters, AnyEscape, LeadingZeros, Comments, BareKeys bool }

func isWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' <= 9 || c == '_' || c == '$' || c >= 0x80
}

// repair rewrites a text without those departures, which keeps them out of the scanner's way.
func (l Leniency) repair(dst, text []byte) []byte {
	for len(text) > 0 {
		size := 1
		switch c := text[0]; {
		case isQuote(c):
			dst, size = l.repairString(dst, text)
		case l.Comments && bytes.HasPrefix(text, []byte("//")):
			comment, _, _ := bytes.Cut(text, []byte("\n"))
			size = len(comment)
		case l.Comments && bytes.HasPrefix(text, []byte("/*")) && bytes.Contains(text[2:], []byte("*/")):
			dst, size = append(dst, ' '), bytes.Index(text[2:], []byte("*/"))+len("/**/")
		case isWordByte(c):
			for size < len(text) && (isWordByte(text[size]) || text[size] == '.') {
				size++
			}
			dst = l.repairWord(dst, text[:size], bytes.TrimLeft(text[size:], " \t\r\n"))
		case l.Comments && c == '/': // It cannot be repaired.
			return append(dst, text...)
		default:
			dst = append(dst, c)
		}
		text = text[size:]
	}
	return dst
}

func (l Leniency) repairWord(dst, word, rest []byte) []byte {
	if l.BareKeys && len(rest) > 0 && rest[0] == ':' {
		return appendQuoted(dst, word)
	}
	for l.LeadingZeros && len(word) > 1 && word[0] == '0' && word[1]-'0' <= 9 {
		word = word[1:]
	}
	return append(dst, word...)
}

func (l Leniency) repairString(dst, text []byte) (_ []byte, size int) {
	dst = append(dst, text[0])
	for size = 1; size < len(text); size++ {
		switch c := text[size]; {
		case c == text[0]:
			return append(dst, c), size + 1
		case c < ' ' && l.ControlCharacters:
			dst = fmt.Appendf(dst, `\u%04x`, c)
		case c != '\\' || size+1 == len(text):
			dst = append(dst, c)
		case !l.AnyEscape || bytes.IndexByte([]byte(`"'\/bfnrtu`), text[size+1]) >= 0:
			dst, size = append(dst, c, text[size+1]), size+1
		}
	}
	return dst, size
}

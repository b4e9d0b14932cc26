package output

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Escape returns text that is safe to show on one line of a terminal.
func Escape(text string) string { return string(appendEscaped(nil, []byte(text))) }

// appendEscaped spells out what a terminal would obey, and bytes that are no UTF-8.
func appendEscaped(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case ' ' <= r && r <= '~':
			dst = append(dst, byte(r))
		case r == utf8.RuneError && size == 1:
			dst = append(dst, '\\', 'x', hex[text[0]>>4], hex[text[0]&15])
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			var quoted [8]byte
			literal := strconv.AppendQuoteRuneToASCII(quoted[:0], r)
			dst = append(dst, literal[1:len(literal)-1]...)
		default:
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

// Width returns the columns that escaped text takes on a terminal.
func Width(text []byte) int {
	ascii := true
	for _, c := range text {
		ascii = ascii && c < utf8.RuneSelf
	}
	if ascii {
		return len(text)
	}
	total := 0
	for state := -1; len(text) > 0; {
		var width int
		_, text, width, state = uniseg.FirstGraphemeCluster(text, state)
		total += width
	}
	return total
}

package spark

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unquoteIdentifier strips the quotes from an identifier, in which a doubled quote stands for one.
func unquoteIdentifier(text string) string {
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

// unquoteString returns the value of a string token.
func unquoteString(text string, dropsDoubledQuotes bool) string {
	quote := text[0]
	if quote|0x20 == 'r' {
		return text[2 : len(text)-1]
	}
	text = text[1 : len(text)-1]
	var value strings.Builder
	for {
		i := strings.IndexAny(text, string([]byte{'\\', quote}))
		if i < 0 {
			break
		}
		value.WriteString(text[:i])
		replacement, size := text[i:i+1], 2
		if text[i] == '\\' {
			replacement, size = unescape(text[i:])
		} else if dropsDoubledQuotes {
			replacement = ""
		}
		value.WriteString(replacement)
		text = text[i+size:]
	}
	if value.Len() == 0 {
		return text
	}
	return value.String() + text
}

// unescape reads the escape sequence that starts text.
func unescape(text string) (value string, size int) {
	if r, ok := codePoint(text, `\u`, 4, 16); ok {
		if low, ok := codePoint(text[6:], `\u`, 4, 16); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			return string(utf16.DecodeRune(r, low)), 12
		}
		if utf16.IsSurrogate(r) {
			return "?", 6 // what Java encodes half a pair as
		}
		return string(r), 6
	}
	if r, ok := codePoint(text, `\U`, 8, 16); ok {
		return string(r), 10
	}
	if r, ok := codePoint(text, `\`, 3, 8); ok && r < utf8.RuneSelf {
		return string(r), 4
	}
	if i := strings.IndexByte("0bnrtZ", text[1]); i >= 0 {
		return "\x00\b\n\r\t\x1a"[i : i+1], 2
	}
	if text[1] == '%' || text[1] == '_' { // left for LIKE to read
		return text[:2], 2
	}
	return text[1:2], 2
}

func codePoint(text, prefix string, digits, base int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	value, err := strconv.ParseUint(text[:digits], base, 31)
	return rune(value), err == nil
}

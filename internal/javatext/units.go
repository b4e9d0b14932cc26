package javatext

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Length counts as a Java String does: a character beyond U+FFFF, such as an emoji, takes two units.
func Length(text []byte) (units int) {
	for _, r := range string(text) {
		units += utf16.RuneLen(r)
	}
	return units
}

// PrefixSize returns the bytes of the whole characters within the first units, and whether half of another is left over.
func PrefixSize(text []byte, units int64) (size int, halved bool) {
	for units > 0 && size < len(text) {
		r, width := utf8.DecodeRune(text[size:])
		if units -= int64(utf16.RuneLen(r)); units < 0 {
			return size, true
		}
		size += width
	}
	return size, false
}

package textfile

import "slices"

// Mask returns a bit for each byte of a reader's Lines, which is set if it is CR, LF or one of three others.
// It reuses dst. Bits past the end are arbitrary.
func Mask(dst []uint64, lines []byte, a, b, c byte) []uint64 {
	words := (len(lines) + 63) / 64
	dst = slices.Grow(dst[:0], words)[:words]
	if lines = lines[:64*words]; !maskVectors(dst, lines, a, b, c) {
		maskPortable(dst, lines, a, b, c)
	}
	return dst
}

func maskPortable(dst []uint64, lines []byte, a, b, c byte) {
	var wanted [256]uint8
	wanted['\r'], wanted['\n'], wanted[a], wanted[b], wanted[c] = 1, 1, 1, 1, 1
	for i := range dst {
		var word uint64
		for bit, char := range (*[64]byte)(lines[64*i:]) {
			word |= uint64(wanted[char]) << bit
		}
		dst[i] = word
	}
}

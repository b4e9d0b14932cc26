package json

import (
	"encoding/binary"
	"math/bits"
)

// stopPortable returns the first place from a given one on of a quote, a backslash or a control character.
// There must be one, with slack after it.
func stopPortable(lines []byte, at int, quote byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; ; at += 8 {
		word := binary.LittleEndian.Uint64(lines[at : at+8])
		quotes, slashes := word^ones*uint64(quote), word^ones*'\\'
		if found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes | (word-ones*' ')&^word) & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
}

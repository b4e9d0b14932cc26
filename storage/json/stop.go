package json

import (
	"encoding/binary"
	"math/bits"
)

// stopPortable returns the first place from a given one on of a quote, a backslash or a control character.
// There must be one, with slack after it.
func stopPortable(lines []byte, at int, quote byte) int {
	for ; ; at += 8 {
		if found := stopsIn(binary.LittleEndian.Uint64(lines[at:at+8]), quote); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
}

// stopsIn sets the high bit of the first byte of a word that is a stop, and perhaps of later bytes.
func stopsIn(word uint64, quote byte) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	quotes, slashes := word^ones*uint64(quote), word^ones*'\\'
	return ((quotes-ones)&^quotes | (slashes-ones)&^slashes | (word-ones*' ')&^word) & highs
}

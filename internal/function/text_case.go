package function

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/transform"

	"github.com/gosql/gosql/internal/vector"
)

// caseChanger flips the 26 letters from first itself. It asks a Caser about the rest of Unicode, and remembers the answers.
type caseChanger struct {
	first byte
	caser cases.Caser
	known *[1 << 10]changedLetter // by a letter's last bits
}

type changedLetter struct {
	letter rune
	text   []byte
}

const highBits = 0x8080808080808080

// flip changes the case of 8 bytes at once. Those beyond ASCII come out wrong.
func (c *caseChanger) flip(word uint64) uint64 {
	const ones = 0x0101010101010101
	low := word &^ highBits
	letters := (low + ones*uint64(0x80-c.first)) &^ (low + ones*uint64(0x80-c.first-26)) & highBits
	return word ^ letters>>2
}

func (c *caseChanger) append(dst, text []byte) []byte {
	start := len(dst)
	for rest := text; len(rest) > 0; {
		if len(rest) >= 8 {
			word := binary.LittleEndian.Uint64(rest)
			if word&highBits == 0 {
				dst, rest = binary.LittleEndian.AppendUint64(dst, c.flip(word)), rest[8:]
				continue
			}
			ascii := bits.TrailingZeros64(word&highBits) / 8
			dst, rest = binary.LittleEndian.AppendUint64(dst, c.flip(word))[:len(dst)+ascii], rest[ascii:]
		} else if len(text) >= 8 { // The last word overlaps what is done.
			if word := binary.LittleEndian.Uint64(text[len(text)-8:]); word&highBits == 0 {
				return binary.LittleEndian.AppendUint64(dst[:len(dst)+len(rest)-8], c.flip(word))
			}
		}
		letter, size := utf8.DecodeRune(rest)
		switch {
		case letter < utf8.RuneSelf:
			dst = append(dst, rest[0]^byte(vector.Bit(rest[0]-c.first < 26))<<5)
		case size == 1 || letter == 'Σ' && c.first == 'A': // It is no UTF-8, or depends on whether it ends a word.
			// With too little room, the caser would lose sight of where a word ends.
			dst, _, _ = transform.Append(c.caser, slices.Grow(dst[:start], 3*len(text)), text)
			return dst
		default:
			dst = append(dst, c.changed(letter, rest[:size])...)
		}
		rest = rest[size:]
	}
	return dst
}

func (c *caseChanger) changed(letter rune, text []byte) []byte {
	if c.known == nil {
		c.known = new([1 << 10]changedLetter)
	}
	known := &c.known[int(letter)%len(c.known)]
	if known.letter != letter {
		known.letter = letter
		known.text, _, _ = transform.Append(c.caser, slices.Grow(known.text[:0], 3*len(text)), text)
	}
	return known.text
}

package function

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func textMeasures() []Scalar {
	return []Scalar{
		safe("levenshtein", "The edits that turn one string into another, or -1 if they pass a threshold.", Example{"levenshtein('flaw', 'lawn')", "2"},
			takesAtLeast(2, types.Int, types.String, types.String, types.Int), perKernel(editDistance)),
		safe("soundex", "The Soundex code of a name.", Example{"soundex('Robert')", "R163"}, takes(types.String, types.String), givingText(soundex)),
		safe("luhn_check", "Whether a string of digits has a valid Luhn check digit.", Example{"luhn_check('59')", "true"}, takes(types.Boolean, types.String), giving(luhnCheck)),
		safe("sentences", "Splits text into sentences, and those into words.", Example{"sentences('It is late. Go home!')", `[["It","is","late"],["Go","home"]]`},
			checked(1, 3, rest(0, types.String), gives(types.Array(types.Array(types.String)))), givingList(splitSentences)).seeingNulls(),
	}
}

func editDistance(Site) kernelMaker {
	var target []rune
	var costs []int32
	return giving(func(c *cell) int32 {
		target, costs = target[:0], append(costs[:0], 0)
		for _, r := range asString(c.text(1)) {
			target, costs = append(target, r), append(costs, int32(len(costs)))
		}
		for _, r := range asString(c.text(0)) {
			diagonal := costs[0]
			costs[0]++
			for i, other := range target {
				diagonal, costs[i+1] = costs[i+1], min(costs[i]+1, costs[i+1]+1, diagonal+int32(vector.Bit(r != other)))
			}
		}
		if distance := costs[len(target)]; int64(distance) <= c.intOr(2, math.MaxInt32) {
			return distance
		}
		return -1
	})
}

func soundex(c *cell, dst []byte) []byte {
	const codes, silent = "01230127022455012623017202", '7'
	text := c.text(0)
	if len(text) == 0 || text[0]|0x20-'a' >= 26 {
		return append(dst, text...)
	}
	dst = append(dst, text[0]&^0x20)
	last := codes[dst[0]-'A']
	for _, b := range text[1:] {
		code := byte('0')
		if letter := b | 0x20 - 'a'; letter < 26 {
			code = codes[letter]
		}
		if code != silent {
			if code != '0' && code != last {
				dst = append(dst, code)
			}
			last = code
		}
	}
	return append(dst, "000"...)[:4]
}

func luhnCheck(c *cell) bool {
	text, sum := c.text(0), 0
	for i, b := range text {
		digit := int(b-'0') << ((len(text) - 1 - i) & 1)
		if b-'0' > 9 {
			return false
		}
		sum += digit/10 + digit%10
	}
	return len(text) > 0 && sum%10 == 0
}

// splitSentences follows Unicode's rules, but as in Java a hyphen joins two words.
func splitSentences(c *cell, sentences *vector.Vector) {
	if c.isNull(0) {
		c.setNull()
		return
	}
	startsWord := func(text []byte) bool {
		first, _ := utf8.DecodeRune(text)
		return unicode.IsLetter(first) || unicode.IsDigit(first)
	}
	for text := c.text(0); len(text) > 0; {
		var sentence []byte
		sentence, text, _ = uniseg.FirstSentence(text, -1)
		appendList(sentences, sentences.Grow(1), func(words *vector.Vector) {
			for len(sentence) > 0 {
				_, after, _ := uniseg.FirstWord(sentence, -1)
				for startsWord(sentence) && len(after) > 1 && after[0] == '-' && startsWord(after[1:]) {
					_, after, _ = uniseg.FirstWord(after[1:], -1)
				}
				if startsWord(sentence) {
					appendText(words, sentence[:len(sentence)-len(after)])
				}
				sentence = after
			}
		})
	}
}

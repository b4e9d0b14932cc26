package function

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/gosql/gosql/internal/types"
)

func textEdits() []Scalar {
	padding := func(name, where, result string) Scalar {
		return fallible(name, "Fills a string up to a length at its "+where+", with spaces or another string, or cuts it down.", Example{name + "('ab', 5, 'xy')", result},
			checked(2, 3, resolvePadding), givingText(func(c *cell, dst []byte) []byte { return pad(c, dst, name == "lpad") }))
	}
	return []Scalar{
		safe("replace", "Replaces every occurrence of a string, or removes it.", Example{"replace('a-b', '-', '+')", "a+b"},
			takesAtLeast(2, types.String, types.String, types.String, types.String), givingText(replaceText)),
		changeCase("upper", "ucase", Example{"upper('Straße')", "STRASSE"}, 'a', cases.Upper),
		changeCase("lower", "lcase", Example{"lower('ÅSA')", "åsa"}, 'A', cases.Lower),
		safe("initcap", "Capitalizes each word between spaces, and lowers the rest.", Example{"initcap('new YORK-city')", "New York-city"},
			takes(types.String, types.String), perKernel(capitalize)),
		padding("lpad", "start", "xyxab"),
		padding("rpad", "end", "abxyx"),
		fallible("repeat", "Repeats a string.", Example{"repeat('ab', 2)", "abab"}, takes(types.String, types.String, types.Int),
			givingText(func(c *cell, dst []byte) []byte { return appendRepeated(c, dst, c.text(0), c.int(1)) })),
		fallible("space", "A number of spaces.", Example{"length(space(3))", "3"}, takes(types.String, types.Int),
			givingText(func(c *cell, dst []byte) []byte { return appendRepeated(c, dst, []byte(" "), c.int(0)) })),
		safe("reverse", "Reverses a string or an array.", Example{"reverse('naïve')", "evïan"}, checked(1, 1, func(s Site) error {
			if s.Args[0].Kind == types.KindArray {
				return nil
			}
			return s.expect(0, types.String)
		}, givesFirst), reverseKernel),
		safe("overlay", "Puts a string in place of characters from a position on: as many as it has, or a given number.",
			Example{"overlay('abcde' PLACING 'X' FROM 2 FOR 3)", "aXe"},
			checked(3, 4, resolveOverlay), givingText(overlay)),
		safe("translate", "Replaces each character of one string with that at its place in another, or removes it.", Example{"translate('banana', 'an', 'o')", "booo"},
			takes(types.String, types.String, types.String, types.String), perKernel(translate)),
		fallible("mask", "Hides upper-case letters, lower-case letters, digits and other characters behind X, x, n and themselves, or behind the given ones.",
			Example{"mask('Ab-12')", "Xx-nn"}, checked(1, 5, rest(0, types.String), maskCharacters, gives(types.String)), givingText(mask)).seeingNulls(),
		safe("quote", "Puts a string in single quotes, with a backslash before those within it.", Example{`quote("it's")`, `'it\'s'`},
			takes(types.String, types.String), givingText(func(c *cell, dst []byte) []byte {
				return append(appendReplaced(append(dst, '\''), c.text(0), []byte("'"), []byte(`\'`)), '\'')
			})),
	}
}

func replaceText(c *cell, dst []byte) []byte {
	return appendReplaced(dst, c.text(0), c.text(1), c.textOr(2, ""))
}

func appendReplaced(dst, text, search, replacement []byte) []byte {
	for before, after, found := bytes.Cut(text, search); found && len(search) > 0; before, after, found = bytes.Cut(text, search) {
		dst, text = append(append(dst, before...), replacement...), after
	}
	return append(dst, text...)
}

func changeCase(name, alias string, example Example, first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) Scalar {
	return safe(name, "Changes a string to "+name+" case.", example, takes(types.String, types.String), perKernel(func(Site) kernelMaker {
		changer := caseChanger{first: first, caser: newCaser(language.Und)}
		return givingText(func(c *cell, dst []byte) []byte { return changer.append(dst, c.text(0)) })
	}), alias)
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, b := range text {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

func capitalize(Site) kernelMaker {
	lower, title := cases.Lower(language.Und), cases.Title(language.Und)
	return givingText(func(c *cell, dst []byte) []byte {
		for word := range bytes.SplitAfterSeq(c.text(0), []byte(" ")) {
			if start := len(dst); !isASCII(word) {
				first := word[:prefixSize(word, 1, types.String)]
				dst = append(append(dst, title.Bytes(first)...), bytes.TrimPrefix(lower.Bytes(word), lower.Bytes(first))...)
			} else if dst = appendLowerASCII(dst, word); len(word) > 0 && dst[start]-'a' < 26 {
				dst[start] -= 'a' - 'A'
			}
		}
		return dst
	})
}

func resolvePadding(s Site) error {
	t := types.String
	if s.Args[0].Kind == types.KindBinary && (len(s.Args) == 2 || s.Args[2].Kind == types.KindBinary) {
		t = types.Binary
	}
	return takesAtLeast(2, t, t, types.Int, t)(s)
}

func pad(c *cell, dst []byte, atStart bool) []byte {
	t, filler := c.Result, c.textOr(2, " ")
	if t.Kind == types.KindBinary {
		filler = c.textOr(2, "\x00")
	}
	text := c.text(0)
	missing := c.int(1) - int64(textLength(text, t))
	if missing <= 0 || len(filler) == 0 {
		return append(dst, text[:prefixSize(text, c.int(1), t)]...)
	}
	if !atStart {
		dst, text = append(dst, text...), nil
	}
	length := int64(textLength(filler, t))
	dst = appendRepeated(c, dst, filler, missing/length)
	return append(append(dst, filler[:prefixSize(filler, missing%length, t)]...), text...)
}

func appendRepeated(c *cell, dst, text []byte, count int64) []byte {
	if len(text) > 0 && c.fitsText(count*int64(len(text))) {
		for range count {
			dst = append(dst, text...)
		}
	}
	return dst
}

func reverseKernel(s Site) (Kernel, error) {
	if s.Result.Kind == types.KindArray {
		return picking(func(l *lists) {
			l.pickAll()
			slices.Reverse(l.picked())
		})(s)
	}
	return givingText(func(c *cell, dst []byte) []byte {
		text := c.text(0)
		if isASCII(text) {
			dst, text = append(dst, text...), nil
			slices.Reverse(dst)
		}
		for len(text) > 0 {
			_, size := utf8.DecodeLastRune(text)
			dst, text = append(dst, text[len(text)-size:]...), text[:len(text)-size]
		}
		return dst
	})(s)
}

func resolveOverlay(s Site) error {
	t := types.String
	if s.Args[0].Kind == types.KindBinary {
		t = types.Binary
	}
	return takesAtLeast(3, t, t, t, types.Int, types.Int)(s)
}

func overlay(c *cell, dst []byte) []byte {
	length := c.intOr(3, -1)
	if length < 0 {
		length = int64(textLength(c.text(1), c.Result))
	}
	dst = append(append(dst, substring(c.text(0), 1, c.int(2)-1, c.Result)...), c.text(1)...)
	return append(dst, substring(c.text(0), c.int(2)+length, math.MaxInt32, c.Result)...)
}

func translate(Site) kernelMaker {
	sources := memo[map[rune]int]{compile: func(from string) (map[rune]int, error) {
		places := map[rune]int{}
		for i, r := range slices.Backward([]rune(from)) {
			places[r] = i
		}
		return places, nil
	}}
	return givingText(func(c *cell, dst []byte) []byte {
		if from, to := c.text(1), c.text(2); isASCII(from) && isASCII(to) {
			for _, b := range c.text(0) {
				if at := bytes.IndexByte(from, b); at < 0 {
					dst = append(dst, b)
				} else if at < len(to) {
					dst = append(dst, to[at])
				}
			}
			return dst
		}
		places, _ := sources.get(c.text(1))
		for _, r := range asString(c.text(0)) {
			if at, found := places[r]; found {
				dst = append(dst, substring(c.text(2), int64(at)+1, 1, types.String)...)
			} else {
				dst = utf8.AppendRune(dst, r)
			}
		}
		return dst
	})
}

func maskCharacters(s Site) error {
	for i := 1; i < len(s.Args); i++ {
		if err := constant(i)(s); err != nil {
			return err
		}
		if value := s.Constant(i); !value.IsNull(0) && utf8.RuneCount(Printer{}.Append(nil, value, 0)) != 1 {
			return s.mismatch("INPUT_SIZE_NOT_ONE", "argument %d must be one character", i+1)
		}
	}
	return nil
}

func mask(c *cell, dst []byte) []byte {
	if c.isNull(0) {
		c.setNull()
	}
	for _, r := range asString(c.text(0)) {
		arg, usual := 4, ""
		switch {
		case unicode.IsUpper(r):
			arg, usual = 1, "X"
		case unicode.IsLower(r):
			arg, usual = 2, "x"
		case unicode.IsDigit(r):
			arg, usual = 3, "n"
		}
		if cover := c.textOr(arg, usual); len(cover) > 0 && (arg >= len(c.args) || !c.isNull(arg)) {
			dst = append(dst, cover...)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

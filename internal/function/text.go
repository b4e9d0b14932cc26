package function

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func texts() []Scalar {
	return []Scalar{
		safe("substring", "Cuts out characters from a position, which counts from 1, or back from the end if negative.", Example{"substring('naïve', 3, 2)", "ïv"},
			orBinary(takesAtLeast(2, types.String, types.String, types.Int, types.Int)),
			givingPart(func(c *cell) []byte { return substring(c.text(0), c.int(1), c.intOr(2, math.MaxInt32), c.Args[0]) }), "substr"),
		safe("left", "The first characters of a string.", Example{"left('naïve', 3)", "naï"}, orBinary(takes(types.String, types.String, types.Int)),
			givingPart(func(c *cell) []byte { return substring(c.text(0), 1, c.int(1), c.Args[0]) })),
		safe("right", "The last characters of a string.", Example{"right('naïve', 3)", "ïve"}, takes(types.String, types.String, types.Int),
			givingPart(func(c *cell) []byte { return substring(c.text(0), -c.int(1), c.int(1), types.String) })),
		safe("length", "Counts the characters of a string, or the bytes of a binary value.", Example{"length('naïve')", "5"}, orBinary(takes(types.Int, types.String)),
			giving(func(c *cell) int32 { return int32(textLength(c.text(0), c.Args[0])) }), "len", "char_length", "character_length"),
		safe("octet_length", "Counts the bytes of a string.", Example{"octet_length('naïve')", "6"}, orBinary(takes(types.Int, types.String)),
			always(mapValues(func(v vector.View) int32 { return int32(v.Len()) }))),
		safe("bit_length", "Counts the bits of a string.", Example{"bit_length('naïve')", "48"}, orBinary(takes(types.Int, types.String)),
			always(mapValues(func(v vector.View) int32 { return int32(8 * v.Len()) }))),
		safe("concat", "Joins strings, binary values or arrays. The operator is ||.", Example{"concat('a', 1)", "a1"}, resolveConcat, concatKernel),
		safe("concat_ws", "Joins strings, and arrays of them, with a separator. It skips NULLs.", Example{"concat_ws('-', 'a', NULL, array('b', 'c'))", "a-b-c"},
			checked(1, unlimited, resolveJoin, gives(types.String)), givingText(joinWithSeparator)).seeingNulls(),
		fallible("elt", "The argument at a position, from 1, after the first.", Example{"elt(2, 'a', 'b')", "b"},
			checked(2, unlimited, argument(0, types.Int), textsFrom(1)), givingPart(chooseText)).seeingNulls(),
		safe("instr", "The position of the second string in the first, from 1, or 0.", Example{"instr('naïve', 'v')", "4"}, takes(types.Int, types.String, types.String),
			giving(func(c *cell) int32 { return locate(c.text(1), c.text(0), 1) })),
		safe("locate", "The position of the first string in the second, from a start on, or 0.", Example{"locate('a', 'banana', 3)", "4"},
			takesAtLeast(2, types.Int, types.String, types.String, types.Int), giving(locateFrom), "position").seeingNulls(),
		safe("find_in_set", "The position of a string in a list separated by commas, from 1, or 0.", Example{"find_in_set('b', 'ab,b')", "2"},
			takes(types.Int, types.String, types.String), giving(findInSet)),
		safe("substring_index", "What precedes a delimiter's nth occurrence, or follows the nth from the end if n is negative.",
			Example{"substring_index('a.b.c', '.', -2)", "b.c"}, takes(types.String, types.String, types.String, types.Int), givingPart(substringIndex)),
		fallible("split_part", "One of the parts between a delimiter, from 1 or back from -1, or an empty string.", Example{"split_part('a.b.c', '.', -1)", "c"},
			takes(types.String, types.String, types.String, types.Int), givingPart(splitPart)),
		trimming("trim", "both ends", "a", bytes.Trim),
		trimming("ltrim", "the start", "axx", bytes.TrimLeft),
		trimming("rtrim", "the end", "xxa", bytes.TrimRight),
		safe("btrim", "Removes spaces, or the characters given second, from both ends of a string.", Example{"btrim('xxaxx', 'x')", "a"},
			takesAtLeast(1, types.String, types.String, types.String), givingPart(func(c *cell) []byte { return bytes.Trim(c.text(0), string(c.textOr(1, " "))) })),
		textTest("contains", "holds", "true", bytes.Contains),
		textTest("startswith", "starts with", "true", bytes.HasPrefix),
		textTest("endswith", "ends with", "false", bytes.HasSuffix),
		rewritten("ilike", "Like `like`, but ignores case.", Example{"'Oslo' ILIKE 'os%'", "true"}),
	}
}

// textsFrom is the rule that the arguments from first on, and the result, are strings, unless all are binary.
func textsFrom(first int) resolver {
	return func(s Site) error {
		s.Result = types.String
		asString := s.Name == "concat" && s.Env.ConcatAsString || s.Name == "elt" && s.Env.EltAsString
		if len(s.Args) > first && !asString && !slices.ContainsFunc(s.Args[first:], func(t types.Type) bool { return t.Kind != types.KindBinary }) {
			s.Result = types.Binary
		}
		return rest(first, s.Result)(s)
	}
}

func resolveConcat(s Site) error {
	if slices.ContainsFunc(s.Args, func(t types.Type) bool { return t.Kind == types.KindArray }) {
		return resolveAlike(1)(s)
	}
	return textsFrom(0)(s)
}

func concatKernel(s Site) (Kernel, error) {
	if s.Result.Kind == types.KindArray {
		return picking((*lists).pickAll)(s)
	}
	return givingText(func(c *cell, dst []byte) []byte {
		for _, arg := range c.args {
			dst = append(dst, arg.Bytes(c.row)...)
		}
		return dst
	})(s)
}

func resolveJoin(s Site) error {
	for i, t := range s.Args {
		if i > 0 && t.Kind == types.KindArray && !t.Element().IsNested() {
			s.Args[i] = types.Array(types.String)
		} else if err := s.expect(i, types.String); err != nil {
			return err
		}
	}
	return nil
}

func joinWithSeparator(c *cell, dst []byte) []byte {
	if c.isNull(0) {
		c.setNull()
		return dst
	}
	var separator []byte
	for i := 1; i < len(c.args); i++ {
		parts, span := c.args[i], vector.Span{Start: int32(c.row), Len: 1}
		if parts.Layout == vector.Spans && !c.isNull(i) {
			parts, span = parts.Children[0], c.span(i)
		}
		for at := int(span.Start); at < int(span.Start+span.Len); at++ {
			if !parts.IsNull(at) {
				dst, separator = append(append(dst, separator...), parts.Bytes(at)...), c.text(0)
			}
		}
	}
	return dst
}

func chooseText(c *cell) []byte {
	switch at := int(c.int(0)); {
	case !c.isNull(0) && (at < 1 || at >= len(c.args)):
		c.invalid("INVALID_ARRAY_INDEX", "The index %d is out of bounds: `elt` has %d values.", at, len(c.args)-1)
	case c.isNull(0) || c.isNull(at):
		c.setNull()
	default:
		return c.text(at)
	}
	return nil
}

func locate(part, text []byte, start int64) int32 {
	if start < 1 || len(part) == 0 {
		return int32(vector.Bit(start >= 1))
	}
	skipped := prefixSize(text, start-1, types.String)
	at := bytes.Index(text[skipped:], part)
	if at < 0 {
		return 0
	}
	return int32(utf8.RuneCount(text[:skipped+at])) + 1
}

// locateFrom follows Hive, in which a start of NULL finds nothing.
func locateFrom(c *cell) int32 {
	if len(c.args) > 2 && c.isNull(2) {
		return 0
	}
	if c.isNull(0) || c.isNull(1) {
		c.setNull()
	}
	return locate(c.text(0), c.text(1), c.intOr(2, 1))
}

func findInSet(c *cell) (position int32) {
	for member := range bytes.SplitSeq(c.text(1), []byte(",")) {
		if position++; bytes.Equal(member, c.text(0)) {
			return position
		}
	}
	return 0
}

// substringIndex counts occurrences that overlap, as Spark does.
func substringIndex(c *cell) []byte {
	text, delimiter, count := c.text(0), c.text(1), c.int(2)
	if len(delimiter) == 0 || count == 0 {
		return nil
	}
	if count > 0 {
		at := -1
		for ; count > 0; count-- {
			next := bytes.Index(text[at+1:], delimiter)
			if next < 0 {
				return text
			}
			at += next + 1
		}
		return text[:at]
	}
	end := len(text) + 1
	for ; count < 0; count++ {
		at := bytes.LastIndex(text[:end-1], delimiter)
		if at < 0 {
			return text
		}
		end = at + len(delimiter)
	}
	return text[end:]
}

func splitPart(c *cell) []byte {
	text, delimiter, number := c.text(0), c.text(1), c.int(2)
	switch {
	case number == 0:
		c.reject("INVALID_INDEX_OF_ZERO", "`split_part` counts from 1, or back from -1.")
	case len(delimiter) == 0 && (number == 1 || number == -1):
		return text
	case len(delimiter) > 0:
		if number < 0 {
			number += int64(bytes.Count(text, delimiter)) + 2
		}
		for part := range bytes.SplitSeq(text, delimiter) {
			if number--; number == 0 {
				return part
			}
		}
	}
	return nil
}

func trimming(name, where, result string, trim func([]byte, string) []byte) Scalar {
	return safe(name, "Removes spaces, or the characters given first, from "+where+" of a string.", Example{name + "('x', 'xxaxx')", result},
		takesAtLeast(1, types.String, types.String, types.String), givingPart(func(c *cell) []byte {
			if len(c.args) == 1 {
				return trim(c.text(0), " ")
			}
			return trim(c.text(1), asString(c.text(0)))
		}))
}

// asString lends bytes to a function that keeps nothing of its argument.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func textTest(name, verb, result string, test func(text, part []byte) bool) Scalar {
	return safe(name, "Whether the first string "+verb+" the second.", Example{name + "('abc', 'ab')", result},
		takes(types.Boolean, types.String, types.String), giving(func(c *cell) bool { return test(c.text(0), c.text(1)) }))
}

// orBinary lets a function of a string take a binary value instead, and give one if it gives a string.
func orBinary(resolve func(Site) error) func(Site) error {
	return func(s Site) error {
		binary := len(s.Args) > 0 && s.Args[0].Kind == types.KindBinary
		err := resolve(s)
		if binary {
			if s.Args[0] = types.Binary; s.Result.Kind == types.KindString {
				s.Result = types.Binary
			}
		}
		return err
	}
}

func textLength(text []byte, t types.Type) int {
	if t.Kind == types.KindBinary || isASCII(text) {
		return len(text)
	}
	return utf8.RuneCount(text)
}

// prefixSize returns the bytes that the first n characters take.
func prefixSize(text []byte, n int64, t types.Type) (size int) {
	for ; n > 0 && size < len(text); n-- {
		if text[size] < utf8.RuneSelf || t.Kind == types.KindBinary {
			size++
		} else {
			_, width := utf8.DecodeRune(text[size:])
			size += width
		}
	}
	return size
}

func substring(text []byte, position, length int64, t types.Type) []byte {
	start := max(position-1, 0)
	if position < 0 {
		start = position + int64(textLength(text, t))
	}
	text = text[prefixSize(text, start, t):]
	return text[:prefixSize(text, length+min(start, 0), t)]
}

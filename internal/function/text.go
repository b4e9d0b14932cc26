package function

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func texts() []Scalar {
	return []Scalar{
		{
			Name: "substring", Aliases: []string{"substr"}, Total: true,
			Doc:      "Cuts out characters from a position, which counts from 1, or back from the end if negative.",
			Examples: []Example{{"substring('naïve', 3, 2)", "ïv"}, {"substring('naïve', -2)", "ve"}},
			Resolve:  orBinary(takesAtLeast(2, types.String, types.String, types.Int, types.Int)),
			Kernel: mapText(func(dst []byte, args []*vector.Vector, row int) []byte {
				length := int64(math.MaxInt32)
				if len(args) > 2 {
					length = args[2].Int(row)
				}
				return append(dst, substring(args[0].Bytes(row), args[1].Int(row), length, args[0].Type)...)
			}),
		},
		{
			Name: "length", Aliases: []string{"len", "char_length", "character_length"}, Total: true,
			Doc: "Counts the characters of a string, or the bytes of a binary value.", Examples: []Example{{"length('naïve')", "5"}},
			Resolve: orBinary(takes(types.Int, types.String)),
			Kernel: always(eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
				out.Values[int32]()[row] = int32(textLength(args[0].Bytes(row), args[0].Type))
				return nil
			})),
		},
		{
			Name: "concat", Doc: "Joins strings or binary values. The operator is ||.", Examples: []Example{{"concat('a', 1)", "a1"}},
			Resolve: resolveConcat, Total: true,
			Kernel: mapText(func(dst []byte, args []*vector.Vector, row int) []byte {
				for _, arg := range args {
					dst = append(dst, arg.Bytes(row)...)
				}
				return dst
			}),
		},
		{
			Name: "replace", Doc: "Replaces every occurrence of a string, or removes it.", Examples: []Example{{"replace('a-b', '-', '+')", "a+b"}},
			Resolve: takesAtLeast(2, types.String, types.String, types.String, types.String), Total: true,
			Kernel: mapText(func(dst []byte, args []*vector.Vector, row int) []byte {
				text, search := args[0].Bytes(row), args[1].Bytes(row)
				for before, after, found := bytes.Cut(text, search); found && len(search) > 0; before, after, found = bytes.Cut(text, search) {
					if dst, text = append(dst, before...), after; len(args) > 2 {
						dst = append(dst, args[2].Bytes(row)...)
					}
				}
				return append(dst, text...)
			}),
		},
		changeCase("upper", "ucase", Example{"upper('Straße')", "STRASSE"}, 'a', cases.Upper),
		changeCase("lower", "lcase", Example{"lower('ÅSA')", "åsa"}, 'A', cases.Lower),
		trimming("trim", "both ends", "a", bytes.Trim),
		trimming("ltrim", "the start", "axx", bytes.TrimLeft),
		trimming("rtrim", "the end", "xxa", bytes.TrimRight),
		textTest("contains", "holds", "true", bytes.Contains),
		textTest("startswith", "starts with", "true", bytes.HasPrefix),
		textTest("endswith", "ends with", "false", bytes.HasSuffix),
	}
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
	if t.Kind == types.KindBinary {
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

func resolveConcat(s Site) error {
	s.Result = types.String
	if len(s.Args) > 0 && !slices.ContainsFunc(s.Args, func(t types.Type) bool { return t.Kind != types.KindBinary }) {
		s.Result = types.Binary
	}
	for i, t := range s.Args {
		if t.Kind == types.KindArray {
			return sqlerr.Unsupported("`concat` of arrays")
		}
		if err := s.expect(i, s.Result); err != nil {
			return err
		}
	}
	return nil
}

// changeCase flips the 26 letters from first itself, and leaves the rest of Unicode to a Caser.
func changeCase(name, alias string, example Example, first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) Scalar {
	return Scalar{
		Name: name, Aliases: []string{alias}, Doc: "Changes a string to " + name + " case.", Examples: []Example{example},
		Resolve: takes(types.String, types.String), Total: true,
		Kernel: func(s Site) (Kernel, error) {
			caser := newCaser(language.Und)
			return mapText(func(dst []byte, args []*vector.Vector, row int) []byte {
				for _, c := range args[0].Bytes(row) {
					if c >= utf8.RuneSelf {
						return append(dst[:0], caser.Bytes(args[0].Bytes(row))...)
					}
					dst = append(dst, c^byte(vector.Bit(c-first < 26))<<5)
				}
				return dst
			})(s)
		},
	}
}

func trimming(name, where, result string, trim func([]byte, string) []byte) Scalar {
	return Scalar{
		Name: name, Doc: "Removes spaces, or the characters given first, from " + where + " of a string.",
		Examples: []Example{{name + "('x', 'xxaxx')", result}},
		Resolve:  takesAtLeast(1, types.String, types.String, types.String), Total: true,
		Kernel: mapText(func(dst []byte, args []*vector.Vector, row int) []byte {
			if len(args) == 1 {
				return append(dst, trim(args[0].Bytes(row), " ")...)
			}
			return append(dst, trim(args[1].Bytes(row), string(args[0].Bytes(row)))...)
		}),
	}
}

func textTest(name, verb, result string, test func(text, part []byte) bool) Scalar {
	return Scalar{
		Name: name, Doc: "Whether the first string " + verb + " the second.", Examples: []Example{{name + "('abc', 'ab')", result}},
		Resolve: takes(types.Boolean, types.String, types.String), Total: true,
		Kernel: always(eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			out.Values[bool]()[row] = test(args[0].Bytes(row), args[1].Bytes(row))
			return nil
		})),
	}
}

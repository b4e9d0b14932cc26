package function

import (
	"bytes"
	"strings"
	"unicode/utf8"

	textencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

func charsets() []Scalar {
	return append(
		fallible("validate_utf8", "Gives a string if it is valid UTF-8, and otherwise fails.", Example{"validate_utf8('año')", "año"}, takes(types.String, types.String),
			givingPart(func(c *cell) []byte {
				if !utf8.Valid(c.text(0)) {
					c.reject("INVALID_UTF8_STRING", "The string %q is not valid UTF-8.", c.text(0))
				}
				return c.text(0)
			})).withTry(Example{"try_validate_utf8(X'FF')", "NULL"}),
		safe("is_valid_utf8", "Whether a string is valid UTF-8.", Example{"is_valid_utf8(X'FF')", "false"}, takes(types.Boolean, types.String),
			giving(func(c *cell) bool { return utf8.Valid(c.text(0)) })),
		safe("make_valid_utf8", "Puts U+FFFD in place of whatever is not valid UTF-8.", Example{"make_valid_utf8(X'68FF')", "h\uFFFD"}, takes(types.String, types.String),
			givingPart(func(c *cell) []byte { return repairUTF8(c.text(0)) })),
		fallible("encode", "The bytes of a string in a character set: US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
			Example{"hex(encode('é', 'ISO-8859-1'))", "E9"}, takes(types.Binary, types.String, types.String), inCharset(encodeText)),
		fallible("decode", "The string that bytes spell in a character set. With more arguments, the result after the first search that equals a value, or else a last default.",
			Example{"decode(X'E9', 'ISO-8859-1') || decode(2, 1, 'a', 2, 'b', 'c')", "éb"}, takes(types.String, types.Binary, types.String), inCharset(decodeText)),
		safe("ascii", "The code point of a string's first character, or 0.", Example{"ascii('é')", "233"}, takes(types.Int, types.String), giving(func(c *cell) int32 {
			first, size := utf8.DecodeRune(c.text(0))
			return first * int32(min(size, 1))
		})),
		safe("chr", "The character with a code point, modulo 256.", Example{"chr(233)", "é"}, takes(types.String, types.Long), givingText(func(c *cell, dst []byte) []byte {
			if c.int(0) < 0 {
				return dst
			}
			return utf8.AppendRune(dst, rune(c.int(0)&0xff))
		}), "char"))
}

func repairUTF8(text []byte) []byte {
	if !utf8.Valid(text) {
		text, _ = unicode.UTF8.NewDecoder().Bytes(text) // It replaces what is malformed.
	}
	return text
}

// bareUTF32 writes no byte order mark. Java still reads one.
var bareUTF32 = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)

// findCharset returns nil for UTF-8.
func findCharset(name string, anyOfJava bool) (textencoding.Encoding, error) {
	switch name = strings.ToUpper(name); {
	case name == "UTF-8", name == "UTF8" && anyOfJava:
		return nil, nil
	case name == "UTF-32":
		return bareUTF32, nil
	case anyOfJava, name == "US-ASCII", name == "ISO-8859-1", name == "UTF-16", name == "UTF-16BE", name == "UTF-16LE":
		if charset, _ := ianaindex.IANA.Encoding(name); charset != nil {
			return charset, nil
		}
	}
	return nil, sqlerr.New("INVALID_PARAMETER_VALUE.CHARSET", "The character set %s is not one of US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE and UTF-32.", name)
}

func inCharset(convert func(textencoding.Encoding, []byte) (_ []byte, exact bool)) kernelMaker {
	return perKernel(func(s Site) kernelMaker {
		known := memo[textencoding.Encoding]{compile: func(name string) (textencoding.Encoding, error) { return findCharset(name, s.Env.JavaCharsets) }}
		return givingPart(func(c *cell) []byte {
			charset, err := known.get(c.text(1))
			if !c.passes(err) || len(c.text(0)) == 0 {
				return nil
			}
			converted, exact := convert(charset, c.text(0))
			if !exact && !c.Env.ReplaceBadCoding {
				c.reject("MALFORMED_CHARACTER_CODING", "`%s` met a character that %s does not have, in %q.", c.Name, c.text(1), c.text(0))
			}
			return converted
		})
	})
}

// encodeText writes a question mark for a character that the set lacks.
func encodeText(charset textencoding.Encoding, text []byte) (encoded []byte, exact bool) {
	if text = repairUTF8(text); charset == nil {
		return text, true
	}
	encoder := charset.NewEncoder()
	encoded, err := encoder.Bytes(text)
	if err != nil {
		encoded, _ = encoder.Bytes(bytes.Map(func(r rune) rune {
			if _, err := encoder.String(string(r)); err != nil {
				return '?'
			}
			return r
		}, text))
	}
	return encoded, err == nil
}

// decodeText tells a U+FFFD that stands for malformed bytes by whether it encodes again.
func decodeText(charset textencoding.Encoding, encoded []byte) (text []byte, exact bool) {
	if charset == nil {
		return repairUTF8(encoded), utf8.Valid(encoded)
	}
	if charset == bareUTF32 && (bytes.HasPrefix(encoded, []byte("\x00\x00\xfe\xff")) || bytes.HasPrefix(encoded, []byte("\xff\xfe\x00\x00"))) {
		charset = utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	}
	text, err := charset.NewDecoder().Bytes(encoded)
	if err != nil || !bytes.ContainsRune(text, utf8.RuneError) {
		return text, err == nil
	}
	again, err := charset.NewEncoder().Bytes(text)
	return text, err == nil && bytes.HasSuffix(again, encoded)
}

package function

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/types"
)

func binaryEncodings() []Scalar {
	return append(
		fallible("to_binary", "Reads bytes from text in a format: 'hex' if left out, 'base64' or 'utf-8'.", Example{"to_binary('aGk=', 'base64')", "hi"},
			checked(1, 2, resolveToBinary, rest(0, types.String), gives(types.Binary)), toBinaryKernel).withTry(Example{"try_to_binary('xyz')", "NULL"}),
		safe("hex", "The hexadecimal digits of a BIGINT, or of some bytes.", Example{"hex('hi')", "6869"}, checked(1, 1, func(s Site) error {
			if s.Args[0].IsNumeric() {
				return s.expect(0, types.Long)
			}
			return s.expect(0, types.String)
		}, gives(types.String)), givingText(appendHex)),
		safe("unhex", "The bytes that hexadecimal digits stand for, or NULL.", Example{"unhex('6869')", "hi"}, takes(types.Binary, types.String),
			givingText(func(c *cell, dst []byte) []byte {
				dst, ok := decodeHex(dst, c.text(0))
				if !ok {
					c.setNull()
				}
				return dst
			})),
		safe("base64", "Writes bytes in Base64, in lines of 76 characters.", Example{"base64('hi')", "aGk="}, takes(types.String, types.Binary), givingText(appendBase64)),
		fallible("unbase64", "Reads Base64, and skips characters that are not part of it.", Example{"unbase64('aGk=')", "hi"}, takes(types.Binary, types.String),
			givingText(func(c *cell, dst []byte) []byte {
				dst, ok := decodeBase64(c, dst, false)
				if !ok {
					c.reject("CONVERSION_INVALID_INPUT", "The string %q is not valid Base64.", c.text(0))
				}
				return dst
			})))
}

func appendHex(c *cell, dst []byte) []byte {
	if c.Args[0].Kind == types.KindLong {
		return toUpperASCII(strconv.AppendUint(dst, uint64(c.int(0)), 16))
	}
	for _, b := range c.text(0) {
		dst = append(dst, upperDigits[b>>4], upperDigits[b&15])
	}
	return dst
}

// decodeHex takes an odd number of digits as if a zero came first.
func decodeHex(dst, text []byte) ([]byte, bool) {
	var pair byte
	for i, b := range text {
		digit := digitValue(b)
		if digit >= 16 {
			return dst, false
		}
		if pair = pair<<4 | digit; (len(text)-i)%2 == 1 {
			dst = append(dst, pair)
		}
	}
	return dst, true
}

func appendBase64(c *cell, dst []byte) []byte {
	const bytesPerLine = 57
	if c.Env.UnbrokenBase64 {
		return base64.StdEncoding.AppendEncode(dst, c.text(0))
	}
	for line := range slices.Chunk(c.text(0), bytesPerLine) {
		if len(dst) > 0 {
			dst = append(dst, "\r\n"...)
		}
		dst = base64.StdEncoding.AppendEncode(dst, line)
	}
	return dst
}

// decodeBase64 takes the padding as optional. Strictly, it skips only white space.
func decodeBase64(c *cell, dst []byte, strictly bool) ([]byte, bool) {
	c.scratch = c.scratch[:0]
	isDigit := func(r rune) bool { return r < utf8.RuneSelf && digitValue(byte(r)) < 36 || r == '+' || r == '/' }
	digits, rest, padded := bytes.Cut(c.text(0), []byte("="))
	for _, b := range digits {
		if isDigit(rune(b)) {
			c.scratch = append(c.scratch, b)
		} else if strictly && b != ' ' && b-'\t' > '\r'-'\t' {
			return dst, false
		}
	}
	ok := !padded || len(c.scratch)%4 == 3
	if padded && len(c.scratch)%4 == 2 {
		rest, ok = bytes.CutPrefix(rest, []byte("="))
	}
	dst, err := base64.RawStdEncoding.AppendDecode(dst, c.scratch)
	return dst, ok && err == nil && !bytes.ContainsFunc(rest, isDigit) && (!strictly || len(bytes.TrimSpace(rest)) == 0)
}

func (s Site) binaryFormat() string {
	if len(s.Args) == 1 {
		return "hex"
	}
	format := s.Constant(1)
	if format.IsNull(0) {
		return "hex"
	}
	return strings.ToLower(string(Printer{}.Append(nil, format, 0)))
}

func resolveToBinary(s Site) error {
	if len(s.Args) == 2 && s.Constant(1) == nil {
		return errConstantArgument(s.Name, "fmt")
	}
	if format := s.binaryFormat(); !s.try && !slices.Contains([]string{"hex", "base64", "utf-8", "utf8"}, format) {
		return s.mismatch("INVALID_ARG_VALUE", "the format must be 'hex', 'base64' or 'utf-8', not '%s'", format)
	}
	return nil
}

func toBinaryKernel(s Site) (Kernel, error) {
	format := s.binaryFormat()
	return givingText(func(c *cell, dst []byte) []byte {
		var ok bool
		switch format {
		case "hex":
			dst, ok = decodeHex(dst, c.text(0))
		case "base64":
			dst, ok = decodeBase64(c, dst, true)
		case "utf-8", "utf8":
			dst, ok = append(dst, c.text(0)...), true
		}
		if !ok {
			c.reject("CONVERSION_INVALID_INPUT", "The string %q is not valid %s. try_to_binary gives NULL for such values.", c.text(0), format)
		}
		return dst
	})(s)
}

package function

import (
	"bytes"
	"slices"

	"github.com/gosql/gosql/internal/function/javauri"
	"github.com/gosql/gosql/internal/types"
)

func urlFunctions() []Scalar {
	return slices.Concat(
		fallible("parse_url", "A URL's PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF, or the value of one key in its QUERY.",
			Example{"parse_url('https://example.org/find?q=cats', 'QUERY', 'q')", "cats"},
			takesAtLeast(2, types.String, types.String, types.String, types.String), givingPart(urlPart)).withTry(Example{"try_parse_url('a b', 'HOST')", "NULL"}),
		fallible("url_decode", "Undoes `url_encode`.", Example{"url_decode('a+%C3%A9')", "a é"}, takes(types.String, types.String), givingText(decodeURL)).
			withTry(Example{"try_url_decode('50%')", "NULL"}),
		[]Scalar{safe("url_encode", "Writes a string as an HTML form does in a URL.", Example{"url_encode('a é')", "a+%C3%A9"}, takes(types.String, types.String), givingText(encodeURL))})
}

func urlPart(c *cell) []byte {
	uri, ok := javauri.Parse(c.text(0))
	if !ok {
		c.invalid("INVALID_URL", "The URL %q is invalid. try_parse_url gives NULL for such values.", c.text(0))
		return nil
	}
	var part []byte
	switch name := c.text(1); {
	case len(c.args) == 2:
		part = uri.Part(asString(name))
	case string(name) == "QUERY":
		part = queryValue(uri.Query, c.text(2))
	}
	if part == nil {
		c.setNull()
	}
	return part
}

func queryValue(query, key []byte) []byte {
	for pair := range bytes.SplitSeq(query, []byte("&")) {
		if rest, found := bytes.CutPrefix(pair, key); found && len(rest) > 0 && rest[0] == '=' {
			return rest[1:]
		}
	}
	return nil
}

func encodeURL(c *cell, dst []byte) []byte {
	for _, b := range repairUTF8(c.text(0)) {
		switch {
		case b == ' ':
			dst = append(dst, '+')
		case digitValue(b) < 36 || b == '.' || b == '-' || b == '*' || b == '_':
			dst = append(dst, b)
		default:
			dst = append(dst, '%', upperDigits[b>>4], upperDigits[b&15])
		}
	}
	return dst
}

func decodeURL(c *cell, dst []byte) []byte {
	for text := c.text(0); len(text) > 0; text = text[1:] {
		switch b := text[0]; {
		case b == '+':
			dst = append(dst, ' ')
		case b != '%':
			dst = append(dst, b)
		case len(text) > 2 && digitValue(text[1]) < 16 && digitValue(text[2]) < 16:
			dst, text = append(dst, digitValue(text[1])<<4|digitValue(text[2])), text[2:]
		default:
			c.reject("CANNOT_DECODE_URL", "In %q, a percent sign is not followed by two hexadecimal digits.", c.text(0))
			return dst
		}
	}
	return repairUTF8(dst)
}

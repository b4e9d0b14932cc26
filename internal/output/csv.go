package output

import (
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// csv prints a header and then rows, quoted as in RFC 4180. NULL is an
// empty field and the empty string is "". Nested values are JSON.
type csv struct {
	bare
	schema  types.Schema
	printer function.Printer
	nested  *jsonValues
	field   []byte
}

func newCSV(result Result) encoder {
	return &csv{
		schema: result.Schema, printer: function.Printer{Style: function.ShowStyle, Zone: result.Zone},
		nested: newJSONValues(result.Zone),
	}
}

func (c *csv) begin(dst []byte) []byte {
	for i, field := range c.schema {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendField(dst, []byte(field.Name))
	}
	return append(dst, '\n')
}

func (c *csv) row(dst []byte, columns []*vector.Vector, row int) []byte {
	for i, column := range columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		switch v, at := column.At(row); {
		case v.IsNull(at):
		case v.Type.Kind == types.KindString:
			dst = appendField(dst, v.Bytes(at))
		case v.Type.IsNested():
			c.field = c.nested.append(c.field[:0], v, at)
			dst = appendField(dst, c.field)
		default: // No other text has a comma, a quote or a line break.
			dst = c.printer.Append(dst, v, at)
		}
	}
	return append(dst, '\n')
}

var needsQuotes = [256]bool{',': true, '"': true, '\n': true, '\r': true}

func appendField(dst, text []byte) []byte {
	quoted := len(text) == 0
	for _, c := range text {
		quoted = quoted || needsQuotes[c]
	}
	if !quoted {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, c := range text {
		if dst = append(dst, c); c == '"' {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

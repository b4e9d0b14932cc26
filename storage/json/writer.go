package json

import (
	"encoding/base64"
	"encoding/json/jsontext"
	"io"
	"math"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

type encoding struct {
	schema  types.Schema
	options options
	output  textfile.Output
}

func encode(schema types.Schema, given *format.Options) (format.Encoding, error) {
	e := &encoding{schema: schema, options: readOptions(given), output: textfile.OutputOf(given)}
	_, err := e.options.style.Codec(datetime.Formatting)
	given.Fail(err)
	given.Fail(checkSchema(schema, datetime.Formatting))
	given.Only("encoding", "UTF-8")
	given.Ignore("mode", "columnNameOfCorruptRecord")
	return e, given.Err()
}

func (e *encoding) Suffix() string { return e.output.Suffix(".json") }

// label is a field's key, quoted and with its colon, and those of the fields within it.
type label struct {
	key    []byte
	within []label
}

func labelsOf(fields []types.Field) []label {
	labels := make([]label, len(fields))
	for i, field := range fields {
		labels[i] = label{append(appendQuoted(nil, []byte(field.Name)), ':'), labelsOf(field.Type.Fields)}
	}
	return labels
}

type writer struct {
	omitNulls bool
	codec     *cell.Codec
	scratch   []byte
	special   func(dst []byte, v *vector.Vector, row int) []byte // how to_json writes decimals and opaque types
}

func (e *encoding) NewWriter(file io.Writer) (format.Writer, error) {
	codec, err := e.options.style.Codec(datetime.Formatting)
	if err != nil {
		return nil, err
	}
	w := &writer{omitNulls: e.options.omitNulls, codec: codec}
	layout := textfile.Layout{Open: "{", Separator: ",", Close: "}", Err: func() error { return codec.Err }}
	for _, label := range labelsOf(e.schema) {
		layout.Cells = append(layout.Cells, func(dst []byte, v *vector.Vector, row int) []byte {
			if w.omitNulls && isNull(v, row) {
				return dst
			}
			return append(w.appendValue(append(dst, label.key...), label.within, v, row), ',')
		})
	}
	return e.output.NewWriter(file, layout)
}

func isNull(v *vector.Vector, row int) bool {
	return v.Valid != nil && !v.Valid.Has(row) || v.Type.Kind == types.KindNull
}

func (w *writer) appendObject(dst []byte, labels []label, fields []*vector.Vector, row int) []byte {
	before := byte('{')
	for i, field := range fields {
		if !w.omitNulls || !isNull(field, row) {
			dst, before = w.appendValue(append(append(dst, before), labels[i].key...), labels[i].within, field, row), ','
		}
	}
	if before == '{' {
		dst = append(dst, before)
	}
	return append(dst, '}')
}

func (w *writer) appendValue(dst []byte, labels []label, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case isNull(v, row):
		return append(dst, "null"...)
	case w.special != nil && (kind == types.KindDecimal || v.Type.Opaque != types.Plain):
		return w.special(dst, v, row)
	case kind < types.KindFloat, kind <= types.KindDouble && math.Abs(v.Float(row)) <= math.MaxFloat64:
		return w.codec.Append(dst, v, row)
	case kind == types.KindString:
		return appendQuoted(dst, v.Bytes(row))
	case kind == types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), v.Bytes(row)), '"')
	case kind == types.KindStruct:
		return w.appendObject(dst, labels, v.Children, row)
	case kind == types.KindArray, kind == types.KindMap:
		return w.appendList(dst, labels, v, row)
	}
	return w.appendAsString(dst, v, row)
}

func (w *writer) appendAsString(dst []byte, v *vector.Vector, row int) []byte {
	w.scratch = w.codec.AppendStyled(w.scratch[:0], v, row)
	return appendQuoted(dst, w.scratch)
}

func (w *writer) appendList(dst []byte, labels []label, v *vector.Vector, row int) []byte {
	span, opener, elements := v.Values[vector.Span]()[row], byte('['), v.Children[0]
	if v.Type.Kind == types.KindMap {
		opener = '{'
	}
	dst = append(dst, opener)
	for i := int(span.Start); i < int(span.Start+span.Len); i++ {
		if i > int(span.Start) {
			dst = append(dst, ',')
		}
		if opener == '[' {
			dst = w.appendValue(dst, labels[0].within, elements, i)
		} else {
			dst = w.appendValue(append(w.appendAsString(dst, elements.Children[0], i), ':'), labels[1].within, elements.Children[1], i)
		}
	}
	return append(dst, closer(opener))
}

func appendQuoted(dst, text []byte) []byte {
	if textfile.MayHold(text, '"', '\\', true) {
		at := len(dst)
		dst, _ = jsontext.AppendQuote(dst, text) // It only reports having replaced bytes that are no UTF-8.
		for ; at < len(dst); at++ {              // Spark writes \u001F, with a capital.
			if dst[at] == '\\' {
				if at++; dst[at] == 'u' && dst[at+4] >= 'a' {
					dst[at+4] -= 'a' - 'A'
				}
			}
		}
		return dst
	}
	return append(append(append(dst, '"'), text...), '"')
}

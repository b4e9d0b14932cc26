package csv

import (
	"io"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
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
	e := &encoding{schema: schema, options: readOptions(given, true), output: textfile.OutputOf(given)}
	_, err := e.options.style.Codec(datetime.Formatting)
	given.Fail(err)
	given.Fail(checkSchema(schema))
	given.Only("skipRows", "0")
	given.Only("encoding", "UTF-8")
	given.Only("charset", "UTF-8")
	given.Only("locale", "en", "en-US")
	given.Ignore("mode", "columnNameOfCorruptRecord")
	return e, given.Err()
}

func (e *encoding) Suffix() string { return e.output.Suffix(".csv") }

type writer struct {
	*encoding
	codec   *cell.Codec
	special [256]bool // bytes that need quotes
	// bare says that a number or a date in the default style needs no quotes.
	bare    bool
	scratch []byte
	err     error
}

func (e *encoding) NewWriter(file io.Writer) (_ format.Writer, err error) {
	o := &e.options
	w := &writer{encoding: e, bare: !o.quoteAll && o.comment == 0 && o.style == cell.Style{TimeZone: o.style.TimeZone}}
	if w.codec, err = o.style.Codec(datetime.Formatting); err != nil {
		return nil, err
	}
	for _, c := range []byte{'\r', '\n', o.separator[0], o.quote} {
		w.special[c] = c != 0
		w.bare = w.bare && !(c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '-' || c == '+' || c == ':')
	}
	var head []byte
	if o.header {
		for i, column := range e.schema {
			head = w.endCell(w.appendText(head, []byte(column.Name), i), i)
		}
	}
	return e.output.NewWriter(file, head, w.appendRows)
}

func (w *writer) endCell(dst []byte, column int) []byte {
	switch {
	case column == len(w.schema)-1:
		return append(dst, w.output.LineEnd...)
	case len(w.options.separator) == 1:
		return append(dst, w.options.separator[0])
	}
	return append(dst, w.options.separator...)
}

func (w *writer) appendRows(dst []byte, rows *vector.Batch) ([]byte, error) {
	for row := range rows.Len {
		for i, v := range rows.Columns {
			switch null := v.Valid != nil && !v.Valid.Has(row); {
			case null && len(rows.Columns) == 1 && w.options.null == "": // A blank line would be no row.
				dst = w.appendQuoted(dst, nil)
			case null:
				dst = append(dst, w.options.null...)
			case v.Layout == vector.Views:
				dst = w.appendText(dst, v.Bytes(row), i)
			case w.bare && v.Type.Kind <= types.KindTimestampNTZ:
				dst = w.codec.AppendStyled(dst, v, row)
			default:
				w.scratch = w.codec.AppendStyled(w.scratch[:0], v, row)
				dst = w.appendText(dst, w.scratch, i)
			}
			dst = w.endCell(dst, i)
		}
	}
	if w.err != nil {
		return nil, w.err
	}
	return dst, w.codec.Err
}

func (w *writer) appendText(dst, text []byte, column int) []byte {
	o := &w.options
	if o.trimLeft {
		text = cell.TrimLeft(text)
	}
	if o.trimRight {
		text = cell.TrimRight(text)
	}
	if len(text) == 0 && o.empty != "" {
		return append(dst, o.empty...)
	}
	if o.quoteAll || len(text) == 0 || column == 0 && (text[0] == o.comment || text[0] == '#' || text[0] <= ' ' || text[0] == 0xef) {
		return w.appendQuoted(dst, text)
	}
	for _, c := range text {
		if w.special[c] {
			return w.appendQuoted(dst, text)
		}
	}
	return append(dst, text...)
}

func (w *writer) appendQuoted(dst, text []byte) []byte {
	quote, escape := w.options.quote, w.options.escape
	if quote == 0 {
		for i, c := range text {
			if separator := w.options.separator; isBreak(c) || string(text[i:min(i+len(separator), len(text))]) == separator {
				w.err = sqlerr.New("INVALID_OPTIONS", "The value %q needs quotes, but the option quote is empty.", textfile.Excerpt(text))
			}
		}
		return append(dst, text...)
	}
	if escape == 0 {
		escape = quote
	}
	dst = append(dst, quote)
	done := 0
	for i, c := range text {
		if c == quote || c == escape {
			dst, done = append(append(dst, text[done:i]...), escape), i
		}
	}
	return append(append(dst, text[done:]...), quote)
}

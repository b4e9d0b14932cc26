package csv

import (
	"cmp"
	"io"
	"slices"
	"strings"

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

func (e *encoding) newCellWriter() (w *writer, err error) {
	o := &e.options
	w = &writer{encoding: e, bare: !o.quoteAll && o.comment == 0 && o.style == cell.Style{TimeZone: o.style.TimeZone}}
	if w.codec, err = o.style.Codec(datetime.Formatting); err != nil {
		return nil, err
	}
	for _, c := range []byte{'\r', '\n', o.separator[0], o.quote} {
		w.special[c] = c != 0
		w.bare = w.bare && c-'0' > 9 && c|0x20-'a' > 'z'-'a' && !strings.ContainsRune(".-+:", rune(c))
	}
	return w, nil
}

func (e *encoding) NewWriter(file io.Writer) (format.Writer, error) {
	o := &e.options
	w, err := e.newCellWriter()
	if err != nil {
		return nil, err
	}
	layout := textfile.Layout{Separator: o.separator, Err: func() error { return cmp.Or(w.err, w.codec.Err) }}
	for i, column := range e.schema {
		if layout.Cells = append(layout.Cells, w.cellsOf(i)); o.header {
			layout.Head = w.endCell(w.appendText(layout.Head, []byte(column.Name), i))
		}
	}
	if layout.Head != nil {
		layout.Head = append(layout.Head[:len(layout.Head)-len(o.separator)], e.output.LineEnd...)
	}
	return e.output.NewWriter(file, layout)
}

func (w *writer) endCell(dst []byte) []byte {
	if len(w.options.separator) == 1 {
		return append(dst, w.options.separator[0])
	}
	return append(dst, w.options.separator...)
}

func (w *writer) cellsOf(column int) textfile.AppendCell {
	t, null := w.schema[column].Type, []byte(w.options.null)
	if len(w.schema) == 1 && len(null) == 0 { // A blank line would be no row.
		null = w.appendQuoted(nil, nil)
	}
	isText, isBare := vector.LayoutOf(t) == vector.Views, w.bare && !t.IsInterval()
	return func(dst []byte, v *vector.Vector, row int) []byte {
		switch {
		case !v.Valid.Allows(int32(row)):
			dst = append(dst, null...)
		case isText:
			dst = w.appendText(dst, v.Bytes(row), column)
		case isBare:
			dst = w.codec.AppendStyled(dst, v, row)
		default:
			w.scratch = w.codec.AppendStyled(w.scratch[:0], v, row)
			dst = w.appendText(dst, w.scratch, column)
		}
		return w.endCell(dst)
	}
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
	if textfile.MayHold(text, o.separator[0], o.quote, false) && slices.ContainsFunc(text, func(c byte) bool { return w.special[c] }) {
		return w.appendQuoted(dst, text)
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

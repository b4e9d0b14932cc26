package csv

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// Decoder reads one record at a time, as from_csv and schema_of_csv do. It belongs to one goroutine.
type Decoder struct {
	parser
	policy textfile.Policy
	reader textfile.Reader
}

// NewDecoder returns a decoder for records of a schema, given a user's options.
func NewDecoder(schema types.Schema, given *format.Options) (*Decoder, error) {
	o := readOptions(given, false)
	d := &Decoder{policy: textfile.PolicyOf(given, schema)}
	d.options, d.corrupt = &o, d.policy.CorruptColumn(schema)
	given.Fail(d.policy.CheckForFunction())
	var err error
	d.codec, err = o.style.Codec(datetime.Parsing)
	return d, cmp.Or(err, checkSchema(schema), given.Err())
}

// cut returns the cells of a text.
func (d *Decoder) cut(text []byte) []field {
	const slack = 128
	d.reader.Lines, d.reader.Ended = append(append(slices.Grow(d.reader.Lines[:0], len(text)+1+slack), text...), '\n'), true
	for i, c := range text { // Within a string, a line break is only text.
		if isBreak(c) {
			d.reader.Lines[i] = 0xff
		}
	}
	d.reset(&d.reader)
	d.record(0)
	copy(d.lines, text)
	return d.fields
}

// Decode sets a row of a vector of structs. A cell that is missing or does not fit is NULL.
func (d *Decoder) Decode(out *vector.Vector, row int, text []byte) error {
	cells := d.cut(text)
	ok := len(cells) == len(out.Children)-vector.Bit(d.corrupt >= 0)
	for i, column := range out.Children {
		var value []byte
		present := i != d.corrupt && len(cells) > 0
		if present {
			value, present = d.text(cells[0])
			cells = cells[1:]
		}
		if !present || len(value) == 0 && column.Layout != vector.Views {
			column.SetNull(row)
		} else if !d.parse(column, row, value) && !d.parseUnusual(column, row, value) {
			column.SetNull(row)
			ok = false
		}
	}
	if ok {
		return nil
	}
	return d.policy.BadValue(out, row, text, "CSV")
}

// Infer returns the type of a record.
func (d *Decoder) Infer(text []byte) (types.Type, error) {
	d.width = len(d.cut(text))
	seen, fields := make([]types.Type, d.width), make([]types.Field, d.width)
	d.inferWindow(seen, 1)
	for i, t := range seen {
		if fields[i] = (types.Field{Name: "_c" + strconv.Itoa(i), Type: t}); t.Kind == types.KindNull {
			fields[i].Type = types.String
		}
	}
	return types.Struct(fields...), nil
}

// Encoder writes one struct at a time, as to_csv does. It belongs to one goroutine.
type Encoder struct{ writer *writer }

// NewEncoder returns an encoder, given a user's options.
func NewEncoder(given *format.Options) (*Encoder, error) {
	e := &encoding{options: readOptions(given, true)}
	e.options.style = e.options.style.InMilliseconds()
	given.Ignore("mode")
	w, err := e.newCellWriter()
	return &Encoder{w}, cmp.Or(err, given.Err())
}

// Append writes a row of a flat vector of structs whose fields are not nested.
func (e *Encoder) Append(dst []byte, v *vector.Vector, row int) ([]byte, error) {
	w := e.writer
	for i, column := range v.Children {
		if i > 0 {
			dst = append(dst, w.options.separator...)
		}
		if column.IsNull(row) {
			dst = append(dst, w.options.null...)
		} else {
			w.scratch = w.codec.AppendStyled(w.scratch[:0], column, row)
			dst = w.appendText(dst, w.scratch, i)
		}
	}
	return dst, cmp.Or(w.err, w.codec.Err)
}

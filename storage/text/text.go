// Package text reads and writes files as one STRING column, with a row for each line.
package text

import (
	"context"
	"io"
	"math/bits"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// Format is plain text.
var Format = format.Format{Name: "text", Open: open, Encode: encode}

type table struct {
	*textfile.Table
	whole bool
}

func checkSchema(schema types.Schema) error {
	if len(schema) != 1 {
		return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "The format text holds one column, not %d.", len(schema))
	}
	if schema[0].Type.Kind != types.KindString {
		return format.ErrType("text", schema[0])
	}
	return nil
}

func open(ctx context.Context, source format.Source) (_ format.FileTable, err error) {
	if source.Schema == nil {
		source.Schema = types.Schema{{Name: "value", Type: types.String}}
	}
	t := &table{whole: source.Options.Bool("wholetext", false)}
	charset := textfile.Charset(source.Options)
	textfile.OutputOf(source.Options)
	source.Options.Fail(checkSchema(source.Schema))
	if err := source.Options.Err(); err != nil {
		return nil, err
	}
	t.Table, err = textfile.NewTable(ctx, "text", source, charset, t.whole)
	return t, err
}

func (t *table) Open(ctx context.Context) format.Scanner {
	return t.NewScanner(ctx, textfile.Policy{}, &parser{whole: t.whole})
}

type parser struct {
	whole   bool
	mask    []uint64
	strings textfile.Strings
}

// Begin lets bytes that are not UTF-8 pass, as Spark does: logs are full of them.
func (*parser) Begin(w *textfile.Window, _ textfile.Split) error {
	w.Checked = false
	return nil
}

func (p *parser) Find(w *textfile.Window) (start int) {
	lines := w.Lines
	if p.whole {
		if !w.Ended {
			return 0
		}
		w.Records = append(w.Records, textfile.Span{End: uint32(len(lines) - vector.Bit(w.Completed))})
		return len(lines)
	}
	p.mask = textfile.Mask(p.mask, lines, '\n', '\n', '\n')
	for i, word := range p.mask {
		for ; word != 0; word &= word - 1 {
			at := 64*i + bits.TrailingZeros64(word)
			if at >= len(lines) || len(w.Records) == vector.BatchRows {
				return start
			}
			if at < start {
				continue
			}
			w.Records = append(w.Records, textfile.Span{Start: uint32(start), End: uint32(at)})
			if start = at + 1; lines[at] == '\r' && start < len(lines) && lines[start] == '\n' {
				start++
			}
		}
	}
	return start
}

func (p *parser) Convert(w *textfile.Window, out *vector.Vector, _ int, rows []int32) {
	p.strings.Begin(w, out)
	for i, row := range rows {
		p.strings.Set(i, w.Records[row].Start, w.Records[row].End)
	}
	p.strings.End(out)
}

type encoding struct{ output textfile.Output }

func encode(schema types.Schema, options *format.Options) (format.Encoding, error) {
	options.Only("encoding", "UTF-8")
	options.Ignore("wholetext")
	options.Fail(checkSchema(schema))
	return encoding{textfile.OutputOf(options)}, options.Err()
}

func (e encoding) Suffix() string { return e.output.Suffix(".txt") }

func (e encoding) NewWriter(file io.Writer) (format.Writer, error) {
	return e.output.NewWriter(file, textfile.Layout{Cells: []textfile.AppendCell{func(dst []byte, lines *vector.Vector, row int) []byte {
		if lines.IsNull(row) {
			return dst
		}
		return append(dst, lines.Bytes(row)...)
	}}})
}

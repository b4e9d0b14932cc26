package csv

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// parser keeps the same number of cells, one a column, for each record of a window.
type parser struct {
	tokenizer
	table   *table
	codec   *cell.Codec
	corrupt int // the column that has no cell, or -1
	width   int
	wanted  int // cells in a good record of the current file
	least   int // of them, the others being spare
	// inferring spares records of another width than the schema's, as in Spark.
	inferring bool
	inferred  vector.Vector
	strings   []textfile.Strings
	number    []byte
	spans     []textfile.Span
	left      []int32
}

func (t *table) newParser() *parser {
	p := &parser{options: &t.options, table: t, corrupt: t.policy.CorruptColumn(t.Columns), strings: make([]textfile.Strings, len(t.Columns))}
	p.width = len(t.Columns) - vector.Bit(p.corrupt >= 0)
	p.codec, _ = t.options.style.Codec(datetime.Parsing) // open has checked it.
	return p
}

func (p *parser) Begin(w *textfile.Window, split textfile.Split) error {
	head := p.table.heads[split.File]
	if p.wanted = p.width; w.Mode == textfile.Strict {
		p.wanted, p.least = head.width, head.filled
	}
	if split.Start > 0 {
		return nil
	}
	return w.Skip(head.length)
}

func (p *parser) Find(w *textfile.Window) (start int) {
	p.reset(&w.Reader)
	for start = p.skipBlank(0); start < len(p.lines) && len(w.Records) < vector.BatchRows; start = p.skipBlank(start) {
		first := len(p.fields)
		end := p.record(start)
		if end < 0 {
			break
		}
		w.Records = append(w.Records, textfile.Span{Start: uint32(start), End: uint32(end)})
		if count := len(p.fields) - first; count != p.wanted || count != p.width || p.fault != "" {
			p.fit(w, first)
		}
		start = end + 1
	}
	return start
}

// fit judges the last record, and gives it a cell for each column.
func (p *parser) fit(w *textfile.Window, first int) {
	row, cells := len(w.Records)-1, p.fields[first:]
	isFilled := func(f field) bool { return f.end&endBits > f.start }
	switch {
	case p.fault != "" && w.Fails():
		w.Fail(row, "%s", p.fault)
	case len(cells) == p.wanted, p.inferring && !w.Fails():
	case w.Mode != textfile.Strict:
		w.Fail(row, "the record has %d cells, but the schema has %d columns", len(cells), p.wanted)
	case len(cells) < p.least, len(cells) > p.wanted && slices.ContainsFunc(cells[p.wanted:], isFilled):
		w.Fail(row, "the record has %d cells, but the file's first has %d", len(cells), p.wanted)
	}
	p.fields = append(p.fields[:first+min(len(cells), p.width)], make([]field, max(0, p.width-len(cells)))...)
}

func (p *parser) Convert(w *textfile.Window, out *vector.Vector, column int, rows []int32) {
	if len(rows) == 0 {
		return
	}
	fields := p.fields[column-vector.Bit(0 <= p.corrupt && p.corrupt < column):]
	if out.Layout == vector.Views {
		strings, verbatim := &p.strings[column], !p.trimLeft && !p.trimRight
		strings.Begin(w, out)
		for i, row := range rows {
			f := fields[int(row)*p.width]
			if end := f.end &^ isQuoted; verbatim && end < isEscaped && end > f.start && int(end-f.start) != len(p.null) {
				strings.Set(i, f.start, end)
			} else if text, ok := p.text(f); ok {
				strings.Copy(i, text)
			} else {
				out.SetNull(i)
			}
		}
		strings.End(out)
		return
	}
	for _, i := range p.parsePlain(out, fields, rows) {
		i, row := int(i), int(rows[i])
		if text, ok := p.text(fields[row*p.width]); !ok || len(text) == 0 {
			out.SetNull(i)
		} else if !p.parse(out, i, text) && !p.parseUnusual(out, i, text) {
			out.SetNull(i)
			p.refuse(w, row, p.table.Columns[column], text)
		}
	}
}

// parsePlain sets most values of a column, whose cell in the first record fields begins with, and returns the places in rows of the others.
func (p *parser) parsePlain(out *vector.Vector, fields []field, rows []int32) []int32 {
	if p.decimalComma && out.Type.Kind == types.KindDecimal {
		return vector.AllRows(len(rows))
	}
	spans, width := memory.Resize(p.spans, len(rows)), p.width
	for i, row := range rows {
		f := fields[int(row)*width]
		spans[i] = textfile.Span{Start: f.start, End: f.end & endBits}
	}
	if p.null != "" {
		for i, span := range spans {
			if string(p.lines[span.Start:span.End]) == p.null {
				spans[i].End = span.Start
			}
		}
	}
	p.spans, p.left = spans, p.codec.ParsePlain(out, p.lines, spans, p.left[:0])
	return p.left
}

func (p *parser) parse(out *vector.Vector, i int, text []byte) bool {
	return (!p.decimalComma || out.Type.Kind != types.KindDecimal) && p.codec.Parse(out, i, text)
}

// parseUnusual reads the options' words for special floats, and decimals with separators.
func (p *parser) parseUnusual(out *vector.Vector, i int, text []byte) bool {
	value, ok := p.specialFloat(text)
	if !ok && out.Type.IsFloating() { // Python and DuckDB write nan and inf.
		value, _ = strconv.ParseFloat(string(text), 64)
		ok = math.IsNaN(value) || math.IsInf(value, 0)
	}
	if ok && out.Type.Kind == types.KindDouble {
		out.Values[float64]()[i] = value
		return true
	} else if ok && out.Type.Kind == types.KindFloat {
		out.Values[float32]()[i] = float32(value)
		return true
	}
	if out.Type.Kind != types.KindDecimal || !p.hasLocale && !isGrouped(text) {
		return false
	}
	grouping, point := byte(','), byte('.')
	if p.decimalComma {
		grouping, point = point, grouping
	}
	p.number = slices.DeleteFunc(append(p.number[:0], text...), func(c byte) bool { return c == grouping })
	if at := bytes.IndexByte(p.number, point); at >= 0 {
		p.number[at] = '.'
	}
	return p.codec.Parse(out, i, p.number)
}

func (o *options) specialFloat(text []byte) (float64, bool) {
	switch string(text) {
	case o.nan:
		return math.NaN(), true
	case o.inf:
		return math.Inf(1), true
	case o.negativeInf:
		return math.Inf(-1), true
	}
	return 0, false
}

// isGrouped reports whether a number's last comma has three digits after it, and no point before it.
func isGrouped(text []byte) bool {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	comma := bytes.LastIndexByte(whole, ',')
	return comma > 0 && comma == len(whole)-4 && !bytes.Contains(fraction, []byte(","))
}

func (p *parser) refuse(w *textfile.Window, row int, column types.Field, text []byte) {
	var hint string
	switch kind := column.Type.Kind; {
	case kind == types.KindDecimal && bytes.Contains(text, []byte(",")) && !p.hasLocale:
		hint = ". For a decimal comma, set the option locale, as in 'de-DE'"
	case kind == types.KindDate:
		hint = ". The option dateFormat gives another pattern"
	case kind == types.KindTimestamp:
		hint = ". The option timestampFormat gives another pattern"
	case len(cell.Trim(text)) < len(text):
		hint = ". The options ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace drop spaces"
	}
	w.Fail(row, "the column `%s` has the value %q, which is no %s%s", column.Name, textfile.Excerpt(text), column.Type.SQL(), hint)
}

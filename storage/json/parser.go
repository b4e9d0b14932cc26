package json

import (
	"bytes"
	"encoding/base64"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// parser notes where each column's value lies in each record, and converts them when asked.
type parser struct {
	records
	columns types.Schema
	root    *shape
	values  []textfile.Span // by record and column; empty where it is missing
	codec   *cell.Codec
	strings []textfile.Strings
	scratch []byte
	spans   []textfile.Span
	left    []int32
	wrong   []byte // the first part of the current value that does not fit its type
}

// shape has the keys of a type's structs.
type shape struct {
	members
	children []*shape
}

func shapeOf(fields []types.Field) *shape {
	s := &shape{}
	for _, field := range fields {
		s.add(field.Name)
		s.children = append(s.children, shapeOf(field.Type.Fields))
	}
	return s
}

func (t *table) newParser() *parser {
	p := &parser{multiLine: t.options.multiLine, columns: t.Columns, root: shapeOf(t.Columns), strings: make([]textfile.Strings, len(t.Columns))}
	p.codec, _ = t.options.style.Codec(datetime.Parsing) // open has checked it.
	p.object = p.readObject
	p.undo = func(keep int) {
		p.values = append(p.values[:min(len(p.values), keep*len(p.columns))], make([]textfile.Span, max(0, keep*len(p.columns)-len(p.values)))...)
	}
	return p
}

func (p *parser) readObject(at int) int {
	first := len(p.values)
	p.values = append(p.values, make([]textfile.Span, len(p.columns))...)
	end, _ := p.root.locate(&p.syntax, at, p.values[first:])
	return end
}

func (p *parser) Convert(w *textfile.Window, out *vector.Vector, column int, rows []int32) {
	if out.Type.Kind == types.KindString {
		p.convertStrings(w, out, column, rows)
		return
	}
	nested := out.Type.IsNested()
	if nested {
		out.Blank()
	}
	for _, i := range p.parsePlain(out, column, rows) {
		i, row := int(i), rows[i]
		value := p.values[int(row)*len(p.columns)+column]
		value.End &^= isUnusual
		switch p.wrong = nil; {
		case value.End == 0:
			setNull(out, i)
		case nested:
			p.store(out, i, p.root.children[column], int(value.Start))
		default:
			p.storeScalar(out, i, p.lines[value.Start:value.End])
		}
		if p.wrong != nil {
			w.Fail(int(row), "the column `%s`, which is %s, cannot take %s", p.columns[column].Name, out.Type.SQL(), textfile.Excerpt(p.wrong))
		}
	}
}

// parsePlain sets most values of a column, and returns the places in rows of the others.
func (p *parser) parsePlain(out *vector.Vector, column int, rows []int32) []int32 {
	spans, width := memory.Resize(p.spans, len(rows)), len(p.columns)
	for i, row := range rows {
		spans[i] = p.values[int(row)*width+column]
		spans[i].End &^= isUnusual
	}
	if out.Type.IsDatetime() { // No other value is a date without its ends.
		for i, span := range spans {
			if span.End-span.Start > 2 {
				spans[i] = textfile.Span{Start: span.Start + 1, End: span.End - 1}
			}
		}
	}
	p.spans, p.left = spans, p.codec.ParsePlain(out, p.lines, spans, p.left[:0])
	return p.left
}

func (p *parser) convertStrings(w *textfile.Window, out *vector.Vector, column int, rows []int32) {
	strings := &p.strings[column]
	strings.Begin(w, out)
	for i, row := range rows {
		value := p.values[int(row)*len(p.columns)+column]
		switch text := p.lines[value.Start : value.End&^isUnusual]; {
		case len(text) == 0 || text[0] == 'n':
			out.SetNull(i)
		case value.End < isUnusual && text[0] == '"':
			strings.Set(i, value.Start+1, value.End-1)
		default:
			strings.Copy(i, p.asString(text))
		}
	}
	strings.End(out)
}

// asString gives a string's content, and any other value as it is written.
func (p *parser) asString(text []byte) []byte {
	if isQuote(text[0]) {
		return p.unquote(text)
	}
	return text
}

// setNull also makes a struct's fields NULL.
func setNull(v *vector.Vector, row int) {
	if v.SetNull(row); v.Layout == vector.Structs {
		for _, child := range v.Children {
			setNull(child, row)
		}
	}
}

// grow adds a row to a vector and its fields.
func grow(v *vector.Vector) (row int) {
	row = v.Grow(1)
	if clear(v.Data[row*v.Layout.Width():]); v.Layout == vector.Structs {
		for _, child := range v.Children {
			grow(child)
		}
	}
	return row
}

// store sets a row from the valid value at a place, and returns its end.
func (p *parser) store(v *vector.Vector, row int, s *shape, at int) int {
	if v.Valid != nil { // A key may come twice.
		v.Valid.Set(row)
	}
	switch kind, c := v.Type.Kind, p.lines[at]; {
	case kind == types.KindStruct && c == '{':
		return p.storeStruct(v, row, s, at)
	case kind == types.KindArray && c == '[', kind == types.KindMap && c == '{':
		return p.storeList(v, row, s, at)
	}
	end := p.value(at, 0)
	p.storeScalar(v, row, p.lines[at:end])
	return end
}

func (p *parser) storeStruct(v *vector.Vector, row int, s *shape, at int) int {
	seen := make([]bool, len(v.Children))
	at, more := p.first(at)
	for more {
		if field, _, start := s.read(&p.syntax, at); field >= 0 {
			at, seen[field] = p.store(v.Children[field], row, s.children[field], start), true
		} else {
			at = p.value(start, 0)
		}
		at, more = p.next(at, '{')
	}
	for field, child := range v.Children {
		if !seen[field] {
			setNull(child, row)
		}
	}
	return at
}

func (p *parser) storeList(v *vector.Vector, row int, s *shape, at int) int {
	elements, opener := v.Children[0], p.lines[at]
	start := elements.Len
	at, more := p.first(at)
	for more {
		if element := grow(elements); opener == '[' {
			at = p.store(elements, element, s.children[0], at)
		} else {
			key, value := p.key(at)
			elements.Children[0].SetBytes(element, key)
			at = p.store(elements.Children[1], element, s.children[1], value)
		}
		at, more = p.next(at, opener)
	}
	v.Values[vector.Span]()[row] = vector.Span{Start: int32(start), Len: int32(elements.Len - start)}
	return at
}

func (p *parser) storeScalar(v *vector.Vector, row int, text []byte) {
	if text[0] == 'n' {
		setNull(v, row)
	} else if !p.parse(v, row, text) {
		if setNull(v, row); p.wrong == nil {
			p.wrong = text
		}
	}
}

// parse takes from a string only what Spark does: it reads "1" as a DECIMAL, but not as an INT.
func (p *parser) parse(v *vector.Vector, row int, text []byte) bool {
	kind, quoted := v.Type.Kind, isQuote(text[0])
	switch {
	case kind == types.KindString:
		v.SetBytes(row, p.asString(text))
		return true
	case kind == types.KindFloat || kind == types.KindDouble:
		if text = p.asString(text); quoted && bytes.ContainsAny(text, "0123456789") {
			return false
		}
		if bytes.HasSuffix(text, []byte("INF")) {
			text = append(append(p.scratch[:0], text[:len(text)-len("INF")]...), "Infinity"...)
		}
	case kind == types.KindTimestamp && !quoted:
		seconds, ok := cell.Integer(text)
		v.Values[int64]()[row] = seconds * datetime.Second
		return ok && seconds*datetime.Second/datetime.Second == seconds
	case kind == types.KindDecimal:
		text = p.asString(text)
	case quoted != (kind >= types.KindBinary):
		return false
	case kind == types.KindBinary:
		decoded, err := base64.StdEncoding.AppendDecode(p.scratch[:0], p.unquote(text))
		v.SetBytes(row, decoded)
		p.scratch = decoded
		return err == nil
	case quoted:
		text = p.unquote(text)
	}
	return p.codec.Parse(v, row, text)
}

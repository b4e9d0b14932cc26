package output

import (
	"bytes"
	"strconv"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	// A table's first rows, up to either limit, are held to measure its columns. A later value widens its column from there on.
	measuredRows  = 10_000
	measuredBytes = 4 << 20
	// maxWidth bounds padding. A longer value is printed whole, and sticks out.
	maxWidth = 200
)

// table prints aligned columns between borders.
type table struct {
	schema  types.Schema
	printer function.Printer
	widths  []int
	rows    int64
	started bool // the header is out

	held  []byte // the text of cells that wait to be printed, row by row
	cells []cell
	value []byte
}

type cell struct{ size, width int }

func newTable(result Result) encoder {
	return &table{
		schema: result.Schema, widths: make([]int, len(result.Schema)),
		printer: function.Printer{Style: function.ShowStyle, Zone: result.Zone},
	}
}

func (t *table) begin(dst []byte) []byte {
	for i, field := range t.schema {
		t.hold(i, []byte(field.Name))
	}
	return dst
}

func (t *table) row(dst []byte, columns []*vector.Vector, row int) []byte {
	for i, column := range columns {
		t.value = t.printer.Append(t.value[:0], column, row)
		t.hold(i, t.value)
	}
	if t.rows++; t.started || t.rows >= measuredRows || len(t.held) >= measuredBytes {
		return t.release(dst)
	}
	return dst
}

func (t *table) end(dst []byte) []byte {
	if dst = t.release(dst); t.rows > 0 {
		dst = t.appendBorder(dst)
	}
	return append(appendRowCount(dst, t.rows), '\n')
}

func appendRowCount(dst []byte, rows int64) []byte {
	if dst = append(strconv.AppendInt(dst, rows, 10), " row"...); rows != 1 {
		dst = append(dst, 's')
	}
	return dst
}

// appendPadded puts a space on each side of a cell, and some more on one of them.
func appendPadded(dst, text []byte, padding int, toRight bool) []byte {
	before, after := 0, max(padding, 0)
	if toRight {
		before, after = after, before
	}
	return appendRepeated(append(appendRepeated(dst, ' ', 1+before), text...), ' ', 1+after)
}

func (t *table) hold(column int, text []byte) {
	start := len(t.held)
	t.held = appendEscaped(t.held, text)
	width := Width(t.held[start:])
	t.cells, t.widths[column] = append(t.cells, cell{len(t.held) - start, width}), max(t.widths[column], min(width, maxWidth))
}

// release prints the held rows, of which the first ever is the header.
func (t *table) release(dst []byte) []byte {
	if !t.started {
		dst = t.appendBorder(dst)
	}
	text := t.held
	for i, c := range t.cells {
		column := i % len(t.widths)
		dst = appendPadded(append(dst, '|'), text[:c.size], t.widths[column]-c.width, t.schema[column].Type.IsNumeric())
		if text = text[c.size:]; column < len(t.widths)-1 {
			continue
		}
		if dst = append(dst, "|\n"...); !t.started {
			dst, t.started = t.appendBorder(dst), true
		}
	}
	t.held, t.cells = t.held[:0], t.cells[:0]
	return dst
}

func (t *table) appendBorder(dst []byte) []byte {
	for _, width := range t.widths {
		dst = appendRepeated(append(dst, '+'), '-', width+2)
	}
	return append(dst, "+\n"...)
}

// lines prints a Text result without a table around it.
type lines struct{ bare }

func (lines) row(dst []byte, columns []*vector.Vector, row int) []byte {
	v, row := columns[0].At(row)
	for line := range bytes.SplitSeq(v.Bytes(row), []byte("\n")) {
		dst = append(appendEscaped(dst, line), '\n')
	}
	return dst
}

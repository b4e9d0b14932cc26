package output

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

const (
	// edgeRows is how many rows a box shows from each end of a query's result.
	edgeRows = 20
	// narrowest is how far a column shrinks before others are left out. It holds a timestamp.
	narrowest = 26
	ellipsis  = "…"
	// frame is the border and padding of one column.
	frame = 3
)

// box prints a table that fits a terminal, and leaves out the middle of what does not.
type box struct {
	bare
	result     Result
	printer    function.Printer
	head, tail [][]string
	rows       int
	value      []byte
}

func newBox(result Result) encoder {
	return &box{result: result, printer: function.Printer{Style: function.ShowStyle, Zone: result.Zone}}
}

func (b *box) headIsFull() bool { return b.result.Kind == Rows && len(b.head) == edgeRows }

// skip counts as many of the next rows as cannot be shown, and returns their number.
func (b *box) skip(next int) (skipped int) {
	if b.headIsFull() {
		skipped = max(next-edgeRows, 0)
	}
	b.rows += skipped
	return skipped
}

func (b *box) row(dst []byte, columns []*vector.Vector, row int) []byte {
	cells := make([]string, len(columns))
	for i, column := range columns {
		b.value = b.printer.Append(b.value[:0], column, row)
		cells[i] = cut(string(appendEscaped(nil, b.value)), cmp.Or(b.result.Width, maxWidth))
	}
	if b.rows++; b.headIsFull() {
		b.tail = append(b.tail[max(len(b.tail)+1-edgeRows, 0):], cells)
	} else {
		b.head = append(b.head, cells)
	}
	return dst
}

// boxColumn is a column as it is shown. Its index is -1 if it stands for those that are left out.
type boxColumn struct {
	index, width int
	least        int // the width below which it would lose more than it gains
	numeric      bool
}

func (b *box) end(dst []byte) []byte {
	var names, typeNames []string
	for _, field := range b.result.Schema {
		names, typeNames = append(names, Escape(field.Name)), append(typeNames, Escape(field.Type.String()))
	}
	columns := fit(b.measure(names, typeNames), cmp.Or(b.result.Width, math.MaxInt))
	if len(columns) > 0 {
		dst = appendRule(dst, columns, "┌", "┬", "┐")
		dst = appendLine(appendLine(dst, columns, names), columns, typeNames)
		if b.rows > 0 {
			dst = appendRule(dst, columns, "├", "┼", "┤")
		}
		var gap [][]string
		if b.rows > len(b.head)+len(b.tail) {
			gap = append(gap, slices.Repeat([]string{"⋮"}, len(names)))
		}
		for _, cells := range slices.Concat(b.head, gap, b.tail) {
			dst = appendLine(dst, columns, cells)
		}
		dst = appendRule(dst, columns, "└", "┴", "┘")
	}
	if dst = appendRowCount(dst, int64(b.rows)); b.rows > len(b.head)+len(b.tail) {
		dst = fmt.Appendf(dst, " (%d shown)", len(b.head)+len(b.tail))
	}
	if slices.ContainsFunc(columns, func(c boxColumn) bool { return c.index < 0 }) {
		dst = fmt.Appendf(dst, ", %d columns (%d shown)", len(names), len(columns)-1)
	}
	return append(dst, '\n')
}

func (b *box) measure(names, typeNames []string) []boxColumn {
	columns, shown := make([]boxColumn, len(names)), slices.Concat(b.head, b.tail)
	for i := range columns {
		values := 1
		for _, cells := range shown {
			values = max(values, Width([]byte(cells[i])))
		}
		c := boxColumn{index: i, numeric: b.result.Schema[i].Type.IsNumeric()}
		c.width = max(values, Width([]byte(names[i])), min(Width([]byte(typeNames[i])), narrowest))
		if c.least = min(c.width, narrowest); c.numeric { // Part of a number would mislead.
			c.least = max(c.least, values)
		}
		columns[i] = c
	}
	return columns
}

// fit keeps as many columns from each end as have room, and then narrows the widest.
func fit(all []boxColumn, room int) []boxColumn {
	room-- // the last border
	total := func(columns []boxColumn, width func(boxColumn) int) (sum int) {
		for _, c := range columns {
			sum += width(c) + frame
		}
		return sum
	}
	least, columns := func(c boxColumn) int { return c.least }, all
	for kept := min(len(all)-1, room/frame); kept > 0 && total(columns, least) > room; kept-- {
		columns = slices.Concat(all[:(kept+1)/2], []boxColumn{{index: -1, width: 1, least: 1}}, all[len(all)-kept/2:])
	}
	if total(columns, least) > room && len(columns) > 0 {
		columns[0].least = 1
	}
	for excess := total(columns, func(c boxColumn) int { return c.width }) - room; excess > 0; excess-- {
		widest := -1
		for i, c := range columns {
			if c.width > c.least && (widest < 0 || c.width > columns[widest].width) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		columns[widest].width--
	}
	return columns
}

// cut shortens escaped text to a width, and marks that.
func cut(text string, width int) string {
	end := 0 // of what fits beside the mark
	for rest, used, state := text, 0, -1; rest != ""; {
		var next int
		if _, rest, next, state = uniseg.FirstGraphemeClusterInString(rest, state); used+next > width {
			return text[:end] + ellipsis
		}
		if used += next; used < width {
			end = len(text) - len(rest)
		}
	}
	return text
}

func appendRule(dst []byte, columns []boxColumn, left, middle, right string) []byte {
	for _, c := range columns {
		dst, left = append(append(dst, left...), strings.Repeat("─", c.width+2)...), middle
	}
	return append(append(dst, right...), '\n')
}

func appendLine(dst []byte, columns []boxColumn, cells []string) []byte {
	for _, c := range columns {
		text := ellipsis
		if c.index >= 0 {
			text = cut(cells[c.index], c.width)
		}
		dst = appendPadded(append(dst, "│"...), []byte(text), c.width-Width([]byte(text)), c.numeric)
	}
	return append(dst, "│\n"...)
}

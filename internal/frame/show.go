package frame

import (
	"context"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// Excerpt is the first rows of a relation as text, to be laid out as Spark's show does.
type Excerpt struct {
	table [][]string // the heading, and then the rows
	more  bool       // some rows are left out
	cuts  bool
}

var controlEscapes = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`, "\b", `\b`, "\v", `\v`, "\a", `\a`)

// Excerpt runs the query for so many rows, and cuts their values to so many characters, unless that is 0.
func (f Of) Excerpt(ctx context.Context, e *engine.Engine, rows, characters int) (*Excerpt, error) {
	if rows < math.MaxInt32 {
		f.Input = &spec.Limit{At: f.At, Input: f.Input, Count: f.integer(rows + 1)} // One more tells whether any are left out.
	}
	query, err := e.Analyze(ctx, f.Input)
	if err != nil {
		return nil, err
	}
	x := &Excerpt{table: [][]string{nil}, cuts: characters > 0}
	for _, field := range query.Schema() {
		x.table[0] = append(x.table[0], controlEscapes.Replace(field.Name))
	}
	printer := function.Printer{Style: function.ShowStyle, Zone: query.Zone()}
	return x, query.Run(ctx, func(batch *vector.Batch) error {
		for row := range batch.Len {
			if x.more = len(x.table) > rows; x.more {
				break
			}
			cells := make([]string, len(batch.Columns))
			for i, column := range batch.Columns {
				cells[i] = truncate(controlEscapes.Replace(string(printer.Append(nil, column, row))), characters)
			}
			x.table = append(x.table, cells)
		}
		return nil
	})
}

func truncate(cell string, most int) string {
	const ellipsis = "..."
	switch {
	case most <= 0 || utf8.RuneCountInString(cell) <= most:
		return cell
	case most <= len(ellipsis):
		return fmt.Sprintf("%.*s", most, cell)
	}
	return fmt.Sprintf("%.*s%s", most-len(ellipsis), cell, ellipsis)
}

func (x *Excerpt) footer() string {
	switch rows := len(x.table) - 1; {
	case !x.more:
		return ""
	case rows == 1:
		return "only showing top 1 row"
	default:
		return fmt.Sprintf("only showing top %d rows", rows)
	}
}

const minColumnWidth = 3

func padding(cell string, width int) string {
	return strings.Repeat(" ", width-uniseg.StringWidth(cell))
}

// Table draws a line for each row.
func (x *Excerpt) Table() string {
	widths := make([]int, len(x.table[0]))
	for _, row := range x.table {
		for j, cell := range row {
			widths[j] = max(widths[j], uniseg.StringWidth(cell), minColumnWidth)
		}
	}
	cells := make([]string, len(widths))
	for j, width := range widths {
		cells[j] = strings.Repeat("-", width)
	}
	border := "+" + strings.Join(cells, "+") + "+\n"
	lines := []string{border}
	for i, row := range x.table {
		for j, cell := range row {
			if cells[j] = cell + padding(cell, widths[j]); x.cuts {
				cells[j] = padding(cell, widths[j]) + cell
			}
		}
		if lines = append(lines, "|"+strings.Join(cells, "|")+"|\n"); i == 0 {
			lines = append(lines, border)
		}
	}
	return strings.Join(append(lines, border, x.footer()), "")
}

// Vertical draws a line for each value.
func (x *Excerpt) Vertical() string {
	heading, rows := x.table[0], x.table[1:]
	if len(rows) == 0 {
		return "(0 rows)"
	}
	nameWidth, valueWidth := minColumnWidth, minColumnWidth
	for _, row := range rows {
		for j, cell := range row {
			nameWidth, valueWidth = max(nameWidth, uniseg.StringWidth(heading[j])), max(valueWidth, uniseg.StringWidth(cell))
		}
	}
	var text strings.Builder
	for i, row := range rows {
		title := "-RECORD " + strconv.Itoa(i)
		fmt.Fprintln(&text, title+strings.Repeat("-", max(nameWidth+valueWidth+5-len(title), 0)))
		for j, cell := range row {
			fmt.Fprintf(&text, " %s | %s \n", heading[j]+padding(heading[j], nameWidth), cell+padding(cell, valueWidth))
		}
	}
	return text.String() + x.footer()
}

// HTML draws the table that a notebook shows.
func (x *Excerpt) HTML() string {
	var text strings.Builder
	text.WriteString("<table border='1'>\n")
	for i, row := range x.table {
		text.WriteString("<tr>")
		for _, cell := range row {
			fmt.Fprintf(&text, "<%s>%s</%[1]s>", []string{"th", "td"}[min(i, 1)], html.EscapeString(cell))
		}
		text.WriteString("</tr>\n")
	}
	if text.WriteString("</table>\n"); x.more {
		fmt.Fprintln(&text, x.footer())
	}
	return text.String()
}

package dataframe

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const minColumnWidth = 3

var controlEscapes = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`, "\b", `\b`, "\v", `\v`, "\a", `\a`)

// layOut draws a heading and rows as Spark's show does. It changes the cells.
func layOut(table [][]string, options ShowOptions) string {
	var footer string
	if 0 < options.Rows && options.Rows < len(table)-1 {
		table, footer = table[:1+options.Rows], fmt.Sprintf("only showing top %d row", options.Rows)
		if options.Rows > 1 {
			footer += "s"
		}
	}
	widths := make([]int, len(table[0]))
	for i, row := range table {
		for j, cell := range row {
			if row[j] = controlEscapes.Replace(cell); i > 0 {
				row[j] = truncate(row[j], options.Truncate)
			}
			widths[j] = max(widths[j], uniseg.StringWidth(row[j]), minColumnWidth)
		}
	}
	dashes := make([]string, len(widths))
	for j, width := range widths {
		dashes[j] = strings.Repeat("-", width)
	}
	border := "+" + strings.Join(dashes, "+") + "+\n"
	lines := []string{border}
	for i, row := range table {
		for j, cell := range row {
			if padding := strings.Repeat(" ", widths[j]-uniseg.StringWidth(cell)); options.Truncate > 0 {
				row[j] = padding + cell
			} else {
				row[j] = cell + padding
			}
		}
		if lines = append(lines, "|"+strings.Join(row, "|")+"|\n"); i == 0 {
			lines = append(lines, border)
		}
	}
	return strings.Join(append(lines, border, footer, "\n"), "")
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

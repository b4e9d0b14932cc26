package output

import (
	"strconv"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

// vertical prints a line for each value, whole, after its column's name.
type vertical struct {
	bare
	printer function.Printer
	labels  [][]byte
	rows    int64
	value   []byte
}

func newVertical(result Result) encoder {
	v := &vertical{printer: function.Printer{Style: function.ShowStyle, Zone: result.Zone}}
	widest := 0
	for _, field := range result.Schema {
		label := appendEscaped(nil, []byte(field.Name))
		v.labels, widest = append(v.labels, label), max(widest, min(Width(label), maxWidth))
	}
	for i, label := range v.labels {
		v.labels[i] = append(appendRepeated(label, ' ', widest-Width(label)), " │ "...)
	}
	return v
}

func (v *vertical) row(dst []byte, columns []*vector.Vector, row int) []byte {
	v.rows++
	dst = append(strconv.AppendInt(append(dst, "── row "...), v.rows, 10), " ──\n"...)
	for i, column := range columns {
		v.value = v.printer.Append(v.value[:0], column, row)
		dst = append(appendEscaped(append(dst, v.labels[i]...), v.value), '\n')
	}
	return dst
}

func (v *vertical) end(dst []byte) []byte { return append(appendRowCount(dst, v.rows), '\n') }

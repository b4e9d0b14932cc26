package output

import (
	"unicode/utf8"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

// tsv prints what spark-sql prints: no header, and nothing escaped.
type tsv struct {
	bare
	kind    Kind
	printer function.Printer
}

const descriptionWidth = 20

func newTSV(result Result) encoder {
	return &tsv{kind: result.Kind, printer: function.Printer{Style: function.HiveStyle, Zone: result.Zone}}
}

func (t *tsv) row(dst []byte, columns []*vector.Vector, row int) []byte {
	if t.kind == Names {
		columns = columns[1:2]
	}
	for i, column := range columns {
		if i > 0 {
			dst = append(dst, '\t')
		}
		start := len(dst)
		if dst = t.printer.Append(dst, column, row); t.kind == Description {
			if column.IsNull(row) {
				dst = dst[:start]
			}
			dst = appendRepeated(dst, ' ', descriptionWidth-utf8.RuneCount(dst[start:]))
		}
	}
	return append(dst, '\n')
}

// Package output prints the results of statements as tables, TSV, CSV or JSON.
//
// Rows are printed as they arrive, so memory does not grow with a result, and
// nothing is allocated for a value. A box keeps the few rows that it shows.
package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Kind is what a result holds. Some formats lay out the results of commands in their own way.
type Kind uint8

// The kinds of result.
const (
	Rows        Kind = iota
	Description      // of DESCRIBE
	Names            // of SHOW TABLES, with the names in the second column
	Text             // of EXPLAIN: one column of lines
	Report           // of any other command
)

// Result describes the rows to print.
type Result struct {
	Kind   Kind
	Schema types.Schema
	Zone   datetime.Zone
	Width  int // of the terminal, or 0 if there is none
}

// encoder writes one result in one format. Its methods append whole lines.
type encoder interface {
	begin(dst []byte) []byte
	row(dst []byte, columns []*vector.Vector, row int) []byte
	end(dst []byte) []byte
}

// Format is a way to print results.
type Format struct{ encoder func(Result) encoder }

// FormatNames lists what ParseFormat takes.
var FormatNames = []string{"box", "vertical", "table", "tsv", "csv", "json"}

// ParseFormat returns the format of a name.
func ParseFormat(name string) (Format, error) {
	switch name {
	case "box":
		return Format{forPeople(newBox)}, nil
	case "vertical":
		return Format{forPeople(newVertical)}, nil
	case "table":
		return Format{forPeople(newTable)}, nil
	case "tsv":
		return Format{newTSV}, nil
	case "csv":
		return Format{newCSV}, nil
	case "json":
		return Format{newJSON}, nil
	}
	return Format{}, fmt.Errorf("there is no format %q; choose one of %s", name, strings.Join(FormatNames, ", "))
}

// forPeople prints a Text result without anything around it.
func forPeople(newEncoder func(Result) encoder) func(Result) encoder {
	return func(result Result) encoder {
		if result.Kind == Text {
			return lines{}
		}
		return newEncoder(result)
	}
}

// flushSize is how many bytes are gathered for one write.
const flushSize = 64 << 10

// Writer prints one result. It only writes whole rows, and holds the last ones
// until Close, so a short result that fails on the way prints nothing.
type Writer struct {
	to      io.Writer
	encoder encoder
	pending []byte
}

// NewWriter starts a result.
func (f Format) NewWriter(to io.Writer, result Result) *Writer {
	encoder := f.encoder(result)
	return &Writer{to: to, encoder: encoder, pending: encoder.begin(nil)}
}

// Write prints the next rows.
func (w *Writer) Write(batch *vector.Batch) error {
	b, isBox := w.encoder.(*box)
	for row := 0; row < batch.Len; row++ {
		if isBox {
			row += b.skip(batch.Len - row)
		}
		if w.pending = w.encoder.row(w.pending, batch.Columns, row); len(w.pending) >= flushSize {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close ends the result.
func (w *Writer) Close() error {
	w.pending = w.encoder.end(w.pending)
	return w.flush()
}

func (w *Writer) flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	_, err := w.to.Write(w.pending)
	w.pending = w.pending[:0]
	return err
}

// bare is the part of an encoder that prints nothing around its rows.
type bare struct{}

func (bare) begin(dst []byte) []byte { return dst }
func (bare) end(dst []byte) []byte   { return dst }

func appendRepeated(dst []byte, c byte, count int) []byte {
	for range count {
		dst = append(dst, c)
	}
	return dst
}

// Package formattest writes and reads files for the tests of formats, and makes random rows for them.
package formattest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

const zone = "Europe/Oslo"

// Options are names and values in turn.
type Options []string

func (o Options) parsed() *format.Options {
	values := map[string]string{}
	for i := 0; i < len(o); i += 2 {
		values[o[i]] = o[i+1]
	}
	return format.NewOptions(values, zone)
}

// Save returns the path of a new file.
func Save[Content string | []byte](t testing.TB, name string, content Content) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Encode returns the content of a file with some rows, and its suffix.
func Encode(t testing.TB, f format.Format, schema types.Schema, rows *vector.Batch, options Options) (content []byte, suffix string) {
	t.Helper()
	encoding, err := f.Encode(schema, options.parsed())
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	writer, err := encoding.NewWriter(&file)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(rows.Chunks(writer.Write), writer.Finish()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), encoding.Suffix()
}

// Read returns the columns of the files at a path, and a line for each row. It fails a test
// in which a column's values differ when only some are asked for.
func Read(t testing.TB, f format.Format, path string, schema types.Schema, options Options) (columns string, lines []string, err error) {
	t.Helper()
	table, err := dataset.Open(t.Context(), f, []string{path}, schema, options.parsed())
	if err != nil {
		return "", nil, err
	}
	columns = types.Struct(table.Schema()...).String()
	columns = columns[len("struct<") : len(columns)-1]
	if lines, _, err = scan(t, table, nil); err != nil {
		return columns, lines, err
	}
	some, places, err := scan(t, table, rand.New(rand.NewPCG(1, 1)))
	for i, place := range places {
		if some[i] != lines[place] {
			t.Fatalf("row %d is %s among some, and %s among all", place, some[i], lines[place])
		}
	}
	return columns, lines, err
}

func scan(t testing.TB, table format.Table, chooser *rand.Rand) (lines []string, places []int, err error) {
	scanner, passed := table.Open(t.Context()), 0
	defer scanner.Close()
	for split := range table.SplitRows() {
		if err := scanner.Seek(split); err != nil {
			return nil, nil, err
		}
		for {
			n, err := scanner.Next()
			if err != nil {
				return nil, nil, err
			} else if n == 0 {
				break
			}
			var rows []int32
			for row := 0; chooser != nil && row < n; row += 1 + chooser.IntN(4) {
				rows, places = append(rows, int32(row)), append(places, passed+row)
			}
			window := &vector.Batch{Len: vector.Count(n, rows), Columns: make([]*vector.Vector, len(table.Schema()))}
			for i := range window.Columns {
				if window.Columns[i], err = scanner.Column(i, rows); err != nil {
					return nil, nil, err
				}
			}
			lines, passed = append(lines, Lines(window)...), passed+n
		}
	}
	return lines, places, nil
}

// Lines shows each row, with quotes around strings.
func Lines(rows *vector.Batch) []string {
	codec, _ := cell.InZone("UTC") // Every machine knows it.
	lines := make([]string, rows.Len)
	for row := range lines {
		lines[row] = string(appendFields(nil, codec, rows.Columns, row))
	}
	return lines
}

func appendFields(dst []byte, codec *cell.Codec, fields []*vector.Vector, row int) []byte {
	for i, field := range fields {
		if i > 0 {
			dst = append(dst, ' ')
		}
		flat, at := field.At(row)
		dst = appendValue(dst, codec, flat, at)
	}
	return dst
}

func appendValue(dst []byte, codec *cell.Codec, v *vector.Vector, row int) []byte {
	switch {
	case v.IsNull(row):
		return append(dst, "NULL"...)
	case v.Layout == vector.Views:
		return strconv.AppendQuote(dst, string(v.Bytes(row)))
	case v.Layout == vector.Structs:
		return append(appendFields(append(dst, '{'), codec, v.Children, row), '}')
	case v.Layout != vector.Spans:
		return codec.Append(dst, v, row)
	}
	span := v.Values[vector.Span]()[row]
	dst = append(dst, '[')
	for i := range span.Len {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = appendValue(dst, codec, v.Children[0], int(span.Start+i))
	}
	return append(dst, ']')
}

// CheckRoundTrip fails unless some rows, once written and read with the same options, are the same.
func CheckRoundTrip(t testing.TB, f format.Format, schema types.Schema, rows *vector.Batch, options Options) {
	t.Helper()
	content, suffix := Encode(t, f, schema, rows, options)
	_, got, err := Read(t, f, Save(t, "rows"+suffix, content), schema, options)
	if err != nil || len(got) != rows.Len {
		t.Fatalf("%v with %q: read %d of %d rows: %v", schema, options, len(got), rows.Len, err)
	}
	for i, want := range Lines(rows) {
		if got[i] != want {
			t.Fatalf("%v with %q: row %d is\n%s, not\n%s", schema, options, i, got[i], want)
		}
	}
}

// WantError fails unless an error has one of Spark's conditions, and some words.
func WantError(t testing.TB, err error, words ...string) {
	t.Helper()
	if _, named := errors.AsType[*sqlerr.Error](err); !named {
		t.Fatalf("got %v, want an error with a condition", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%v\ndoes not mention %q", err, word)
		}
	}
}

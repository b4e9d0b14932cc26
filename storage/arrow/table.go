// Package arrow reads and writes Arrow IPC files, which are also known as Feather 2, and reads IPC streams.
//
// Unless it is given, the first file gives the schema. Columns and struct fields are found by name, ignoring
// case, and one that is missing reads as NULL. A split is some of a file's record batches, or a whole stream.
package arrow

import (
	"context"
	"fmt"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
)

// Format is Arrow IPC.
var Format = format.Format{Name: "arrow", Open: open, Encode: encode}

// splitBytes is about the size of a split. Tests make it small.
var splitBytes int64 = 16 << 20

type table struct {
	name   string
	schema types.Schema
	files  []storage.FileInfo
	splits []split
}

// split is one of the equal parts of a file's record batches.
type split struct{ file, part, parts int }

func open(ctx context.Context, source format.Source) (format.FileTable, error) {
	compressionOf(source.Options)
	if err := source.Options.Err(); err != nil {
		return nil, err
	}
	t := &table{name: "arrow " + source.Name, schema: source.Schema, files: source.Files}
	for i, file := range t.files {
		parts := int(1 + file.Size/splitBytes)
		for part := range parts {
			t.splits = append(t.splits, split{i, part, parts})
		}
	}
	if t.schema != nil {
		return t, nil
	}
	var first batchReader
	defer first.close()
	return t, guard(t.files[0].Path, func() (err error) {
		if err = first.open(ctx, t.files[0]); err == nil {
			t.schema, err = arrowconv.ImportSchema(first.fields)
		}
		return err
	})
}

// guard names the file in an error. Arrow's reader panics over most damage.
func guard(path string, read func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the file is damaged: %v", fault)
		}
		if err != nil {
			err = format.ErrRead("FAILED_READ_FILE.NO_HINT", path, err)
		}
	}()
	return read()
}

func (t *table) String() string       { return t.name }
func (t *table) Schema() types.Schema { return t.schema }
func (*table) Stats(int) format.Stats { return format.Stats{} }

func (t *table) Extent(split int) format.Extent {
	s := t.splits[split]
	step := t.files[s.file].Size / int64(s.parts)
	return format.Extent{File: s.file, Start: int64(s.part) * step, End: int64(s.part+1) * step}
}

// SplitRows guesses from the number of columns.
func (t *table) SplitRows() []int64 {
	rows := make([]int64, len(t.splits))
	for i := range rows {
		extent := t.Extent(i)
		rows[i] = 1 + (extent.End-extent.Start)/int64(1+8*len(t.schema))
	}
	return rows
}

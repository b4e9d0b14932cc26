// Package parquet reads and writes Parquet files, with Spark's types.
//
// Unless it is given or merged, the first file gives the schema. Columns and struct fields are
// found by name, ignoring case, and one that is missing reads as NULL. A split
// is a row group, or a part of a long one. Any fault in a file is an error that names it.
package parquet

import (
	"context"

	"github.com/gosql/gosql/internal/parallel"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

// footerReaders is how many footers are read at a time.
const footerReaders = 16

var footers = footer.Cache{Limit: 128 << 20}

type table struct {
	name   string
	schema types.Schema
	outer  [][]types.Field // for each of the last columns, which WithField has added
	files  []file
	splits []split
}

type file struct {
	info   storage.FileInfo
	footer *footer.Footer
}

// Format is Parquet.
var Format = format.Format{Name: "parquet", Open: openTable, Encode: encode}

func openTable(ctx context.Context, source format.Source) (_ format.FileTable, err error) {
	options := readOptions(source.Options)
	if err := source.Options.Err(); err != nil {
		return nil, err
	}
	t := &table{name: source.Name, schema: source.Schema}
	if t.files, err = readFooters(ctx, source.Files); err != nil {
		return nil, err
	}
	if t.schema == nil {
		telling := t.files
		if !options.mergeSchema {
			telling = telling[:1]
		}
		if t.schema, err = schemaOf(telling); err != nil {
			return nil, err
		}
	}
	for i, f := range t.files {
		t.splits = appendSplits(t.splits, i, f.footer)
	}
	return t, nil
}

func readFooters(ctx context.Context, listed []storage.FileInfo) ([]file, error) {
	files := make([]file, len(listed))
	read := func(i int) (err error) {
		if err = ctx.Err(); err != nil {
			return err
		}
		files[i].info = listed[i]
		if files[i].footer, err = footers.Get(ctx, listed[i]); err != nil {
			return errFooter(listed[i].Path, err)
		}
		return nil
	}
	return files, parallel.Crew(footerReaders).Try(len(listed), func() func(int) error { return read })
}

func (t *table) String() string { return "parquet " + t.name }

func (t *table) Schema() types.Schema { return t.schema }

func (t *table) SplitRows() []int64 {
	rows := make([]int64, len(t.splits))
	for i, s := range t.splits {
		rows[i] = s.end - s.start
	}
	return rows
}

func (t *table) Extent(split int) format.Extent {
	s := t.splits[split]
	extent := format.Extent{File: s.file}
	if chunks := t.files[s.file].footer.Groups[s.group].Chunks; len(chunks) > 0 {
		last := &chunks[len(chunks)-1]
		extent.Start, extent.End = chunks[0].Offset, max(chunks[0].Offset, last.Offset+last.Length)
	}
	return extent
}

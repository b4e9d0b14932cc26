// Package parquet reads and writes Parquet files, with Spark's types.
//
// Unless it is given or merged, the first file gives the schema. Columns and struct fields are
// found by name, ignoring case, and one that is missing reads as NULL. A split
// is a row group, or a part of a long one. Any fault in a file is an error that names it.
package parquet

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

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
	files, failures := make([]file, len(listed)), make([]error, len(listed))
	var claimed atomic.Int64
	var readers sync.WaitGroup
	for range min(footerReaders, len(listed)) {
		readers.Go(func() {
			for i := int(claimed.Add(1)) - 1; i < len(listed) && ctx.Err() == nil; i = int(claimed.Add(1)) - 1 {
				files[i].info = listed[i]
				if files[i].footer, failures[i] = footers.Get(ctx, listed[i]); failures[i] != nil {
					claimed.Store(int64(len(listed)))
				}
			}
		})
	}
	readers.Wait()
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errFooter(listed[i].Path, failures[i])
	}
	return files, ctx.Err()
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

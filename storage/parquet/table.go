// Package parquet reads Parquet files as a table, with Spark's types.
//
// The first file gives the schema. In the others, columns and struct fields are
// found by name, ignoring case, and one that is missing reads as NULL. A split
// is a row group, or a part of a long one. Any fault in a file is an error that names it.
package parquet

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gosql/gosql/internal/sqlerr"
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

// Open returns the table in the given files, folders and globs. Options are those of Spark's
// Parquet source: one that would change the result and is not implemented is refused.
func Open(ctx context.Context, paths []string, options map[string]string) (format.Table, error) {
	if err := checkOptions(options); err != nil {
		return nil, err
	}
	listed, err := storage.ListTable(ctx, paths...)
	if err != nil {
		return nil, err
	}
	// Spark passes over empty files, which jobs leave behind. With nothing else, their error says most.
	isEmpty := func(info storage.FileInfo) bool { return info.Size == 0 }
	if filled := slices.DeleteFunc(slices.Clone(listed), isEmpty); len(filled) > 0 {
		listed = filled
	}
	t := &table{name: strings.Join(paths, ", ")}
	if len(listed) == 0 {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "Unable to infer schema for Parquet: there are no files in %s.", t.name)
	}
	if t.files, err = readFooters(ctx, listed); err != nil {
		return nil, err
	}
	if t.schema, err = footer.Schema(t.files[0].footer.Columns); err != nil {
		return nil, errFooter(listed[0].Path, err)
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

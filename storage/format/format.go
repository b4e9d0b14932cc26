// Package format is the contract between a data source and the SQL engine.
package format

import (
	"context"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Table is a fixed set of rows, cut into splits. It is immutable, plain data, so it travels with a stage.
type Table interface {
	// String names the table in plans, as in "parquet /data/trips".
	String() string
	Schema() types.Schema
	// SplitRows returns the number of rows in each split, in the table's order. For a text format
	// it is an estimate, which is 0 only for a split that is surely empty; Stats.Nulls is then nil.
	SplitRows() []int64
	// Stats returns what is known of a column without reading it.
	Stats(column int) Stats
	// Open returns a scanner for one goroutine.
	Open(ctx context.Context) Scanner
}

// WithField returns a table with one more column: the field of a struct at some places within a column, which is
// NULL where a struct around it is. It reports false unless the table can read that field by itself.
func WithField(t Table, column int, path []int) (Table, bool) {
	if nested, ok := t.(interface {
		WithField(column int, path []int) (Table, bool)
	}); ok {
		return nested.WithField(column, path)
	}
	return nil, false
}

// Stats describes one column in each split. Any field is nil if unknown for all splits.
type Stats struct {
	// Min and Max are flat, with a row a split, and NULL where unknown. Splits are
	// skipped on their word: they bound every value but NULL in SQL's order, NaN included.
	Min, Max *vector.Vector
	// Nulls counts NULLs exactly, and Distinct estimates distinct values. Both are -1 where unknown.
	Nulls, Distinct []int64
}

// Scanner moves a window over the rows of a split. It decodes only what it is
// asked for, so that a filter on one column spares the work on the others.
type Scanner interface {
	// Seek puts an empty window before the first row of a split.
	Seek(split int) error
	// Next moves the window to the next rows, at most vector.BatchRows, and returns their number: 0 at the end.
	Next() (int, error)
	// Column returns the given rows of the window, which ascend, or all of them for nil.
	// It is called at most once a column and window. The vector is valid until Next.
	Column(column int, rows []int32) (*vector.Vector, error)
	Close() error
}

package dataframe

import (
	"maps"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/planner/spec"
)

// WithColumn adds a column, or replaces the one of its name.
func (df *DataFrame) WithColumn(name string, column Column) *DataFrame {
	return df.WithColumns(column.As(name))
}

// WithColumns is WithColumn for several columns that As has named. None of them sees the others.
func (df *DataFrame) WithColumns(columns ...Column) *DataFrame {
	exprs, err := term.Exprs(term.List([]Refs{columns}))
	added := make([]*spec.As, len(exprs))
	for i, e := range exprs {
		if added[i], _ = e.(*spec.As); added[i] == nil {
			err = term.Misuse("WithColumns takes columns that As has named.")
		}
	}
	return df.derive(df.here().WithColumns(added...), err)
}

// WithColumnRenamed gives a column another name. As in Spark, a name that no column has changes nothing.
func (df *DataFrame) WithColumnRenamed(from, to string) *DataFrame {
	return df.WithColumnsRenamed(map[string]string{from: to})
}

// WithColumnsRenamed is WithColumnRenamed for several columns at once, so that two can swap their names.
func (df *DataFrame) WithColumnsRenamed(names map[string]string) *DataFrame {
	var renamings []frame.Renaming
	for _, from := range slices.Sorted(maps.Keys(names)) {
		renamings = append(renamings, frame.Renaming{From: from, To: names[from]})
	}
	return df.derive(df.here().Rename(renamings...))
}

// ToDF gives all the columns new names.
func (df *DataFrame) ToDF(names ...string) *DataFrame {
	return df.derive(&spec.Alias{At: callsite.Here(), Input: df.relation, Columns: append([]string{}, names...)})
}

// Drop leaves out columns, such as "tip" or "trips.zone". As in Spark, a name that no column has changes nothing.
func (df *DataFrame) Drop(names ...string) *DataFrame {
	return df.derive(df.here().Drop(slices.Clone(names)))
}

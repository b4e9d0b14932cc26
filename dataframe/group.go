package dataframe

import (
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/planner/spec"
)

// Grouped is a DataFrame's rows in groups, ready to be aggregated.
type Grouped struct {
	input *DataFrame
	keys  []spec.Expr
	sets  frame.Sets // nil for plain groups
}

// GroupBy puts rows with equal keys in one group. Without keys, all the rows are one.
func (df *DataFrame) GroupBy(keys ...Refs) *Grouped {
	exprs, err := term.Exprs(term.List(keys))
	return &Grouped{input: df.derive(df.relation, err), keys: exprs}
}

// Rollup is GroupBy for each prefix of the keys. The keys that a group leaves out are NULL.
func (df *DataFrame) Rollup(keys ...Refs) *Grouped {
	grouped := df.GroupBy(keys...)
	grouped.sets = spec.Rollup
	return grouped
}

// Cube is Rollup for each subset of the keys.
func (df *DataFrame) Cube(keys ...Refs) *Grouped {
	grouped := df.GroupBy(keys...)
	grouped.sets = spec.Cube
	return grouped
}

// Agg aggregates all the rows into one.
func (df *DataFrame) Agg(columns ...Column) *DataFrame { return df.GroupBy().Agg(columns...) }

// Agg returns a row for each group: its keys, and then the given columns.
func (g *Grouped) Agg(columns ...Column) *DataFrame {
	exprs, err := term.Exprs(term.List([]Refs{columns}))
	aggregate, invalid := g.input.here().Aggregate(g.keys, exprs, g.sets)
	return g.input.derive(aggregate, err, invalid)
}

// Count returns the keys of each group, and its number of rows as "count".
func (g *Grouped) Count() *DataFrame {
	return g.Agg(Column(term.Call("count", term.Of("*"))).As("count"))
}

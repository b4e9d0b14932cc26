package dataframe

import (
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// Grouped is a DataFrame's rows in groups, ready to be aggregated.
type Grouped struct {
	input *DataFrame
	keys  []spec.Expr
	sets  func(sqlerr.Span, [][]spec.Expr) (*spec.GroupingSets, error) // nil for plain groups
}

// GroupBy puts rows with equal keys in one group. Without keys, all the rows are one.
func (df *DataFrame) GroupBy(keys ...Refs) *Grouped {
	exprs, err := term.Exprs(term.List(keys))
	if slices.ContainsFunc(exprs, func(e spec.Expr) bool { _, star := e.(*spec.Star); return star }) {
		err = term.Misuse("GroupBy takes no star. Name the keys, or use Distinct.")
	}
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
	aggregate := &spec.Aggregate{At: callsite.Here(), Input: g.input.relation, Exprs: slices.Concat(g.keys, exprs)}
	// By position, as a name could be taken for an alias among the columns, or for the keyword ALL.
	for i, key := range g.keys {
		aggregate.GroupBy = append(aggregate.GroupBy, &spec.Ordinal{At: key.Span(), Position: i + 1})
	}
	if g.sets != nil && err == nil {
		var sets *spec.GroupingSets
		sets, err = g.sets(aggregate.At, slices.Collect(slices.Chunk(aggregate.GroupBy, 1)))
		aggregate.GroupBy = []spec.Expr{sets}
	}
	return g.input.derive(aggregate, err)
}

// Count returns the keys of each group, and its number of rows as "count".
func (g *Grouped) Count() *DataFrame {
	return g.Agg(Column(term.Call("count", term.Of("*"))).As("count"))
}

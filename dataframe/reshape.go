package dataframe

import (
	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/planner/spec"
)

// Pivoted is groups whose aggregates are spread over a column for each value of a key.
type Pivoted struct {
	groups *Grouped
	key    spec.Expr
	values []spec.Expr // nil for all that there are
}

// Pivot makes a column for each of some constants that a key takes. Without any, each action first looks them up.
func (g *Grouped) Pivot[C Ref](key C, values ...any) *Pivoted {
	terms := []term.Term{term.Of(key)}
	for _, value := range values {
		terms = append(terms, term.Constant(value))
	}
	exprs, err := term.Exprs(terms)
	if err == nil && g.sets != nil {
		err = term.Misuse("Pivot follows GroupBy, not Rollup or Cube.")
	}
	pivoted := &Pivoted{groups: &Grouped{input: g.input.derive(g.input.relation, err), keys: g.keys}}
	if err == nil {
		pivoted.key, pivoted.values = exprs[0], exprs[1:]
	}
	return pivoted
}

// Agg returns a row for each group: its keys, and then the given columns for each value.
func (p *Pivoted) Agg(columns ...Column) *DataFrame {
	input := p.groups.input
	aggregates, err := term.Exprs(term.List([]Refs{columns}))
	if len(p.values) == 0 {
		return input.derive(input.here().PivotAll(input.engine, p.groups.keys, p.key, aggregates), err)
	}
	return input.derive(input.here().Pivot(p.groups.keys, p.key, p.values, aggregates), err)
}

// Unpivot turns each row into one for each of the value columns: the ids, that column's name, and its value.
// Without value columns it takes all but the ids.
func (df *DataFrame) Unpivot(ids, values []string, nameColumn, valueColumn string) *DataFrame {
	columns := func(names []string) (exprs []spec.Expr) {
		for _, name := range names {
			exprs = append(exprs, &spec.Column{At: callsite.Here(), Name: spec.Name{name}})
		}
		return exprs
	}
	return df.derive(df.here().Unpivot(columns(ids), columns(values), nameColumn, valueColumn))
}

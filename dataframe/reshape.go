package dataframe

import (
	"context"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// mostPivotValues is Spark's default for spark.sql.pivotMaxValues.
const mostPivotValues = 10_000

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
	at, input := callsite.Here(), p.groups.input
	aggregates, err := term.Exprs(term.List([]Refs{columns}))
	keyed := &spec.Project{At: at, Input: input.relation, Exprs: append([]spec.Expr{&spec.Star{At: at}}, p.groups.keys...)}
	return input.derive(analyzer.Derive(spec.Node{At: at}, func(ctx context.Context, _ []analyzer.Input) (_ spec.Relation, err error) {
		pivot := &spec.Pivot{At: at, Input: keyed, Aggregates: aggregates, Columns: []spec.Expr{p.key}, Values: p.values, LastKeys: new(len(p.groups.keys))}
		if len(p.values) == 0 {
			pivot.Values, err = p.findValues(ctx, at)
		}
		return pivot, err
	}), err)
}

func (p *Pivoted) findValues(ctx context.Context, at sqlerr.Span) (values []spec.Expr, _ error) {
	input := p.groups.input
	distinct := &spec.Distinct{At: at, Input: &spec.Project{At: at, Input: input.relation, Exprs: []spec.Expr{p.key}}}
	query, err := input.engine.Analyze(ctx, &spec.Sort{At: at, Input: distinct, Keys: []spec.SortKey{{Expr: &spec.Ordinal{Position: 1}, NullsFirst: true}}})
	if err != nil {
		return nil, err
	}
	err = query.Run(ctx, func(batch *vector.Batch) error {
		for row := range int32(batch.Len) {
			values = append(values, &spec.Value{At: at, Value: batch.Columns[0].Clone([]int32{row})})
		}
		if len(values) > mostPivotValues {
			return sqlerr.New("PIVOT_VALUES_LIMIT_EXCEEDED", "The key of Pivot has more than %d values. Name those that you want.", mostPivotValues)
		}
		return nil
	})
	return values, err
}

// Unpivot turns each row into one for each of the value columns: the ids, that column's name, and its value.
// Without value columns it takes all but the ids.
func (df *DataFrame) Unpivot(ids, values []string, nameColumn, valueColumn string) *DataFrame {
	ids, values = slices.Clone(ids), slices.Clone(values)
	return df.withInput(func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error) {
		turned := values
		for _, column := range input.Columns {
			if len(values) == 0 && !slices.ContainsFunc(ids, func(id string) bool { return isNamed(column, id) }) {
				turned = append(turned, column.Name)
			}
		}
		if len(turned) == 0 {
			return nil, sqlerr.New("UNPIVOT_REQUIRES_VALUE_COLUMNS", "Unpivot needs a column that is no id.")
		}
		kept := &spec.Project{At: at, Input: input.Relation}
		unpivot := &spec.Unpivot{At: at, Input: kept, NameColumn: nameColumn, ValueColumns: []string{valueColumn}, KeepNulls: true}
		for i, name := range slices.Concat(ids, turned) {
			column := &spec.Column{At: at, Name: spec.Name{name}}
			if kept.Exprs = append(kept.Exprs, column); i >= len(ids) {
				unpivot.Groups = append(unpivot.Groups, spec.UnpivotGroup{Columns: []spec.Expr{column}})
			}
		}
		return unpivot, nil
	})
}

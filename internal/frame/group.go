package frame

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// Sets makes grouping sets of some keys, as spec.Rollup does.
type Sets func(sqlerr.Span, [][]spec.Expr) (*spec.GroupingSets, error)

// Aggregate returns a row for each group: its keys, and then the given columns. Sets may be nil.
func (f Of) Aggregate(keys, columns []spec.Expr, sets Sets) (spec.Relation, error) {
	if slices.ContainsFunc(keys, func(e spec.Expr) bool { _, star := e.(*spec.Star); return star }) {
		return nil, sqlerr.Place(errValue("A star is no key to group by. Name the keys, or drop duplicates."), f.At)
	}
	aggregate := &spec.Aggregate{At: f.At, Input: f.Input, Exprs: slices.Concat(keys, columns)}
	// By position, as a name could be taken for an alias among the columns, or for the keyword ALL.
	for i, key := range keys {
		aggregate.GroupBy = append(aggregate.GroupBy, &spec.Ordinal{At: key.Span(), Position: i + 1})
	}
	if sets == nil {
		return aggregate, nil
	}
	all, err := sets(f.At, slices.Collect(slices.Chunk(aggregate.GroupBy, 1)))
	aggregate.GroupBy = []spec.Expr{all}
	return aggregate, err
}

// Pivot returns a row for each group: its keys, and then the aggregates for each of some values of a column.
func (f Of) Pivot(keys []spec.Expr, column spec.Expr, values, aggregates []spec.Expr) spec.Relation {
	// A key may have the name of a column that the aggregates read, so it takes that name last.
	list := []spec.Expr{&spec.Star{At: f.At}}
	var names []Renaming
	for i, key := range keys {
		if named, ok := key.(*spec.As); ok {
			names = append(names, Renaming{From: "(key " + strconv.Itoa(i) + ")", To: named.Name})
			key = as(named.Expr, names[len(names)-1].From)
		}
		list = append(list, key)
	}
	pivot := &spec.Pivot{At: f.At, Input: f.project(list...), Aggregates: aggregates, Columns: []spec.Expr{column}, Values: values, LastKeys: new(len(keys))}
	return f.then(pivot).Rename(names...)
}

// mostPivotValues is Spark's default for spark.sql.pivotMaxValues.
const mostPivotValues = 10_000

// PivotValues runs a query for the distinct values of a column, in order.
func (f Of) PivotValues(ctx context.Context, e *engine.Engine, column spec.Expr) (values []spec.Expr, _ error) {
	distinct := &spec.Distinct{At: f.At, Input: f.project(column)}
	query, err := e.Analyze(ctx, &spec.Sort{At: f.At, Input: distinct, Keys: []spec.SortKey{{Expr: &spec.Ordinal{Position: 1}, NullsFirst: true}}})
	if err != nil {
		return nil, err
	}
	err = query.Run(ctx, func(batch *vector.Batch) error {
		for row := range int32(batch.Len) {
			values = append(values, &spec.Value{At: f.At, Value: batch.Columns[0].Clone([]int32{row})})
		}
		if len(values) > mostPivotValues {
			return sqlerr.New("PIVOT_VALUES_LIMIT_EXCEEDED", "The key of a pivot has more than %d values. Name those that you want.", mostPivotValues)
		}
		return nil
	})
	return values, err
}

// PivotAll is Pivot for all the values that the column has each time the plan is analyzed.
func (f Of) PivotAll(e *engine.Engine, keys []spec.Expr, column spec.Expr, aggregates []spec.Expr) spec.Relation {
	return analyzer.Derive(spec.Node{At: f.At}, func(ctx context.Context, _ []analyzer.Input) (spec.Relation, error) {
		values, err := f.PivotValues(ctx, e, column)
		return f.Pivot(keys, column, values, aggregates), err
	})
}

// Unpivot turns each row into one for each of some values: the ids, that value's name, and the value. Nil takes all columns but the ids.
func (f Of) Unpivot(ids, values []spec.Expr, nameColumn, valueColumn string) spec.Relation {
	return f.derive(func(input analyzer.Input) (spec.Relation, error) {
		turned := values
		if values == nil {
			turned = exprsOf(input.Columns)
			for _, id := range ids {
				places, err := input.Find(id)
				if err != nil {
					return nil, err
				}
				for _, i := range places {
					turned[i] = nil
				}
			}
			turned = slices.DeleteFunc(turned, func(e spec.Expr) bool { return e == nil })
		}
		if len(turned) == 0 {
			return nil, sqlerr.New("UNPIVOT_REQUIRES_VALUE_COLUMNS", "Unpivot needs a column that is no id.")
		}
		return f.then(f.then(input.Relation).project(slices.Concat(ids, turned)...)).derive(func(both analyzer.Input) (spec.Relation, error) {
			unpivot := &spec.Unpivot{At: f.At, Input: both.Relation, NameColumn: nameColumn, ValueColumns: []string{valueColumn}, KeepNulls: true}
			for _, column := range both.Columns[min(len(ids), len(both.Columns)):] {
				unpivot.Groups = append(unpivot.Groups, spec.UnpivotGroup{Columns: []spec.Expr{column.Expr}})
			}
			return unpivot, nil
		}), nil
	})
}

// Transpose gives a column for each value of an index, or of the first column for nil, and a row for each other column.
// Each value of the index must stand in one row.
func (f Of) Transpose(ctx context.Context, e *engine.Engine, index spec.Expr) (spec.Relation, error) {
	const indexName, keyName, valueName = "(index)", "key", "(value)"
	indexed := f.derive(func(input analyzer.Input) (spec.Relation, error) {
		places, err := input.Find(index)
		if index == nil && len(input.Columns) > 0 {
			places = []int{0}
		}
		if err != nil || len(places) == 0 {
			return nil, cmp.Or(err, error(sqlerr.New("TRANSPOSE_INVALID_INDEX_COLUMN", "The index must be one of the columns.")))
		}
		list := exprsOf(input.Columns)
		list[places[0]] = as(list[places[0]], indexName)
		return f.then(f.then(input.Relation).project(list...)).filter(f.call("isnotnull", f.column(indexName))), nil
	})
	query, err := e.Analyze(ctx, indexed)
	if err != nil {
		return nil, err
	}
	var names []spec.Expr
	for _, field := range query.Schema() {
		names = append(names, f.text(field.Name))
	}
	key := f.column(indexName)
	values, err := f.then(indexed).PivotValues(ctx, e, key)
	long := f.then(f.then(indexed).Unpivot([]spec.Expr{key}, nil, keyName, valueName))
	repeated := f.call("raise_error", f.text("gosql does not support transposing rows that have the same index."))
	only := f.call("if", f.call(">", f.call("count", key), f.integer(1)), repeated, f.call("first", f.column(valueName)))
	position := f.call("array_position", f.call("array", names...), f.column(keyName))
	return &spec.Sort{At: f.At, Input: long.Pivot([]spec.Expr{f.column(keyName)}, key, values, []spec.Expr{only}), Keys: []spec.SortKey{{Expr: position}}}, err
}

// Crosstab counts the rows for each value of a, down a first column of some name, and of b, across the others.
func (f Of) Crosstab(e *engine.Engine, a, b spec.Expr, name string) spec.Relation {
	text := func(column spec.Expr) spec.Expr {
		return f.call("coalesce", f.cast(column, types.String), f.text("null"))
	}
	counts := f.PivotAll(e, []spec.Expr{as(text(a), name)}, text(b), []spec.Expr{f.call("count", f.integer(1))})
	return f.then(counts).FillNulls(&spec.Literal{At: f.At, Type: types.Long}, nil)
}

package estimate

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

// Splits returns those of a scan's splits in which, by their statistics, a row might meet all the conditions.
func Splits(scan *plan.Scan, conditions []expr.Expr) []int {
	sizes := scan.Table.SplitRows()
	b := &bounds{scan: scan, positions: expr.Positions(scan.Columns), known: map[expr.ID]*columnBounds{}, stats: vector.Batch{Len: len(sizes)}}
	excluded := make([]bool, len(sizes))
	if predicate, err := expr.CompilePredicate(b.columnsFor(expr.And(conditions...))); err == nil {
		rest := excluded
		// The test only compares, so it cannot fail.
		_ = b.stats.Chunks(func(chunk *vector.Batch) error {
			splits, err := predicate.Select(chunk)
			for _, split := range splits {
				rest[split] = true
			}
			rest = rest[chunk.Len:]
			return err
		})
	}
	var splits []int
	for split, size := range sizes {
		if size > 0 && !excluded[split] {
			splits = append(splits, split)
		}
	}
	return splits
}

// bounds is a table's statistics as a relation, with a row for each split.
type bounds struct {
	scan      *plan.Scan
	positions map[expr.ID]int
	known     map[expr.ID]*columnBounds
	columns   []*expr.Column
	stats     vector.Batch
}

type columnBounds struct{ least, greatest, noNulls, allNulls expr.Expr }

func (b *bounds) columnsFor(condition expr.Expr) ([]*expr.Column, expr.Expr) {
	test := b.excludes(condition)
	return b.columns, test
}

func (b *bounds) add(t types.Type, values *vector.Vector) expr.Expr {
	if values == nil {
		return expr.Null(t)
	}
	b.columns, b.stats.Columns = append(b.columns, expr.NewColumn("bound", t)), append(b.stats.Columns, values)
	return b.columns[len(b.columns)-1]
}

// of returns the bounds of a column, or of its cast to a wider type, or else nil.
func (b *bounds) of(e expr.Expr) *columnBounds {
	if call, ok := e.(*expr.Call); ok && function.KeepsOrder(call.Function) {
		inner := b.of(call.Args[0])
		if inner == nil {
			return nil
		}
		return &columnBounds{call.WithChildren([]expr.Expr{inner.least}), call.WithChildren([]expr.Expr{inner.greatest}), inner.noNulls, inner.allNulls}
	}
	column, ok := e.(*expr.Column)
	if !ok || column.Type().IsNested() {
		return nil
	}
	if b.known[column.ID] == nil {
		stats, sizes := b.scan.Table.Stats(b.scan.Fields[b.positions[column.ID]]), b.scan.Table.SplitRows()
		none, all := make([]bool, len(sizes)), make([]bool, len(sizes))
		for split, nulls := range stats.Nulls {
			none[split], all[split] = nulls == 0, nulls == sizes[split]
		}
		b.known[column.ID] = &columnBounds{
			least: b.add(column.Type(), stats.Min), greatest: b.add(column.Type(), stats.Max),
			noNulls: b.add(types.Boolean, vector.Of(types.Boolean, none...)), allNulls: b.add(types.Boolean, vector.Of(types.Boolean, all...)),
		}
	}
	return b.known[column.ID]
}

// excludes returns a test of the statistics that is true only where no row can meet the condition.
func (b *bounds) excludes(condition expr.Expr) expr.Expr {
	switch e := condition.(type) {
	case *expr.InSet:
		if column := b.of(e.Value); column != nil {
			return column.missesAll(e.Set)
		}
	case *expr.Call:
		return b.excludesCall(e.Function.Name, e.Args)
	}
	return expr.Bool(false)
}

func (b *bounds) excludesCall(name string, args []expr.Expr) expr.Expr {
	switch name {
	case "and", "or":
		tests := make([]expr.Expr, len(args))
		for i, arg := range args {
			tests[i] = b.excludes(arg)
		}
		if name == "and" {
			return expr.Or(tests...)
		}
		return expr.And(tests...)
	case "isnull", "isnotnull":
		if column := b.of(args[0]); column != nil && name == "isnull" {
			return column.noNulls
		} else if column != nil {
			return column.allNulls
		}
	case "=", "<", "<=", ">", ">=":
		for i, arg := range args {
			if value, ok := args[1-i].(*expr.Literal); ok && b.of(arg) != nil {
				return b.of(arg).outside(name, value)
			}
			name = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}[name]
		}
	}
	return expr.Bool(false)
}

// outside tests that no value of the column stands in the relation to the given one.
func (c *columnBounds) outside(relation string, value expr.Expr) expr.Expr {
	switch relation {
	case "=":
		return expr.Or(c.outside("<=", value), c.outside(">=", value))
	case "<", "<=":
		return expr.Or(c.allNulls, expr.Apply("not", expr.Apply(relation, c.least, value)))
	}
	return expr.Or(c.allNulls, expr.Apply("not", expr.Apply(relation, c.greatest, value)))
}

// missesAll tests that the column has none of a flat vector's values. It takes many of them as a few ranges.
func (c *columnBounds) missesAll(values *vector.Vector) expr.Expr {
	const mostRanges = 16
	rows := vector.SelectValid(slices.Clone(vector.AllRows(values.Len)), values)
	slices.SortFunc(rows, func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) })
	literal := func(row int32) expr.Expr { return &expr.Literal{Value: values.Clone([]int32{row})} }
	var tests []expr.Expr
	for some := range slices.Chunk(rows, len(rows)/mostRanges+1) {
		tests = append(tests, expr.Or(c.outside(">=", literal(some[0])), c.outside("<=", literal(some[len(some)-1]))))
	}
	return expr.And(tests...)
}

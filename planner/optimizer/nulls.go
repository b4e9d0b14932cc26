package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/planner/plan"
)

// neverNull reports whether e is sure to have a value on every row of n.
func neverNull(n plan.Node, e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Literal:
		return !expr.IsNull(e)
	case *expr.Call:
		return function.KeepsOrder(e.Function) && neverNull(n, e.Args[0])
	case *expr.Aggregation:
		return !function.EmptyResult(e.Function).IsNull(0)
	case *expr.Column:
		position, defined := expr.Positions(n.Output())[e.ID]
		return defined && columnNeverNull(n, e, position)
	}
	return false
}

func columnNeverNull(n plan.Node, column *expr.Column, position int) bool {
	switch n := n.(type) {
	case *plan.Scan:
		nulls := n.Table.Stats(n.Fields[position]).Nulls
		return nulls != nil && !slices.ContainsFunc(nulls, func(count int64) bool { return count != 0 })
	case *plan.Local:
		return n.Rows.Columns[position].Valid == nil
	case *plan.Range:
		return true
	case *plan.Filter, *plan.Sort, *plan.Limit:
		return columnNeverNull(n.Inputs()[0], column, position)
	case *plan.Project:
		return neverNull(n.Input, n.Items[position].Expr)
	case *plan.Aggregate:
		return neverNull(n.Input, slices.Concat(n.Keys, n.Calls)[position].Expr)
	case *plan.Join:
		return !n.Kind.KeepsRight() && neverNull(n.Left, column) || !n.Kind.KeepsLeft() && neverNull(n.Right, column)
	}
	return false
}

// rejectsNulls reports whether a condition cannot be true when all the given columns are NULL.
func rejectsNulls(condition expr.Expr, columns expr.ColumnSet) bool {
	rejects := func(e expr.Expr) bool { return rejectsNulls(e, columns) }
	if terms := expr.ArgsOf(condition, "and"); terms != nil {
		return slices.ContainsFunc(terms, rejects)
	}
	if terms := expr.ArgsOf(condition, "or"); terms != nil {
		return !slices.ContainsFunc(terms, func(e expr.Expr) bool { return !rejects(e) })
	}
	if args := expr.ArgsOf(condition, "isnotnull"); args != nil {
		condition = args[0]
	}
	return becomesNull(condition, columns)
}

func becomesNull(e expr.Expr, columns expr.ColumnSet) bool {
	switch e := e.(type) {
	case *expr.Column:
		return columns.Has(e)
	case *expr.InSet:
		return becomesNull(e.Value, columns)
	case *expr.Call:
		return !e.Declaration().SeesNulls && slices.ContainsFunc(e.Args, func(arg expr.Expr) bool { return becomesNull(arg, columns) })
	}
	return false
}

// countRows turns the count of a column that is never NULL into that of the rows, which need not read it.
func countRows(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return n
	}
	return plan.MapExprs(n, func(e expr.Expr) expr.Expr {
		call, ok := e.(*expr.Aggregation)
		if !ok || call.Function.Name != "count" || call.Distinct || len(call.Args) != 1 || !neverNull(aggregate.Input, call.Args[0]) {
			return e
		}
		rows := expr.ApplyAggregate("count")
		rows.Filter = call.Filter
		return rows
	})
}

package planner

import (
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

func (r *run) aggregate(n *plan.Aggregate, d demand, groups float64) (exec.Rows, error) {
	size := exec.Estimate{Rows: r.estimator.Size(n.Input).Rows, Groups: groups}
	if expand, ok := n.Input.(*plan.Expand); ok {
		if sets, calls := asGroupingSets(n, expand); sets != nil {
			columns := expr.ColumnsOf(slices.Concat(sets...)...).Sorted()
			return r.above(expand.Input, demand{columns: expr.SetOf(columns).Add(calls...)}, func(input exec.Rows) (exec.Rows, error) {
				return r.query.AggregateSets(input, columns, sets, aggregations(calls), n.Output(), size), nil
			})
		}
		if copies := asCopies(n, expand); copies != nil {
			return r.above(expand.Input, demand{columns: expr.ColumnsOf(plan.Exprs(expand)...)}, func(input exec.Rows) (exec.Rows, error) {
				return r.query.AggregateCopies(input, copies, n.Output(), size), nil
			})
		}
	}
	if len(n.Keys) == 1 {
		size.KeySpan = r.estimator.Span(n.Keys[0].Expr, r.estimator.Size(n.Input))
	}
	d = demand{columns: expr.ColumnsOf(plan.Exprs(n)...), filters: d.filters.through(n.Keys)}
	if s, promises := extremesOf(n); s != nil {
		return r.extremes(n, s, promises, func(only narrowing) (exec.Rows, error) {
			return r.aggregateRows(n, demand{columns: d.columns, narrowing: only}, size)
		})
	}
	return r.aggregateRows(n, d, size)
}

func (r *run) aggregateRows(n *plan.Aggregate, d demand, size exec.Estimate) (exec.Rows, error) {
	return r.above(n.Input, d, func(input exec.Rows) (exec.Rows, error) {
		if isInline(n.Input) && slices.ContainsFunc(n.Calls, func(call plan.Named) bool { return call.Column.Type().IsFloating() }) {
			return r.query.AggregateInline(input, plan.Values(n.Keys), aggregations(plan.Values(n.Calls)), n.Output()), nil
		}
		return r.query.Aggregate(input, plan.Values(n.Keys), aggregations(plan.Values(n.Calls)), n.Output(), size), nil
	})
}

func isInline(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project, *plan.Filter:
		return isInline(n.Inputs()[0])
	case *plan.Local:
		return n.Rows.Len <= vector.BatchRows
	}
	return false
}

func aggregations(calls []expr.Expr) []*expr.Aggregation {
	typed := make([]*expr.Aggregation, len(calls))
	for i, call := range calls {
		typed[i] = call.(*expr.Aggregation)
	}
	return typed
}

// asGroupingSets returns the keys for each copy of a row and the calls, in terms of the
// expansion's input, if the calls see the same in all copies. Otherwise it returns nil.
func asGroupingSets(n *plan.Aggregate, expand *plan.Expand) (sets [][]expr.Expr, calls []expr.Expr) {
	for i, row := range expand.Rows {
		values := plan.Pairing(expand.Columns, row)
		keys, own := expr.SubstituteAll(plan.Values(n.Keys), values), expr.SubstituteAll(plan.Values(n.Calls), values)
		if i > 0 && !slices.EqualFunc(own, calls, expr.Equal) || slices.ContainsFunc(keys, isComputed) || slices.ContainsFunc(own, plan.HasSubquery) {
			return nil, nil
		}
		sets, calls = append(sets, keys), own
	}
	// Without a column to group by, no input would still give a state.
	if len(expr.ColumnsOf(slices.Concat(sets...)...)) == 0 {
		return nil, nil
	}
	return sets, calls
}

// asCopies returns the keys and the calls for each copy of a row in terms of the expansion's input, or nil if those need the copies themselves.
func asCopies(n *plan.Aggregate, expand *plan.Expand) (copies []exec.Copy) {
	isOrdered := func(call *expr.Aggregation) bool { return call.Function.Aggregate().OrderSensitive }
	if len(n.Keys) == 0 || len(expand.Rows) > exec.MostSetsApart || slices.ContainsFunc(aggregations(plan.Values(n.Calls)), isOrdered) ||
		slices.ContainsFunc(slices.Concat(plan.Exprs(n), plan.Exprs(expand)), func(e expr.Expr) bool { return expr.IsVolatile(e) || plan.HasSubquery(e) }) {
		return nil
	}
	for _, row := range expand.Rows {
		values := plan.Pairing(expand.Columns, row)
		copies = append(copies, exec.Copy{Keys: expr.SubstituteAll(plan.Values(n.Keys), values), Calls: aggregations(expr.SubstituteAll(plan.Values(n.Calls), values))})
	}
	return copies
}

func isComputed(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Column, *expr.Literal:
		return false
	}
	return true
}

package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// leastReduction is how many rows a group must be expected to have for an extra aggregation to pay.
const leastReduction = 4

// aggregateEarly aggregates the right side of an outer join by its join keys first, where the aggregation
// above reads that side only in its calls. Rows with equal keys match the same left rows, so their partial
// results can stand for them. Inner joins are left alone: their filters usually drop most rows first.
func (o *optimizer) aggregateEarly(n plan.Node) plan.Node {
	return plan.Rewrite(n, func(n plan.Node) plan.Node {
		if aggregate, ok := n.(*plan.Aggregate); ok {
			if j, ok := aggregate.Input.(*plan.Join); ok && j.Kind == plan.LeftOuter {
				if early := o.splitAggregate(aggregate, j); early != nil {
					return early
				}
			}
		}
		return n
	})
}

func (o *optimizer) splitAggregate(n *plan.Aggregate, j *plan.Join) plan.Node {
	right := expr.SetOf(j.Right.Output())
	keys, rest := j.Keys()
	if len(keys) == 0 || len(rest) > 0 || slices.ContainsFunc(plan.Values(n.Keys), func(e expr.Expr) bool { return right.Touches(e) || expr.IsVolatile(e) }) {
		return nil
	}
	early := &plan.Aggregate{Input: j.Right, Keys: plan.Pass(expr.ColumnsOf(j.Condition).Keep(j.Right.Output()))}
	late := &plan.Aggregate{Input: join(plan.LeftOuter, j.Left, early, j.Condition), Keys: n.Keys}
	results := plan.Pass(plan.Columns(n.Keys))
	for _, item := range n.Calls {
		call := item.Expr.(*expr.Aggregation)
		merger := map[string]string{"count": "sum", "min": "min", "max": "max"}[call.Function.Name]
		// A left row without a match must count for nothing, and a right one must not raise an error.
		if merger == "" || len(call.Args) != 1 || !becomesNull(call.Args[0], right) || !right.Covers(call) || expr.CanFail(call) || expr.IsVolatile(call) {
			return nil
		}
		partial := plan.Define(item.Column.Name, call)
		merged := plan.Define(item.Column.Name, expr.ApplyAggregate(merger, partial.Column))
		early.Calls, late.Calls = append(early.Calls, partial), append(late.Calls, merged)
		results = append(results, plan.Named{Column: item.Column, Expr: orEmptyResult(merged.Column, call)})
	}
	// A small left side would pick out few right rows.
	groups := o.estimator.Size(early).Rows
	if groups*leastReduction > o.estimator.Size(j.Right).Rows || groups > leastReduction*o.estimator.Size(j.Left).Rows {
		return nil
	}
	return &plan.Project{Input: late, Items: results}
}

package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// withoutRepeatedKeys keeps one row for each key of the right side of a semi or anti join, which only asks
// whether there is any. A key of one column is left alone, since it is cheap to look up again.
func (g *joinGraph) withoutRepeatedKeys(j *plan.Join, right plan.Node) plan.Node {
	if j.Kind != plan.LeftSemi && j.Kind != plan.LeftAnti {
		return right
	}
	columns := expr.ColumnsOf(j.Condition).Keep(right.Output())
	// Grouping takes 0.0 and -0.0 as one value, which an expression might tell apart.
	isComputed := func(key plan.JoinKey) bool { return !contains(expr.List(columns), key.Right) }
	if keys, rest := j.Keys(); len(columns) < 2 || len(rest) > 0 || slices.ContainsFunc(keys, isComputed) {
		return right
	}
	distinct := &plan.Aggregate{Input: right, Keys: plan.Pass(columns)}
	size := g.estimator.Size(distinct)
	if size.Rows = min(size.Rows, g.estimator.Size(lowestWith(columns, right)).Rows); size.Rows*leastReduction > g.estimator.Size(right).Rows {
		return right
	}
	g.estimator.Remember(distinct, size)
	return distinct
}

// lowestWith returns the lowest part of a plan that has all the columns. They have at most about as many values as it has rows.
func lowestWith(columns []*expr.Column, n plan.Node) plan.Node {
	for _, input := range n.Inputs() {
		if len(expr.SetOf(input.Output()).Keep(columns)) == len(columns) {
			return lowestWith(columns, input)
		}
	}
	return n
}

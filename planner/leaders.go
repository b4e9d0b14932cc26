package planner

import (
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// leadersOf returns the only rows that a filter keeps of the window beneath it, as in "rank <= 10".
func leadersOf(n *plan.Filter) (leaders exec.Leaders) {
	window, ok := n.Input.(*plan.Window)
	if !ok || expr.IsVolatile(n.Condition) || slices.ContainsFunc(window.Over(), func(call *expr.Over) bool {
		return len(call.OrderBy) == 0 || !slices.Contains([]string{"row_number", "rank", "dense_rank"}, call.Function.Name)
	}) {
		return leaders
	}
	for _, condition := range expr.Conjuncts(n.Condition) {
		if expr.CanFail(condition) {
			break
		}
		for _, call := range window.Calls {
			if rank := upperBound(condition, call.Column); 0 < rank && rank <= exec.MostLeaders {
				return exec.Leaders{Rank: int(rank), Dense: call.Expr.(*expr.Over).Function.Name == "dense_rank"}
			}
		}
	}
	return leaders
}

// upperBound returns a number that a condition keeps an integer column from exceeding, or 0.
func upperBound(condition expr.Expr, column *expr.Column) int64 {
	for side, operators := range [][]string{{"=", "<", "<="}, {"=", ">", ">="}} {
		for _, operator := range operators {
			if args := expr.ArgsOf(condition, operator); args != nil && expr.Equal(args[side], column) {
				if bound, ok := args[1-side].(*expr.Literal); ok && !expr.IsNull(bound) {
					return bound.Value.Int(0)
				}
			}
		}
	}
	return 0
}

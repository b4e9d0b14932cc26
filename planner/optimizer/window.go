package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/window"
	"github.com/gosql/gosql/planner/plan"
)

// extractWindows moves the window functions of a node's expressions into Window nodes beneath it, one for each window.
func extractWindows(n plan.Node) plan.Node {
	if _, done := n.(*plan.Window); done || !slices.ContainsFunc(plan.Exprs(n), expr.HasWindow) {
		return n
	}
	input := n.Inputs()[0]
	var windows []*plan.Window
	extract := func(e expr.Expr) expr.Expr {
		over, ok := e.(*expr.Over)
		if !ok {
			return e
		}
		// A call that reads another's result has to come after it.
		at := slices.IndexFunc(windows, func(w *plan.Window) bool {
			return over.SameWindow(w.Calls[0].Expr.(*expr.Over)) && !slices.ContainsFunc(windows[slices.Index(windows, w):], func(later *plan.Window) bool {
				return expr.SetOf(plan.Columns(later.Calls)).Touches(over)
			})
		})
		if at < 0 {
			at, windows = len(windows), append(windows, &plan.Window{Input: input})
			input = windows[at]
		}
		w := windows[at]
		if known := slices.IndexFunc(w.Calls, func(call plan.Named) bool { return expr.Equal(call.Expr, over) }); known >= 0 {
			return w.Calls[known].Column
		}
		w.Calls = append(w.Calls, plan.Define(over.Function.Name, over))
		return w.Calls[len(w.Calls)-1].Column
	}
	extracted := plan.MapExprs(n, func(e expr.Expr) expr.Expr { return expr.Rewrite(e, extract) })
	return plan.Select(plan.MapInputs(extracted, func(plan.Node) plan.Node { return input }), n.Output())
}

// numbered adds a column that counts from 1 the rows with equal keys.
func numbered(input plan.Node, keys []*expr.Column, order []expr.SortKey) (plan.Node, *expr.Column) {
	number := plan.Define("row_number", &expr.Over{Function: &window.Call{Name: "row_number", Result: types.Int}, PartitionBy: expr.List(keys), OrderBy: order})
	return &plan.Window{Input: input, Calls: []plan.Named{number}}, number.Column
}

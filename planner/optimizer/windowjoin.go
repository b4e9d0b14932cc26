package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// joinWindows computes aggregates over whole, large window partitions of a scan by reading it twice, which spares
// its rows a shuffle and a sort.
func (o *optimizer) joinWindows(n plan.Node) plan.Node {
	const leastPartitionRows, leastRows = 32, 1 << 16
	return plan.Rewrite(n, func(n plan.Node) plan.Node {
		w, ok := n.(*plan.Window)
		if !ok || !isPlainScan(w.Input) || slices.ContainsFunc(w.Over(), needsItsRows) {
			return n
		}
		again := plan.Copy(w.Input)
		copied, keys := plan.Pairing(w.Input.Output(), again.Output()), w.Over()[0].PartitionBy
		totals := &plan.Aggregate{Input: again}
		for _, key := range expr.SubstituteAll(keys, copied) {
			totals.Keys = append(totals.Keys, plan.Define("partition", key))
		}
		for i, over := range w.Over() {
			call := &expr.Aggregation{Function: over.Function.Aggregate, Args: expr.SubstituteAll(over.Inputs, copied)}
			totals.Calls = append(totals.Calls, plan.Named{Column: w.Calls[i].Column, Expr: call})
		}
		if rows := o.estimator.Size(w.Input).Rows; rows < max(leastRows, leastPartitionRows*o.estimator.Size(totals).Rows) || o.isSelective(w.Input) {
			return n
		}
		return join(plan.Inner, w.Input, pruneColumns(totals, expr.SetOf(totals.Output())), equate("<=>", keys, plan.Columns(totals.Keys))...)
	})
}

// needsItsRows reports whether a call is more than an aggregate of its whole partition, in any order.
func needsItsRows(over *expr.Over) bool {
	return !over.Function.AggregatesPartition() || len(over.OrderBy) > 0 || expr.IsVolatile(over) || plan.HasSubquery(over)
}

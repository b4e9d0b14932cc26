package optimizer

import (
	"maps"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

// pruneColumns drops what is computed or read only for columns that nothing needs.
func pruneColumns(n plan.Node, needed expr.ColumnSet) plan.Node {
	unneeded := func(item plan.Named) bool { return !needed.Has(item.Column) }
	switch node := n.(type) {
	case *plan.Scan:
		return &plan.Scan{Table: node.Table, Columns: needed.Keep(node.Columns), Fields: neededOf(node.Fields, node.Columns, needed)}
	case *plan.Local:
		return &plan.Local{Columns: needed.Keep(node.Columns), Rows: &vector.Batch{Len: node.Rows.Len, Columns: neededOf(node.Rows.Columns, node.Columns, needed)}}
	case *plan.Union:
		pruned := &plan.Union{Columns: needed.Keep(node.Columns)}
		for _, branch := range node.Branches {
			columns := neededOf(branch.Output(), node.Columns, needed)
			pruned.Branches = append(pruned.Branches, plan.Select(pruneColumns(branch, expr.SetOf(columns)), columns))
		}
		return pruned
	case *plan.Recursive:
		return plan.MapInputs(n, func(input plan.Node) plan.Node {
			return plan.Select(pruneColumns(input, expr.SetOf(input.Output())), input.Output())
		})
	case *plan.Window:
		calls := slices.DeleteFunc(slices.Clone(node.Calls), unneeded)
		if len(calls) == 0 {
			return pruneColumns(node.Input, needed)
		}
		n, needed = &plan.Window{Input: node.Input, Calls: calls}, maps.Clone(needed)
	case *plan.Chain:
		var items []plan.Named
		needed = maps.Clone(needed)
		for _, item := range slices.Backward(node.Items) {
			if needed.Has(item.Column) {
				items = append(items, item)
				needed.Add(item.Expr)
			}
		}
		if slices.Reverse(items); len(items) == 0 {
			return pruneColumns(node.Input, needed)
		}
		n = &plan.Chain{Input: node.Input, Items: items}
	case *plan.Project:
		n = &plan.Project{Input: node.Input, Items: slices.DeleteFunc(slices.Clone(node.Items), unneeded)}
		needed = expr.ColumnSet{}
	case *plan.Aggregate:
		calls := slices.DeleteFunc(slices.Clone(node.Calls), unneeded)
		if len(node.Keys)+len(calls) == 0 {
			return plan.OneRow()
		}
		n, needed = &plan.Aggregate{Input: node.Input, Keys: node.Keys, Calls: calls}, expr.ColumnSet{}
	case *plan.Expand:
		pruned := &plan.Expand{Input: node.Input, Columns: needed.Keep(node.Columns)}
		for _, row := range node.Rows {
			pruned.Rows = append(pruned.Rows, neededOf(row, node.Columns, needed))
		}
		n, needed = pruned, expr.ColumnSet{}
	default:
		needed = maps.Clone(needed)
	}
	needed.Add(plan.Exprs(n)...)
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return pruneColumns(input, needed) })
}

// neededOf keeps the items that stand in the places of needed columns.
func neededOf[T any](items []T, columns []*expr.Column, needed expr.ColumnSet) (kept []T) {
	for i, column := range columns {
		if needed.Has(column) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

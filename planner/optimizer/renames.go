package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// inlineRenames makes expressions read a column under its first name, and removes the projections that
// then compute nothing, so that none stands between joins. It also returns what the output columns became.
func inlineRenames(n plan.Node) (plan.Node, []expr.Expr) {
	r := renames{}
	return r.inline(n), expr.SubstituteAll(expr.List(n.Output()), r)
}

type renames map[expr.ID]expr.Expr

func (r renames) inline(original plan.Node) plan.Node {
	n := plan.MapExprs(plan.MapInputs(original, r.inline), func(e expr.Expr) expr.Expr { return expr.Substitute(e, r) })
	switch n := n.(type) {
	case *plan.Project:
		renamed, computed := partition(n.Items, isColumn)
		if n.Items = append(r.pass(renamed), computed...); len(computed) == 0 {
			return n.Input
		}
	case *plan.Aggregate:
		passed, defined := partition(n.Keys, isColumn)
		n.Keys = append(r.pass(passed), defined...)
	case *plan.Union, *plan.Recursive:
		// These take the columns of their inputs by position.
		originals := original.Inputs()
		return plan.MapInputs(n, func(input plan.Node) plan.Node {
			values := expr.SubstituteAll(expr.List(originals[0].Output()), r)
			originals = originals[1:]
			return &plan.Project{Input: input, Items: plan.Rename(plan.Renew(n.Output()), values)}
		})
	}
	return n
}

func isColumn(item plan.Named) bool {
	_, ok := item.Expr.(*expr.Column)
	return ok
}

// pass records the renames, and returns items that pass each of their sources through once.
func (r renames) pass(items []plan.Named) []plan.Named {
	seen := expr.ColumnSet{}
	var sources []*expr.Column
	for _, item := range items {
		source := item.Expr.(*expr.Column)
		if r[item.Column.ID] = source; !seen.Has(source) {
			seen[source.ID], sources = source, append(sources, source)
		}
	}
	return plan.Pass(sources)
}

// mergeProjections returns input with the given renames of its columns, in its own projection if it has one.
func mergeProjections(input plan.Node, renamed []plan.Named) plan.Node {
	project, ok := input.(*plan.Project)
	if !ok || len(expr.ColumnsOf(plan.Values(renamed)...)) < len(renamed) {
		if slices.EqualFunc(input.Output(), renamed, func(c *expr.Column, item plan.Named) bool { return c == item.Column }) {
			return input
		}
		return &plan.Project{Input: input, Items: renamed}
	}
	values := expr.SubstituteAll(plan.Values(renamed), plan.Definitions(project.Items))
	return &plan.Project{Input: project.Input, Items: plan.Rename(plan.Columns(renamed), values)}
}

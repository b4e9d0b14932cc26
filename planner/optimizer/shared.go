package optimizer

import (
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// sourcesOf lists the sources that a plan reads, each after those that it reads itself.
func sourcesOf(root plan.Node) (sources []*plan.Source) {
	seen := map[*plan.Source]bool{}
	var visit func(n plan.Node) bool
	visit = func(n plan.Node) bool {
		if shared, ok := n.(*plan.Shared); ok && !seen[shared.Source] {
			seen[shared.Source] = true
			plan.Any(shared.Source.Plan, visit)
			sources = append(sources, shared.Source)
		}
		return false
	}
	plan.Any(root, visit)
	return sources
}

// demands has, for each source, a condition on its columns for each reader. A row that meets none need not be computed.
type demands map[*plan.Source][]expr.Expr

func (d demands) collect(root plan.Node) {
	// Parents come first, so this knows the filter of the node that follows.
	var conditions []expr.Expr
	plan.Any(root, func(n plan.Node) bool {
		if shared, ok := n.(*plan.Shared); ok {
			safe, _ := partition(conditions, func(e expr.Expr) bool { return !expr.CanFail(e) && !expr.IsVolatile(e) && !plan.HasSubquery(e) })
			d[shared.Source] = append(d[shared.Source], expr.Substitute(expr.And(safe...), plan.Pairing(shared.Columns, shared.Source.Plan.Output())))
		}
		conditions = nil
		if filter, ok := n.(*plan.Filter); ok {
			conditions = expr.Conjuncts(filter.Condition)
		}
		return false
	})
}

// conditions returns what every row that is wanted of a source meets: any reader's condition, and what that implies for each column.
func (d demands) conditions(source *plan.Source) []expr.Expr {
	wanted := simplify(expr.Or(d[source]...))
	conditions := expr.Conjuncts(wanted)
	for _, condition := range conditions {
		columns := expr.ColumnsOf(condition).Sorted()
		for i := 0; len(columns) > 1 && i < len(columns); i++ {
			if weaker := implied(condition, expr.SetOf(columns[i:i+1])); weaker != nil {
				conditions = append(conditions, weaker)
			}
		}
	}
	return conditions
}

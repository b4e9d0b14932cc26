// Package optimizer rewrites an analyzed plan into one that gives the same rows sooner.
//
// It first lowers what no operator runs: correlated subqueries, lateral joins, set
// operations, DISTINCT aggregates and window functions within expressions. The subqueries that remain read no outer
// column and give one value. Then it improves the plan, a rule a file.
package optimizer

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
)

type optimizer struct {
	ctx       context.Context
	estimator *estimate.Estimator
	// lowered has the optimizer's own copy of each source, which it changes in place.
	lowered map[*plan.Source]*plan.Source
	refusal error
}

// Optimize returns the best plan that it finds, with the same output columns.
func Optimize(ctx context.Context, n plan.Node) (plan.Node, error) {
	o := newOptimizer(ctx)
	if n = o.lower(n); o.refusal != nil {
		return nil, o.refusal
	}
	return o.improve(n), nil
}

// Lower returns a plan that can run, and is otherwise as written. Tests compare it with the optimized one.
func Lower(ctx context.Context, n plan.Node) (plan.Node, error) {
	o := newOptimizer(ctx)
	n = o.lower(n)
	return n, o.refusal
}

func newOptimizer(ctx context.Context) *optimizer {
	return &optimizer{ctx: ctx, estimator: estimate.New(ctx, true), lowered: map[*plan.Source]*plan.Source{}}
}

// refuse fails the optimization. The rule that calls it goes on with any well-formed plan.
func (o *optimizer) refuse(feature string) {
	if o.refusal == nil {
		o.refusal = sqlerr.Unsupported("%s", feature)
	}
}

func (o *optimizer) lower(n plan.Node) plan.Node {
	output := n.Output()
	return plan.Select(plan.Rewrite(n, func(n plan.Node) plan.Node {
		n = plan.MapExprs(n, func(e expr.Expr) expr.Expr { return plan.MapSubqueryPlans(simplify(e), o.lower) })
		if slices.ContainsFunc(plan.Exprs(n), expr.HasWindow) {
			input := n.Inputs()[0]
			return o.lowerDownTo(extractWindows(n), input)
		}
		return o.lowerNode(n)
	}), output)
}

// lowerDownTo lowers the nodes above one that is done.
func (o *optimizer) lowerDownTo(n, done plan.Node) plan.Node {
	if n == done {
		return n
	}
	return o.lowerNode(plan.MapInputs(n, func(input plan.Node) plan.Node { return o.lowerDownTo(input, done) }))
}

func (o *optimizer) lowerNode(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Shared:
		if o.lowered[n.Source] == nil {
			o.lowered[n.Source] = &plan.Source{Plan: o.lower(n.Source.Plan)}
		}
		return &plan.Shared{Source: o.lowered[n.Source], Columns: n.Columns}
	case *plan.SetOperation:
		return lowerSetOperation(n)
	}
	n = o.decorrelate(n)
	if aggregate, ok := n.(*plan.Aggregate); ok {
		return o.lowerDistinctCalls(aggregate)
	}
	return n
}

// improve works from the top down to move filters, and then from the bottom up to order joins by what those leave.
func (o *optimizer) improve(n plan.Node) plan.Node {
	n = narrow(n)
	sources := sourcesOf(n)
	wanted := demands{}
	wanted.collect(n)
	for _, source := range slices.Backward(sources) {
		source.Plan = narrow(plan.Where(source.Plan, wanted.conditions(source)...))
		wanted.collect(source.Plan)
	}
	for _, source := range sources {
		source.Plan = o.arrange(source.Plan)
	}
	return o.arrange(n)
}

// narrow drops rows and columns as early as it can.
func narrow(n plan.Node) plan.Node {
	output := n.Output()
	n, values := inlineRenames(plan.Rewrite(n, countRows))
	n = pruneColumns(pushFilters(readFieldsApart(n), nil), expr.ColumnsOf(values...))
	return mapSubqueries(mergeProjections(n, plan.Rename(output, values)), narrow)
}

func (o *optimizer) arrange(n plan.Node) plan.Node {
	return mapSubqueries(plan.Select(o.splitAlternatives(o.orderJoins(o.aggregateEarly(o.joinWindows(n)))), n.Output()), o.arrange)
}

// mapSubqueries rewrites the plan of each outermost subquery, once however often it is written.
func mapSubqueries(n plan.Node, rewrite func(plan.Node) plan.Node) plan.Node {
	done := map[plan.Node]plan.Node{}
	once := func(n plan.Node) plan.Node {
		if done[n] == nil {
			done[n] = rewrite(n)
		}
		return done[n]
	}
	return plan.Rewrite(n, func(n plan.Node) plan.Node {
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return plan.MapSubqueryPlans(e, once) })
	})
}

// partition splits a list into the items that pass a test and the others.
func partition[T any](items []T, test func(T) bool) (passed, others []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			others = append(others, item)
		}
	}
	return passed, others
}

// equate compares two lists of values, place by place, with "=" or "<=>".
func equate[A, B expr.Expr](operator string, left []A, right []B) []expr.Expr {
	terms := make([]expr.Expr, len(left))
	for i := range left {
		if operator == "<=>" {
			terms[i] = expr.Identical(left[i], right[i])
		} else {
			terms[i] = expr.Apply(operator, left[i], right[i])
		}
	}
	return terms
}

func join(kind plan.JoinKind, left, right plan.Node, conditions ...expr.Expr) *plan.Join {
	return &plan.Join{Kind: kind, Left: left, Right: right, Condition: expr.And(conditions...)}
}

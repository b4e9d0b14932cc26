package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// splitAlternatives turns a join on one key OR another, which would try all pairs of rows, into a join for each key.
func (o *optimizer) splitAlternatives(n plan.Node) plan.Node {
	// Each input is computed once or twice for each key, which so many rows on the other side repay.
	const leastRows = 200
	return plan.Rewrite(n, func(n plan.Node) plan.Node {
		j, ok := n.(*plan.Join)
		if !ok {
			return n
		}
		branches, rest := keyedAlternatives(j)
		if branches == nil || min(o.estimator.Size(j.Left).Rows, o.estimator.Size(j.Right).Rows) < leastRows || !mayBeCopied(j) {
			return n
		}
		a := alternatives{Join: j, branches: branches, rest: rest}
		if a.mirrored = j.Kind == plan.RightOuter || !j.Kind.GivesLeft(); a.mirrored {
			a.Join, _ = j.Mirrored()
		}
		if parts := a.parts(); parts != nil {
			union := &plan.Union{Columns: j.Output()}
			for _, part := range parts {
				union.Branches = append(union.Branches, plan.Copy(plan.Select(part, j.Output())))
			}
			return union
		}
		return n
	})
}

// mayBeCopied is false for a large plan, since copies of copies would grow without bound.
func mayBeCopied(n plan.Node) bool {
	const mostNodes = 64
	nodes := 0
	return plan.Repeatable(n) && !plan.Any(n, func(n plan.Node) bool {
		_, recursive := n.(*plan.LastLevel)
		nodes++
		return recursive || nodes > mostNodes || len(plan.Subqueries(n)) > 0
	})
}

// keyedAlternatives returns, for a join without a key, the branches of an OR that each have one, and the other conditions.
func keyedAlternatives(j *plan.Join) (branches, rest []expr.Expr) {
	const mostBranches = 4
	hasNoKey := func(condition expr.Expr) bool {
		keys, _ := join(plan.Inner, j.Left, j.Right, condition).Keys()
		return len(keys) == 0
	}
	terms := expr.Conjuncts(j.Condition)
	for i, term := range terms {
		// One branch may be there to guard the next.
		if branches = expr.Disjuncts(term); 1 < len(branches) && len(branches) <= mostBranches && !expr.CanFail(term) &&
			hasNoKey(j.Condition) && !slices.ContainsFunc(branches, hasNoKey) {
			return branches, slices.Concat(terms[:i], terms[i+1:])
		}
	}
	return nil, nil
}

// alternatives is a join that gives its left side's columns.
type alternatives struct {
	*plan.Join
	branches, rest []expr.Expr
	mirrored       bool // the left side is the one to hold in memory
}

// parts returns plans that together give the join's rows, or nil.
func (a alternatives) parts() (parts []plan.Node) {
	unmatched := a.Left
	var notBefore []expr.Expr
	for _, branch := range a.branches {
		switch a.Kind {
		case plan.Inner, plan.LeftOuter:
			parts = append(parts, a.joined(plan.Inner, a.Left, branch, notBefore...))
		case plan.LeftSemi:
			parts = append(parts, a.joined(plan.LeftSemi, unmatched, branch))
		case plan.LeftAnti:
		default:
			return nil
		}
		unmatched = a.joined(plan.LeftAnti, unmatched, branch)
		notBefore = append(notBefore, expr.Apply("not", expr.Apply("<=>", branch, expr.Bool(true))))
	}
	if a.Kind == plan.LeftAnti || a.Kind == plan.LeftOuter {
		padding := plan.Rename(a.Right.Output(), valuesOrNulls(expr.List(a.Right.Output()), false))
		parts = append(parts, &plan.Project{Input: unmatched, Items: slices.Concat(plan.Pass(a.Left.Output()), padding)})
	}
	return parts
}

func (a alternatives) joined(kind plan.JoinKind, left plan.Node, branch expr.Expr, also ...expr.Expr) plan.Node {
	right, conditions := a.Right, slices.Concat([]expr.Expr{branch}, also, a.rest)
	if kind != plan.Inner { // Several of these stand in one tree.
		right = plan.Copy(right)
		conditions = expr.SubstituteAll(conditions, plan.Pairing(a.Right.Output(), right.Output()))
	}
	j := join(kind, left, right, conditions...)
	if a.mirrored {
		j, _ = j.Mirrored()
	}
	return j
}

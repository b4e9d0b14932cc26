package optimizer

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// pushFilters returns the rows of n that meet the conditions, each tested as early as it can be.
// Conditions keep their order, since an earlier one may guard a later one against an error.
func pushFilters(n plan.Node, conditions []expr.Expr) plan.Node {
	if slices.ContainsFunc(conditions, func(e expr.Expr) bool { return expr.IsBool(e, false) || expr.IsNull(e) }) {
		return plan.Empty(n.Output())
	}
	var pushed []expr.Expr
	switch n := n.(type) {
	case *plan.Filter:
		if expr.IsVolatile(n.Condition) {
			return plan.Where(pushFilters(n.Input, nil), append(expr.Conjuncts(n.Condition), conditions...)...)
		}
		return pushFilters(n.Input, append(expr.Conjuncts(n.Condition), conditions...))
	case *plan.Generate:
		if !expr.IsVolatile(n.List) {
			pushed, conditions = movable(conditions, expr.SetOf(n.Input.Output()).Covers)
		}
	case *plan.Chain:
		pushed, conditions = movable(conditions, expr.SetOf(n.Input.Output()).Covers)
	case *plan.Window:
		// A condition on the partition keys keeps or drops whole partitions.
		keys := expr.ColumnSet{}
		for _, key := range n.Over()[0].PartitionBy {
			if column, ok := key.(*expr.Column); ok {
				keys.Add(column)
			}
		}
		pushed, conditions = movable(conditions, keys.Covers)
	case *plan.Sort, *plan.Repartition:
		pushed, conditions = conditions, nil
	case *plan.Project:
		if !slices.ContainsFunc(plan.Values(n.Items), expr.IsVolatile) {
			pushed, conditions = translate(conditions, n.Items)
		}
	case *plan.Aggregate:
		// Without keys there is a row even for no input.
		if len(n.Keys) > 0 && !slices.ContainsFunc(plan.Values(n.Keys), expr.IsVolatile) {
			pushed, conditions = translate(conditions, n.Keys)
		}
	case *plan.Union:
		return plan.MapInputs(n, func(branch plan.Node) plan.Node {
			return pushFilters(branch, expr.SubstituteAll(conditions, plan.Pairing(n.Columns, branch.Output())))
		})
	case *plan.Join:
		return pushIntoJoin(n, conditions)
	}
	return plan.Where(plan.MapInputs(n, func(input plan.Node) plan.Node { return pushFilters(input, pushed) }), conditions...)
}

// movable splits conditions into those that pass a test and may run earlier, and the others.
// One that can fail does not overtake one that stays.
func movable(conditions []expr.Expr, test func(expr.Expr) bool) (moved, kept []expr.Expr) {
	blocked := false
	return partition(conditions, func(e expr.Expr) bool {
		moves := test(e) && (!blocked || !expr.CanFail(e))
		blocked = blocked || !moves
		return moves
	})
}

// translate rewrites the conditions that read only the defined columns in terms of their definitions.
func translate(conditions []expr.Expr, items []plan.Named) (translated, kept []expr.Expr) {
	if len(conditions) == 0 {
		return nil, nil
	}
	// Each level of projections could double a condition.
	const largestCondition = 256
	defined, values := expr.SetOf(plan.Columns(items)), plan.Definitions(items)
	moved, kept := movable(conditions, func(e expr.Expr) bool {
		if !defined.Covers(e) {
			return false
		}
		translated := expr.Substitute(e, values)
		return nodesIn(translated, largestCondition) < largestCondition || nodesIn(translated, math.MaxInt) <= nodesIn(e, math.MaxInt)
	})
	for _, condition := range expr.SubstituteAll(moved, values) {
		translated = append(translated, expr.Conjuncts(simplify(condition))...)
	}
	return translated, kept
}

// nodesIn counts the parts of an expression, up to a limit.
func nodesIn(e expr.Expr, limit int) (n int) {
	expr.Any(e, func(expr.Expr) bool {
		n++
		return n >= limit
	})
	return n
}

func pushIntoJoin(n *plan.Join, above []expr.Expr) plan.Node {
	left, right := expr.SetOf(n.Left.Output()), expr.SetOf(n.Right.Output())
	kind, on := narrowedKind(n.Kind, expr.And(above...), left, right), expr.Conjuncts(n.Condition)
	if expr.IsVolatile(n.Condition) {
		return plan.Where(plan.MapInputs(n, func(input plan.Node) plan.Node { return pushFilters(input, nil) }), above...)
	}
	if kind == plan.Inner {
		on, above = append(on, above...), nil
	}
	var toLeft, toRight []expr.Expr
	// The join's own condition may only remove rows that would not stay without a match.
	if !kind.KeepsLeft() {
		toLeft, on = takeConditions(on, left, right)
	}
	if !kind.KeepsRight() {
		toRight, on = takeConditions(on, right, left)
	}
	// One above it may only go to a side that it never fills with NULLs.
	var more []expr.Expr
	if !kind.KeepsRight() {
		more, above = takeConditions(above, left, nil)
		toLeft = append(toLeft, more...)
	} else if !kind.KeepsLeft() {
		more, above = takeConditions(above, right, nil)
		toRight = append(toRight, more...)
	}
	leftInput, rightInput := n.Left, n.Right
	// The other joins get as much from key filters.
	switch kind {
	case plan.LeftOuter:
		toRight = append(toRight, acrossKeys(toLeft, on, left, right)...)
	case plan.RightOuter:
		toLeft = append(toLeft, acrossKeys(toRight, on, right, left)...)
	}
	if kind == plan.Inner {
		leftInput, rightInput = narrowJoins(leftInput, expr.And(on...)), narrowJoins(rightInput, expr.And(on...))
	}
	joined := join(kind, pushFilters(leftInput, toLeft), pushFilters(rightInput, toRight), on...)
	joined.Mark = n.Mark
	return plan.Where(joined, above...)
}

// acrossKeys returns what the conditions on one side's join keys imply for the rows of the other side that have a match.
func acrossKeys(conditions, on []expr.Expr, side, otherSide expr.ColumnSet) (carried []expr.Expr) {
	for _, term := range on {
		key, _ := plan.AsKey(term, side, otherSide)
		own, isColumn := key.Left.(*expr.Column)
		other, isOtherColumn := key.Right.(*expr.Column)
		// A condition can tell apart floating-point values that are equal.
		if !isColumn || !isOtherColumn || !own.Type().Equal(other.Type()) || own.Type().IsFloating() || own.Type().IsNested() {
			continue
		}
		for _, e := range conditions {
			if read := expr.ColumnsOf(e); len(read) == 1 && read.Touches(own) && !expr.CanFail(e) && !expr.IsVolatile(e) && !plan.HasSubquery(e) {
				carried = append(carried, expr.Substitute(e, plan.Pairing([]*expr.Column{own}, []*expr.Column{other})))
			}
		}
	}
	return carried
}

// narrowedKind returns the kind of join that spares the padded rows which a filter would drop anyway.
func narrowedKind(kind plan.JoinKind, filter expr.Expr, left, right expr.ColumnSet) plan.JoinKind {
	if kind != plan.LeftOuter && kind != plan.RightOuter && kind != plan.FullOuter {
		return kind
	}
	switch keepsLeft, keepsRight := kind.KeepsLeft() && !rejectsNulls(filter, right), kind.KeepsRight() && !rejectsNulls(filter, left); {
	case keepsLeft && keepsRight:
		return plan.FullOuter
	case keepsLeft:
		return plan.LeftOuter
	case keepsRight:
		return plan.RightOuter
	}
	return plan.Inner
}

// narrowJoins applies narrowedKind to a tree of joins whose rows must meet the condition of a join above.
func narrowJoins(n plan.Node, condition expr.Expr) plan.Node {
	j, ok := n.(*plan.Join)
	if !ok || expr.IsVolatile(j.Condition) {
		return n
	}
	narrowed := *j
	if j.Kind != plan.Inner {
		narrowed.Kind = narrowedKind(j.Kind, condition, expr.SetOf(j.Left.Output()), expr.SetOf(j.Right.Output()))
	}
	if narrowed.Kind == plan.Inner || narrowed.Kind == plan.LeftOuter {
		narrowed.Left = narrowJoins(j.Left, condition)
	}
	if narrowed.Kind == plan.Inner || narrowed.Kind == plan.RightOuter {
		narrowed.Right = narrowJoins(j.Right, condition)
	}
	if narrowed == *j {
		return n
	}
	return &narrowed
}

// takeConditions returns the conditions on one side alone, with what the others imply for it, and then those others.
func takeConditions(conditions []expr.Expr, side, otherSide expr.ColumnSet) (taken, kept []expr.Expr) {
	taken, kept = partition(conditions, side.Covers)
	if otherSide == nil {
		taken, kept = movable(conditions, side.Covers)
	}
	for _, condition := range kept {
		if weaker := implied(condition, side); weaker != nil {
			taken = append(taken, weaker)
		}
	}
	return taken, kept
}

// implied returns a condition on some columns alone that follows from an OR, or nil.
func implied(condition expr.Expr, columns expr.ColumnSet) expr.Expr {
	branches := expr.Disjuncts(condition)
	if len(branches) < 2 {
		return nil
	}
	for i, branch := range branches {
		terms, _ := partition(expr.Conjuncts(branch), func(e expr.Expr) bool { return columns.Covers(e) && !expr.CanFail(e) })
		if len(terms) == 0 {
			return nil
		}
		branches[i] = expr.And(terms...)
	}
	return factorOut(expr.Or(branches...))
}

package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
)

// needsJoin reports whether e holds a subquery that is more than one value for the whole query.
func needsJoin(e expr.Expr) bool {
	return expr.Any(e, func(e expr.Expr) bool {
		s, ok := e.(*plan.Subquery)
		return ok && (s.Kind == plan.In || len(plan.OuterColumns(s.Plan)) > 0)
	})
}

// decorrelate turns a node's own subqueries into joins beneath it. Those within them are gone already.
func (o *optimizer) decorrelate(n plan.Node) plan.Node {
	if j, ok := n.(*plan.Join); ok && (j.Lateral || needsJoin(j.Condition)) {
		return plan.Select(o.decorrelateJoin(j), n.Output())
	}
	if !slices.ContainsFunc(plan.Exprs(n), needsJoin) {
		return n
	}
	a := o.attachTo(n.Inputs()[0])
	if filter, ok := n.(*plan.Filter); ok {
		a.filter(expr.Conjuncts(filter.Condition))
		return plan.Select(a.input, n.Output())
	}
	attached := plan.MapInputs(plan.MapExprs(n, a.value), func(plan.Node) plan.Node { return a.input })
	return plan.Select(attached, n.Output())
}

func (o *optimizer) decorrelateJoin(n *plan.Join) plan.Node {
	nested, plain := partition(expr.Conjuncts(n.Condition), needsJoin)
	switch grafted := graft(n.Left, n.Right); {
	case n.Kind == plan.Inner && grafted != nil:
		a := o.attachTo(grafted)
		a.filter(expr.Conjuncts(n.Condition))
		return a.input
	case n.Lateral && len(nested) == 0:
		return o.dependentJoin(n.Kind, n.Left, n.Right, plain)
	case n.Kind == plan.Inner:
		a := o.attachTo(o.dependentJoin(plan.Inner, n.Left, n.Right, plain))
		a.filter(nested)
		return a.input
	case n.Lateral:
		right := o.attachTo(n.Right)
		right.filter(nested)
		return o.dependentJoin(n.Kind, n.Left, right.input, plain)
	}
	// Each subquery becomes a column of the side that it reads.
	left, right := o.attachTo(n.Left), o.attachTo(n.Right)
	var attach func(e expr.Expr) expr.Expr
	attach = func(e expr.Expr) expr.Expr {
		read := plan.FreeColumns(e)
		switch _, isSubquery := e.(*plan.Subquery); {
		case len(read.Keep(n.Right.Output())) == 0:
			return left.value(e)
		case len(read.Keep(n.Left.Output())) == 0:
			return right.value(e)
		case isSubquery:
			o.refuse("a subquery that reads both sides of an outer, semi or anti join in its condition")
			return right.value(e)
		}
		if args := expr.ArgsOf(e, "not"); args != nil && expr.ArgsOf(args[0], "and") != nil {
			e = expr.Or(negateAll(args[0].Children())...)
		}
		return expr.MapChildren(e, attach)
	}
	condition := attach(n.Condition)
	return join(n.Kind, left.input, right.input, condition)
}

// attacher joins subqueries to a relation, one after the other.
type attacher struct {
	*optimizer
	input  plan.Node
	values map[plan.Node]expr.Expr // by the subquery's plan
}

func (o *optimizer) attachTo(input plan.Node) *attacher {
	return &attacher{optimizer: o, input: input, values: map[plan.Node]expr.Expr{}}
}

// filter applies conditions. Where one is a whole EXISTS or IN, a semi or anti join does that.
func (a *attacher) filter(conditions []expr.Expr) {
	nested, plain := partition(conditions, needsJoin)
	if len(nested) == 0 {
		a.input = plan.Where(a.input, plain...)
		return
	}
	guarded, plain := partition(plain, expr.CanFail)
	if len(guarded) > 0 && !expr.CanFail(expr.And(conditions[:slices.IndexFunc(conditions, needsJoin)]...)) {
		nested = append(nested, guarded...)
	} else {
		plain = append(plain, guarded...)
	}
	a.input = plan.Where(a.input, plain...)
	for _, condition := range nested {
		kind, tested := plan.LeftSemi, condition
		if args := expr.ArgsOf(condition, "not"); args != nil {
			kind, tested = plan.LeftAnti, args[0]
		}
		s, ok := tested.(*plan.Subquery)
		if ok && s.Kind != plan.Scalar && (kind == plan.LeftSemi || !a.mayBeUnknown(s)) {
			s = expr.MapChildren(s, a.value).(*plan.Subquery)
			a.input = a.existenceJoin(kind, s.Plan, equate("=", s.Operands, s.Plan.Output()))
		} else {
			value := a.value(condition)
			a.input = plan.Where(a.input, value)
		}
	}
}

// value returns e in terms of the input's columns, to which it adds.
//
// As in Spark, IN and NOT IN are false where the standard has NULL. Once each NOT has moved
// down to its IN, no filter can tell the difference.
func (a *attacher) value(e expr.Expr) expr.Expr {
	if args := expr.ArgsOf(e, "not"); args != nil && needsJoin(e) {
		if terms := expr.ArgsOf(args[0], "and"); terms != nil {
			return a.value(expr.Or(negateAll(terms)...))
		}
		if s, ok := args[0].(*plan.Subquery); ok && s.Kind == plan.In {
			return expr.Apply("not", a.attach(s, a.mightEqual))
		}
	}
	s, ok := e.(*plan.Subquery)
	if !ok || !needsJoin(s) {
		return expr.MapChildren(e, a.value)
	}
	return a.attach(s, func(s *plan.Subquery) expr.Expr {
		if s.Kind == plan.Scalar {
			return a.scalar(s.Plan, s.Plan.Output()[0])
		}
		return a.mark(s.Plan, equate("=", s.Operands, s.Plan.Output())...)
	})
}

// attach joins a subquery once, however often it is written.
func (a *attacher) attach(s *plan.Subquery, join func(*plan.Subquery) expr.Expr) expr.Expr {
	if a.values[s.Plan] == nil {
		a.values[s.Plan] = join(expr.MapChildren(s, a.value).(*plan.Subquery))
	}
	return a.values[s.Plan]
}

func (a *attacher) existenceJoin(kind plan.JoinKind, rows plan.Node, conditions []expr.Expr) *plan.Join {
	// Order and number do not matter where only the existence of a row does.
	for len(conditions) == 0 {
		limit, isLimit := rows.(*plan.Limit)
		_, isSort := rows.(*plan.Sort)
		_, isProject := rows.(*plan.Project)
		if !isSort && !isProject && (!isLimit || limit.Count == 0 || limit.Offset > 0) {
			break
		}
		rows = rows.Inputs()[0]
	}
	return a.dependentJoin(kind, a.input, rows, conditions)
}

func (a *attacher) mark(rows plan.Node, conditions ...expr.Expr) expr.Expr {
	marked := a.existenceJoin(plan.LeftMark, rows, conditions)
	marked.Mark, a.input = expr.NewColumn("exists", types.Boolean), marked
	return marked.Mark
}

func (a *attacher) mayBeUnknown(s *plan.Subquery) bool {
	for i, operand := range s.Operands {
		if !neverNull(a.input, operand) || !neverNull(s.Plan, s.Plan.Output()[i]) {
			return true
		}
	}
	return false
}

// mightEqual reports whether a row of an IN subquery equals the operands, or might but for its NULLs or theirs.
func (a *attacher) mightEqual(s *plan.Subquery) expr.Expr {
	equal := expr.And(equate("=", s.Operands, s.Plan.Output())...)
	switch {
	case !a.mayBeUnknown(s):
		return a.mark(s.Plan, equal)
	case len(s.Operands) > 1 || !plan.Repeatable(s.Plan) && len(plan.OuterColumns(s.Plan)) > 0:
		return a.mark(s.Plan, expr.Apply("coalesce", equal, expr.Bool(true)))
	}
	// A hash table finds the equal rows. The greatest of the NULL tests is NULL without rows, and true if one is NULL.
	rows, again := a.twice(s.Plan)
	hasNull := plan.Define("has_null", expr.ApplyAggregate("max", expr.Apply("isnull", again.Output()[0])))
	state := a.value(&plan.Subquery{Kind: plan.Scalar, Plan: &plan.Aggregate{Input: again, Calls: []plan.Named{hasNull}}})
	return expr.Or(a.mark(rows, equal), expr.And(expr.Apply("isnotnull", state), expr.Or(state, expr.Apply("isnull", s.Operands[0]))))
}

// scalar returns the value of e on the only row of a subquery, or NULL if it has none.
func (a *attacher) scalar(rows plan.Node, e expr.Expr) expr.Expr {
	top, value := rows, e
	for project, ok := top.(*plan.Project); ok; project, ok = top.(*plan.Project) {
		top, value = project.Input, expr.Substitute(value, plan.Definitions(project.Items))
	}
	if local, ok := top.(*plan.Local); ok && graft(a.input, local) != nil && !expr.IsVolatile(value) {
		return value
	}
	aggregate, ok := top.(*plan.Aggregate)
	if !ok || len(aggregate.Keys) > 0 || expr.IsVolatile(value) {
		a.input = a.dependentJoin(plan.LeftSingle, a.input, rows, nil)
		return e
	}
	// There is always exactly one row, and what it holds for no input is known without the outer values.
	u := a.newUnnester(a.input, aggregate)
	grouped, bound := u.group(aggregate)
	a.input = u.joinBack(plan.LeftOuter, grouped, bound, nil)
	results := map[expr.ID]expr.Expr{}
	for _, call := range aggregate.Calls {
		results[call.Column.ID] = orEmptyResult(call.Column, call.Expr)
	}
	return expr.Substitute(value, results)
}

// twice returns two plans with the same rows. The first has the columns of n.
func (o *optimizer) twice(n plan.Node) (first, second plan.Node) {
	if plan.Repeatable(n) {
		return n, plan.Copy(n)
	}
	if len(plan.OuterColumns(n)) > 0 {
		o.refuse("this nesting of correlated subqueries with a LIMIT, aggregate or window that depends on the order of rows")
	}
	source := &plan.Source{Plan: plan.Copy(n)}
	return &plan.Shared{Source: source, Columns: n.Output()}, &plan.Shared{Source: source, Columns: plan.Renew(n.Output())}
}

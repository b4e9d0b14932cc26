package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
)

// dependentJoin joins each left row to the rows that right gives for it, without running right once a row.
func (o *optimizer) dependentJoin(kind plan.JoinKind, left, right plan.Node, conditions []expr.Expr) *plan.Join {
	right, lifted := liftFilters(right, expr.SetOf(left.Output()))
	conditions = append(lifted, conditions...)
	u := o.newUnnester(left, right)
	if len(u.outer) == 0 {
		return join(kind, left, right, conditions...)
	}
	right, bound := u.unnest(right)
	return u.joinBack(kind, right, bound, conditions)
}

// liftFilters takes out of the top of a plan the conditions that read outer columns. They mean the same in a join above it.
func liftFilters(n plan.Node, outer expr.ColumnSet) (plan.Node, []expr.Expr) {
	liftable := func(e expr.Expr) bool { return outer.Touches(e) && !expr.IsVolatile(e) }
	switch n := n.(type) {
	case *plan.Filter:
		input, below := liftFilters(n.Input, outer)
		lifted, kept := partition(expr.Conjuncts(n.Condition), liftable)
		return plan.Where(input, kept...), append(below, lifted...)
	case *plan.Project:
		input, lifted := liftFilters(n.Input, outer)
		return exposing(n, input, lifted), lifted
	case *plan.Join:
		if n.Kind == plan.Inner {
			left, ofLeft := liftFilters(n.Left, outer)
			right, ofRight := liftFilters(n.Right, outer)
			lifted, kept := partition(expr.Conjuncts(n.Condition), liftable)
			return join(plan.Inner, left, right, kept...), slices.Concat(ofLeft, ofRight, lifted)
		}
		if !n.Kind.KeepsRight() {
			left, lifted := liftFilters(n.Left, outer)
			return &plan.Join{Kind: n.Kind, Left: left, Right: n.Right, Condition: n.Condition, Mark: n.Mark}, lifted
		}
	}
	return n, nil
}

// unnester rewrites a plan that reads outer columns into one that gives its rows for all their
// values at once, with those values in further columns (Neumann and Kemper, "Unnesting Arbitrary
// Queries"). It may give rows for values that no outer row has: the join above drops them.
type unnester struct {
	*optimizer
	left  plan.Node
	outer []*expr.Column // of left
	// usedDomain says that some values come from left itself, and so may be NULL.
	usedDomain bool
}

func (o *optimizer) newUnnester(left, right plan.Node) *unnester {
	return &unnester{optimizer: o, left: left, outer: plan.OuterColumns(right).Keep(left.Output())}
}

func (u *unnester) joinBack(kind plan.JoinKind, right plan.Node, bound []*expr.Column, conditions []expr.Expr) *plan.Join {
	operator := "="
	if u.usedDomain {
		operator = "<=>"
	}
	return join(kind, u.left, right, append(equate(operator, u.outer, bound), conditions...)...)
}

func (u *unnester) correlated(n plan.Node) bool { return len(plan.OuterColumns(n).Keep(u.outer)) > 0 }

// domain returns the distinct values of the outer columns.
func (u *unnester) domain() (plan.Node, []*expr.Column) {
	var again plan.Node
	origin := originOf(u.left, u.outer)
	if plan.Repeatable(origin) {
		again = plan.Copy(origin)
	} else {
		origin = u.left
		u.left, again = u.twice(origin)
	}
	u.usedDomain = true
	bound := plan.Renew(u.outer)
	values := expr.SubstituteAll(expr.List(u.outer), plan.Pairing(origin.Output(), again.Output()))
	return &plan.Aggregate{Input: again, Keys: plan.Rename(bound, values)}, bound
}

// originOf leaves out the joins of earlier subqueries, which add no value to the columns. Copying them would double the plan each time.
func originOf(n plan.Node, columns []*expr.Column) plan.Node {
	origin := n
	for {
		j, isJoin := n.(*plan.Join)
		_, isFilter := n.(*plan.Filter)
		if !isFilter && (!isJoin || j.Kind == plan.Inner || j.Kind.KeepsRight()) {
			return origin
		}
		if n = n.Inputs()[0]; len(expr.SetOf(n.Output()).Keep(columns)) < len(columns) {
			return origin
		}
		if isJoin {
			origin = n
		}
	}
}

// bind makes a node's own expressions read the bound columns instead of the outer ones.
func (u *unnester) bind(n, input plan.Node, bound []*expr.Column) plan.Node {
	values := plan.Pairing(u.outer, bound)
	return n.Map(func(plan.Node) plan.Node { return input }, func(e expr.Expr) expr.Expr { return expr.Substitute(e, values) })
}

// unnest returns a plan with n's columns and the bound ones, which stand for the outer columns.
func (u *unnester) unnest(n plan.Node) (_ plan.Node, bound []*expr.Column) {
	if len(u.outer) == 0 {
		return n, nil
	}
	if !u.correlated(n) {
		domain, bound := u.domain()
		return join(plan.Inner, n, domain), bound
	}
	switch n := n.(type) {
	case *plan.Filter:
		input, bound := u.bindByEqualities(n)
		if input == nil {
			input, bound = u.unnest(n.Input)
		}
		return u.bind(n, input, bound), bound
	case *plan.Project:
		input, bound := u.unnest(n.Input)
		project := u.bind(n, input, bound).(*plan.Project)
		for i, item := range n.Items {
			if slices.Contains(u.outer, item.Column) {
				project.Items[i].Column = expr.NewColumn(item.Column.Name, item.Column.Type())
			}
		}
		project.Items = append(project.Items, plan.Pass(bound)...)
		return project, bound
	case *plan.Expand:
		input, bound := u.unnest(n.Input)
		expand, renewed := u.bind(n, input, bound).(*plan.Expand), plan.Renew(bound)
		expand.Columns = slices.Concat(n.Columns, renewed)
		for i, row := range expand.Rows {
			expand.Rows[i] = append(row, expr.List(bound)...)
		}
		return expand, renewed
	case *plan.Aggregate:
		return u.unnestAggregate(n)
	case *plan.Join:
		return u.unnestJoin(n)
	case *plan.Union:
		bound = plan.Renew(u.outer)
		union := &plan.Union{Columns: slices.Concat(n.Columns, bound)}
		for _, branch := range n.Branches {
			unnested, bound := u.unnest(branch)
			union.Branches = append(union.Branches, plan.Select(unnested, slices.Concat(branch.Output(), bound)))
		}
		return union, bound
	case *plan.Limit:
		return u.unnestLimit(n)
	case *plan.Generate:
		input, bound := u.unnest(n.Input)
		return u.bind(n, input, bound), bound
	case *plan.Window:
		input, bound := u.unnest(n.Input)
		return plan.MapExprs(u.bind(n, input, bound), func(e expr.Expr) expr.Expr {
			over := *e.(*expr.Over)
			over.PartitionBy = append(expr.List(bound), over.PartitionBy...)
			return &over
		}), bound
	case *plan.Recursive:
		u.refuse("a recursive CTE that reads outer columns")
		domain, bound := u.domain()
		return join(plan.Inner, n, domain), bound
	}
	// Neither order nor partitions matter here.
	return u.unnest(n.Inputs()[0])
}

// unnestLimit numbers the rows for each value of the outer columns.
func (u *unnester) unnestLimit(n *plan.Limit) (plan.Node, []*expr.Column) {
	sort := liftSort(n.Input)
	input, bound := u.unnest(sort.Input)
	input, number := numbered(input, bound, u.bind(sort, input, bound).(*plan.Sort).Keys)
	conditions := []expr.Expr{expr.Apply(">", number, expr.Constant(types.Long, n.Offset))}
	if n.Count != plan.NoLimit {
		conditions = append(conditions, expr.Apply("<=", number, expr.Constant(types.Long, n.Offset+n.Count)))
	}
	return plan.Where(input, conditions...), bound
}

// liftSort returns n, perhaps with more columns, as a Sort on top. It has no keys if the rows have no order.
func liftSort(n plan.Node) *plan.Sort {
	switch n := n.(type) {
	case *plan.Sort:
		return n
	case *plan.Filter:
		sort := liftSort(n.Input)
		return &plan.Sort{Input: plan.Where(sort.Input, n.Condition), Keys: sort.Keys}
	case *plan.Limit:
		sort := liftSort(n.Input)
		return &plan.Sort{Input: &plan.Limit{Input: sort, Count: n.Count, Offset: n.Offset}, Keys: sort.Keys}
	case *plan.Project:
		sort := liftSort(n.Input)
		return &plan.Sort{Input: exposing(n, sort.Input, plan.Exprs(sort)), Keys: sort.Keys}
	}
	return &plan.Sort{Input: n}
}

// exposing returns a projection of another input that also passes on what some expressions read of it.
func exposing(n *plan.Project, input plan.Node, exprs []expr.Expr) plan.Node {
	hidden := slices.DeleteFunc(expr.ColumnsOf(exprs...).Keep(input.Output()), expr.SetOf(n.Output()).Has)
	return &plan.Project{Input: input, Items: slices.Concat(n.Items, plan.Pass(hidden))}
}

// graft puts left in place of the one row beneath a plan that only computes, filters and generates, or returns nil.
func graft(left, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Local:
		if n.Rows.Len == 1 && len(n.Columns) == 0 {
			return left
		}
	case *plan.Project, *plan.Filter, *plan.Generate:
		input := graft(left, n.Inputs()[0])
		if project, ok := n.(*plan.Project); ok && input != nil {
			return exposing(project, input, expr.List(left.Output()))
		} else if input != nil {
			return plan.MapInputs(n, func(plan.Node) plan.Node { return input })
		}
	}
	return nil
}

// bindByEqualities spares the domain where a filter equates each outer column with a value of its input.
func (u *unnester) bindByEqualities(n *plan.Filter) (plan.Node, []*expr.Column) {
	if u.correlated(n.Input) {
		return nil, nil
	}
	inner, values := expr.SetOf(n.Input.Output()), map[expr.ID]expr.Expr{}
	for _, condition := range expr.Conjuncts(n.Condition) {
		if key, ok := plan.AsKey(condition, expr.SetOf(u.outer), inner); ok && !key.NullSafe && !expr.CanFail(key.Right) {
			if column, ok := key.Left.(*expr.Column); ok {
				values[column.ID] = key.Right
			}
		}
	}
	if len(values) < len(u.outer) {
		return nil, nil
	}
	bound := plan.Renew(u.outer)
	return plan.Extend(n.Input, plan.Rename(bound, expr.SubstituteAll(expr.List(u.outer), values))...), bound
}

// group aggregates for each value of the outer columns that has any input.
func (u *unnester) group(n *plan.Aggregate) (plan.Node, []*expr.Column) {
	input, bound := u.unnest(n.Input)
	grouped := u.bind(n, input, bound).(*plan.Aggregate)
	grouped.Keys = append(grouped.Keys, plan.Pass(bound)...)
	return grouped, bound
}

func (u *unnester) unnestAggregate(n *plan.Aggregate) (plan.Node, []*expr.Column) {
	if len(n.Keys) > 0 {
		return u.group(n)
	}
	// Without keys there is a row for a value with no input too.
	partial := &plan.Aggregate{Input: n.Input, Calls: plan.Rename(plan.Renew(n.Output()), plan.Values(n.Calls))}
	grouped, groupedBy := u.group(partial)
	domain, bound := u.domain()
	items := plan.Pass(bound)
	for i, call := range partial.Calls {
		items = append(items, plan.Named{Column: n.Calls[i].Column, Expr: orEmptyResult(call.Column, call.Expr)})
	}
	return &plan.Project{Input: join(plan.LeftOuter, domain, grouped, equate("<=>", bound, groupedBy)...), Items: items}, bound
}

func (u *unnester) unnestJoin(n *plan.Join) (plan.Node, []*expr.Column) {
	if n.Kind == plan.RightOuter || n.Kind == plan.Inner && !u.correlated(n.Left) {
		n, _ = n.Mirrored()
	}
	left, bound := u.unnest(n.Left)
	unnested := u.bind(n, left, bound).(*plan.Join)
	if unnested.Right = n.Right; n.Kind != plan.FullOuter && !u.correlated(n.Right) {
		return unnested, bound
	}
	right, rightBound := u.unnest(n.Right)
	unnested.Right, unnested.Condition = right, expr.And(append(equate("<=>", bound, rightBound), unnested.Condition)...)
	if n.Kind != plan.FullOuter {
		return unnested, bound
	}
	either := plan.Renew(bound)
	return plan.Extend(unnested, plan.Rename(either, equate("coalesce", bound, rightBound))...), either
}

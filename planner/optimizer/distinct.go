package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
)

// distinctSet is a list of arguments whose duplicates some calls ignore.
type distinctSet struct {
	args    []expr.Expr
	columns []*expr.Column
}

// lowerDistinctCalls aggregates twice: first by the keys and the DISTINCT arguments, which removes
// their duplicates, and then by the keys. If the calls differ in those arguments, each row is
// first repeated for each list of them, and once more for the plain calls, with a tag that says which.
func (o *optimizer) lowerDistinctCalls(n *plan.Aggregate) plan.Node {
	sets, setOf := distinctSets(n.Calls)
	if len(sets) == 0 {
		return n
	}
	var plain []plan.Named
	for i, call := range n.Calls {
		if setOf[i] < 0 {
			plain = append(plain, call)
		}
	}
	keys, tag := plan.Renew(plan.Columns(n.Keys)), expr.NewColumn("tag", types.Int)
	read := expr.ColumnsOf(plan.Values(plain)...).Sorted()
	carried, grouped := plan.Renew(read), slices.Clone(keys)
	for _, set := range sets {
		grouped = append(grouped, set.columns...)
	}
	tagged := len(sets) > 1 || len(plain) > 0
	only := func(set int) expr.Expr {
		if !tagged {
			return nil
		}
		return expr.Apply("=", tag, integer(set))
	}
	if tagged {
		grouped = append(grouped, tag)
	}
	expand := &plan.Expand{Input: n.Input, Columns: slices.Concat(grouped, carried)}
	for own := -min(len(plain), 1); own < len(sets); own++ {
		row := plan.Values(n.Keys)
		for i, set := range sets {
			row = append(row, valuesOrNulls(set.args, i == own)...)
		}
		if tagged {
			row = append(row, integer(own))
		}
		expand.Rows = append(expand.Rows, append(row, valuesOrNulls(expr.List(read), own < 0)...))
	}
	inner := &plan.Aggregate{Input: expand, Keys: plan.Pass(grouped)}
	if !tagged {
		inner.Input = &plan.Project{Input: n.Input, Items: plan.Rename(expand.Columns, expand.Rows[0])}
	}
	if sets, ok := n.Input.(*plan.Expand); ok {
		if swapped := expandLast(expand, sets, len(keys)); swapped != nil {
			inner.Input = swapped
		}
	}
	outer := &plan.Aggregate{Input: inner, Keys: plan.Rename(plan.Columns(n.Keys), keys)}
	results := plan.Pass(plan.Columns(n.Keys))
	for i, item := range n.Calls {
		call := *item.Expr.(*expr.Aggregation)
		if set := setOf[i]; set >= 0 {
			outer.Calls = append(outer.Calls, plan.Named{Column: item.Column, Expr: &expr.Aggregation{Function: call.Function, Args: expr.List(sets[set].columns), Filter: only(set)}})
			results = append(results, plan.Named{Column: item.Column, Expr: item.Column})
			continue
		}
		call = *expr.Substitute(&call, plan.Pairing(read, carried)).(*expr.Aggregation)
		call.Distinct, call.Filter = false, expr.And(append([]expr.Expr{only(-1)}, expr.Conjuncts(call.Filter)...)...)
		partial := plan.Define(item.Column.Name, &call)
		pick := expr.ApplyAggregate("any_value", partial.Column)
		pick.Filter = only(-1)
		picked := plan.Define(item.Column.Name, pick)
		inner.Calls, outer.Calls = append(inner.Calls, partial), append(outer.Calls, picked)
		results = append(results, plan.Named{Column: item.Column, Expr: orEmptyResult(picked.Column, item.Expr)})
	}
	if tagged && isPlainScan(n.Input) && !o.isSelective(n.Input) {
		outer.Input = aggregateApart(inner, expand)
	}
	return &plan.Project{Input: outer, Items: results}
}

// expandLast puts the copies for grouping sets above those for DISTINCT, where an aggregation can repeat
// its states instead of its rows. It returns nil if more than the leading keys differ between the sets.
func expandLast(copies, sets *plan.Expand, keys int) plan.Node {
	inSet := func(set []expr.Expr, values []expr.Expr) []expr.Expr {
		return expr.SubstituteAll(values, plan.Pairing(sets.Columns, set))
	}
	sources := expr.ColumnSet{}
	for _, set := range sets.Rows {
		sources.Add(inSet(set, copies.Rows[0][:keys])...)
	}
	passed, rest := plan.Renew(sources.Sorted()), plan.Renew(copies.Columns[keys:])
	lower := &plan.Expand{Input: sets.Input, Columns: slices.Concat(passed, rest)}
	for _, row := range copies.Rows {
		values := inSet(sets.Rows[0], row[keys:])
		if slices.ContainsFunc(sets.Rows, func(set []expr.Expr) bool { return !slices.EqualFunc(values, inSet(set, row[keys:]), expr.Equal) }) {
			return nil
		}
		lower.Rows = append(lower.Rows, slices.Concat(expr.List(sources.Sorted()), values))
	}
	upper := &plan.Expand{Input: lower, Columns: copies.Columns}
	for _, set := range sets.Rows {
		upper.Rows = append(upper.Rows, slices.Concat(expr.SubstituteAll(inSet(set, copies.Rows[0][:keys]), plan.Pairing(sources.Sorted(), passed)), expr.List(rest)))
	}
	return upper
}

// isPlainScan reports whether reading a plan once for each of its columns costs about as much as reading it once.
func isPlainScan(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project, *plan.Filter:
		return isPlainScan(n.Inputs()[0]) && !slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return expr.IsVolatile(e) || plan.HasSubquery(e) })
	case *plan.Scan:
		return len(n.Fields) > 0 && n.Table.Stats(0).Min != nil // It is not text, which would be parsed each time.
	}
	return false
}

// isSelective reports whether finding a plan's rows costs more than aggregating them.
func (o *optimizer) isSelective(n plan.Node) bool {
	const leastShare = 0.05
	size := o.estimator.Size(n)
	return size.Rows < leastShare*size.Unfiltered
}

// aggregateApart aggregates each copy of the rows by itself, which spares it the keys of the others.
func aggregateApart(n *plan.Aggregate, expand *plan.Expand) plan.Node {
	union := &plan.Union{Columns: n.Output()}
	for _, row := range expand.Rows {
		values := plan.Pairing(expand.Columns, row)
		branch, output := &plan.Aggregate{Input: expand.Input}, []plan.Named{}
		for _, key := range n.Keys {
			value := values[key.Column.ID]
			if _, constant := value.(*expr.Literal); !constant {
				branch.Keys = append(branch.Keys, plan.Define(key.Column.Name, value))
				value = branch.Keys[len(branch.Keys)-1].Column
			}
			output = append(output, plan.Define(key.Column.Name, value))
		}
		if len(branch.Keys) == 0 { // No rows must make no group.
			branch.Keys = []plan.Named{plan.Define("all", expr.Bool(true))}
		}
		for _, item := range n.Calls {
			call, value := expr.Rewrite(expr.Substitute(item.Expr, values), expr.Fold).(*expr.Aggregation), expr.Expr(expr.Null(item.Column.Type()))
			if filter := expr.Conjuncts(call.Filter); !slices.ContainsFunc(filter, func(e expr.Expr) bool { return expr.IsBool(e, false) }) {
				branch.Calls = append(branch.Calls, plan.Define(item.Column.Name, call))
				value = branch.Calls[len(branch.Calls)-1].Column
			}
			output = append(output, plan.Define(item.Column.Name, value))
		}
		union.Branches = append(union.Branches, plan.Copy(&plan.Project{Input: branch, Items: output}))
	}
	return union
}

// distinctSets also returns the set of each call, or -1 if duplicates do not matter to it.
func distinctSets(calls []plan.Named) (sets []distinctSet, setOf []int) {
	setOf = make([]int, len(calls))
	for i, item := range calls {
		call := item.Expr.(*expr.Aggregation)
		if setOf[i] = -1; !call.Distinct || call.Function.Aggregate().IgnoresDuplicates {
			continue
		}
		set := distinctSet{args: slices.Clone(call.Args)}
		for i, arg := range set.args {
			if call.Filter != nil {
				set.args[i] = expr.Apply("case", call.Filter, arg)
			}
			set.columns = append(set.columns, expr.NewColumn("distinct", arg.Type()))
		}
		if setOf[i] = slices.IndexFunc(sets, func(s distinctSet) bool { return slices.EqualFunc(s.args, set.args, expr.Equal) }); setOf[i] < 0 {
			setOf[i], sets = len(sets), append(sets, set)
		}
	}
	return sets, setOf
}

func valuesOrNulls(values []expr.Expr, keep bool) []expr.Expr {
	values = slices.Clone(values)
	for i := 0; !keep && i < len(values); i++ {
		values[i] = expr.Null(values[i].Type())
	}
	return values
}

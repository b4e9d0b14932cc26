package plan

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
)

func same[T any](value T) T { return value }

// MapInputs returns a copy of n with each input replaced.
func MapInputs(n Node, replace func(Node) Node) Node { return n.Map(replace, same) }

// MapExprs returns a copy of n with each of its own expressions replaced.
func MapExprs(n Node, replace func(expr.Expr) expr.Expr) Node { return n.Map(same, replace) }

// Rewrite applies rule to every node of a tree, inputs first. It does not enter subqueries.
func Rewrite(n Node, rule func(Node) Node) Node {
	return rule(MapInputs(n, func(input Node) Node { return Rewrite(input, rule) }))
}

// Exprs returns the node's own expressions.
func Exprs(n Node) (all []expr.Expr) {
	MapExprs(n, func(e expr.Expr) expr.Expr {
		all = append(all, e)
		return e
	})
	return all
}

// Subqueries returns the subqueries in the node's own expressions.
func Subqueries(n Node) (all []*Subquery) {
	for _, root := range Exprs(n) {
		for e := range expr.Walk(root) {
			if subquery, ok := e.(*Subquery); ok {
				all = append(all, subquery)
			}
		}
	}
	return all
}

// Any reports whether test holds for n, or for any node beneath it or in its subqueries.
func Any(n Node, test func(Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Inputs(), func(input Node) bool { return Any(input, test) }) ||
		slices.ContainsFunc(Subqueries(n), func(s *Subquery) bool { return Any(s.Plan, test) })
}

// OuterColumns returns the columns that a plan reads from the queries around it.
func OuterColumns(n Node) expr.ColumnSet {
	read, defined := expr.ColumnSet{}, expr.ColumnSet{}
	Any(n, func(n Node) bool {
		read.Add(Exprs(n)...)
		if chain, ok := n.(*Chain); ok {
			defined.Add(expr.List(Columns(chain.Items))...)
		}
		for _, input := range n.Inputs() {
			defined.Add(expr.List(input.Output())...)
		}
		return false
	})
	for id := range defined {
		delete(read, id)
	}
	return read
}

// Repeatable reports whether a plan is sure to give the same rows each time it runs. It is not
// with a volatile function, nor with a LIMIT, aggregate or window that depends on the order of arrival.
func Repeatable(n Node) bool {
	return !Any(n, func(n Node) bool {
		_, limited := n.(*Limit)
		return limited || slices.ContainsFunc(Exprs(n), func(e expr.Expr) bool {
			call, aggregates := e.(*expr.Aggregation)
			return expr.IsVolatile(e) || aggregates && call.DependsOnOrder() || expr.Any(e, func(e expr.Expr) bool {
				over, ok := e.(*expr.Over)
				return ok && over.Function.DependsOnTies()
			})
		})
	})
}

// Where returns the rows of input for which all the conditions are true.
func Where(input Node, conditions ...expr.Expr) Node {
	if len(conditions) == 0 {
		return input
	}
	return &Filter{Input: input, Condition: expr.And(conditions...)}
}

// Select returns input with just the given columns, in their order.
func Select(input Node, columns []*expr.Column) Node {
	if slices.EqualFunc(input.Output(), columns, func(a, b *expr.Column) bool { return a.ID == b.ID }) {
		return input
	}
	return &Project{Input: input, Items: Pass(columns)}
}

// Renew returns a new column of the same name and type for each one.
func Renew(columns []*expr.Column) []*expr.Column {
	return mapSlice(columns, func(c *expr.Column) *expr.Column {
		renewed := expr.NewColumn(c.Name, c.Type())
		renewed.Declared = c.Declared
		return renewed
	})
}

// Definitions maps each of the columns to the expression that defines it.
func Definitions(items []Named) map[expr.ID]expr.Expr {
	values := make(map[expr.ID]expr.Expr, len(items))
	for _, item := range items {
		values[item.Column.ID] = item.Expr
	}
	return values
}

// Rename defines the columns as the values, one each.
func Rename[E expr.Expr](columns []*expr.Column, values []E) []Named {
	items := make([]Named, len(columns))
	for i, column := range columns {
		items[i] = Named{column, values[i]}
	}
	return items
}

// Pairing maps each of the columns to the value in the same place.
func Pairing[E expr.Expr](columns []*expr.Column, values []E) map[expr.ID]expr.Expr {
	return Definitions(Rename(columns, values))
}

// Extend returns input with more columns.
func Extend(input Node, items ...Named) Node {
	if len(items) == 0 {
		return input
	}
	return &Project{Input: input, Items: append(Pass(input.Output()), items...)}
}

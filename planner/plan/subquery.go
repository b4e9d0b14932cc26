package plan

import (
	"maps"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
)

// SubqueryKind says how a subquery becomes a value.
type SubqueryKind uint8

// The kinds of subquery. NOT EXISTS and NOT IN are "not" of these.
const (
	Scalar SubqueryKind = iota // the one value of its one column, or NULL without rows
	Exists
	In
)

// Subquery is an expression with a plan inside, which may read the columns of any enclosing query.
// It can stand in a Filter, a Project, an Aggregate, a Sort or the condition of a Join.
type Subquery struct {
	Kind SubqueryKind
	Plan Node
	// Operands are the left side of IN, one for each of the plan's columns and of the same type.
	Operands []expr.Expr
}

func (s *Subquery) Type() types.Type {
	if s.Kind == Scalar {
		return s.Plan.Output()[0].Type()
	}
	return types.Boolean
}

func (s *Subquery) Children() []expr.Expr { return s.Operands }

func (s *Subquery) WithChildren(children []expr.Expr) expr.Expr {
	return &Subquery{Kind: s.Kind, Plan: s.Plan, Operands: children}
}

// HasSubquery reports whether e holds a subquery.
func HasSubquery(e expr.Expr) bool {
	return expr.Any(e, func(e expr.Expr) bool {
		_, ok := e.(*Subquery)
		return ok
	})
}

// MapSubqueryPlans returns e with the plan of each of its subqueries replaced. One that is written twice stays one.
func MapSubqueryPlans(e expr.Expr, replace func(Node) Node) expr.Expr {
	var replaced map[Node]Node
	return expr.Rewrite(e, func(e expr.Expr) expr.Expr {
		s, ok := e.(*Subquery)
		if !ok {
			return e
		}
		if replaced == nil {
			replaced = map[Node]Node{}
		}
		if replaced[s.Plan] == nil {
			replaced[s.Plan] = replace(s.Plan)
		}
		return &Subquery{Kind: s.Kind, Plan: replaced[s.Plan], Operands: s.Operands}
	})
}

// FreeColumns returns the columns that e reads and none of its subqueries defines.
func FreeColumns(e expr.Expr) expr.ColumnSet {
	columns := expr.ColumnsOf(e)
	for part := range expr.Walk(e) {
		if s, ok := part.(*Subquery); ok {
			maps.Copy(columns, OuterColumns(s.Plan))
		}
	}
	return columns
}

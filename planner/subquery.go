package planner

import (
	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// withValues runs the node's own subqueries, and puts their values in their places.
func (r *run) withValues(n plan.Node) (_ plan.Node, err error) {
	subqueries := plan.Subqueries(n)
	if len(subqueries) == 0 {
		return n, nil
	}
	for _, s := range subqueries {
		if r.values[s.Plan] == nil {
			if r.values[s.Plan], err = r.value(s); err != nil {
				return nil, err
			}
		}
	}
	return plan.MapExprs(n, func(e expr.Expr) expr.Expr {
		return expr.Rewrite(e, func(e expr.Expr) expr.Expr {
			if s, ok := e.(*plan.Subquery); ok {
				return r.values[s.Plan]
			}
			return expr.Fold(e)
		})
	}), nil
}

func (r *run) value(s *plan.Subquery) (expr.Expr, error) {
	rows, err := r.whole(s.Plan)
	if err != nil {
		return nil, err
	}
	telling := int64(2)
	if s.Kind == plan.Exists {
		telling = 1
	}
	head, err := r.query.Head(rows, telling)
	switch {
	case err != nil:
		return nil, err
	case s.Kind == plan.Exists:
		return expr.Bool(head.Len > 0), nil
	case head.Len == 0:
		return expr.Null(s.Type()), nil
	case head.Len > 1:
		return nil, exec.ErrTooManyRows()
	}
	return &expr.Literal{Value: head.Columns[0]}, nil
}

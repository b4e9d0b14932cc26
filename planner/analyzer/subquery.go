package analyzer

import (
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

func (r *resolver) subquery(subquery *spec.Subquery) (expr.Expr, error) {
	operands, err := r.exprs(subquery.Values)
	if err != nil {
		return nil, err
	}
	var correlated []string
	around := *r
	around.correlated = &correlated
	inner := r.frame
	inner.outer = &around
	query, err := inner.relation(subquery.Query)
	if err != nil {
		return nil, err
	}
	r.labels[subquery] = strings.Join(correlated, ", ")
	if subquery.NoEmptyGroups {
		query.node = plan.Rewrite(query.node, withoutEmptyGroup)
	}
	columns := query.columns()
	switch {
	case subquery.Kind == spec.ExistsSubquery:
		return &plan.Subquery{Kind: plan.Exists, Plan: query.exact()}, nil
	case subquery.Kind == spec.ScalarSubquery && len(columns) != 1:
		return nil, sqlerr.New("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
			"A scalar subquery must return one column, but returns %d.", len(columns))
	case subquery.Kind == spec.ScalarSubquery:
		return &plan.Subquery{Kind: plan.Scalar, Plan: query.exact()}, nil
	case len(columns) != len(operands):
		return nil, sqlerr.New("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH",
			"The left side of IN has %d values, but the subquery has %d columns.", len(operands), len(columns))
	}
	if subquery.Kind == spec.AnySubquery {
		return r.any(subquery, operands[0], query)
	}
	values := expr.List(columns)
	for i, operand := range operands {
		common, ok := types.Wider(operand.Type(), withFieldNames(values[i].Type(), operand.Type()), r.build.Env.ANSI)
		if !ok || common.Contains(types.KindMap) {
			return nil, sqlerr.New("DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH",
				"IN cannot compare %q with the subquery's %q.", operand.Type().SQL(), values[i].Type().SQL())
		}
		if operands[i], err = r.build.Cast(operand, common, r.at(subquery)); err != nil {
			return nil, err
		}
		if values[i], err = r.build.Cast(values[i], common, r.at(subquery)); err != nil {
			return nil, err
		}
	}
	return &plan.Subquery{Kind: plan.In, Plan: query.converted(values), Operands: operands}, nil
}

func withoutEmptyGroup(n plan.Node) plan.Node {
	if aggregate, ok := n.(*plan.Aggregate); ok && len(aggregate.Keys) == 0 && len(plan.OuterColumns(aggregate.Input)) > 0 {
		return &plan.Aggregate{Input: aggregate.Input, Keys: []plan.Named{plan.Define("group", expr.Bool(true))}, Calls: aggregate.Calls}
	}
	return n
}

// any compares a value with each row of a query. It ranks the outcomes FALSE, NULL
// and TRUE, and takes the highest in a scalar subquery.
func (r *resolver) any(subquery *spec.Subquery, value expr.Expr, query *relation) (expr.Expr, error) {
	if expr.IsVolatile(value) {
		return nil, sqlerr.Unsupported("ANY or ALL on a value that differs each time it is computed")
	}
	comparison, err := r.compare(subquery.Operator, r.at(subquery), value, query.columns()[0])
	if err != nil {
		return nil, err
	}
	rank := func(n int32) expr.Expr { return expr.Constant(types.Int, n) }
	outcome := plan.Define("outcome", comparison)
	ranked := expr.Apply("case", outcome.Column, rank(2), expr.Apply("isnull", outcome.Column), rank(1), rank(0))
	best := plan.Define("best", expr.ApplyAggregate("max", ranked))
	result := expr.Apply("case",
		expr.Apply("=", best.Column, rank(2)), expr.Bool(true),
		expr.Apply("=", best.Column, rank(1)), expr.Null(types.Boolean),
		expr.Bool(false))
	compared := &plan.Project{Input: query.node, Items: []plan.Named{outcome}}
	aggregate := &plan.Aggregate{Input: compared, Calls: []plan.Named{best}}
	return &plan.Subquery{Kind: plan.Scalar, Plan: &plan.Project{Input: aggregate, Items: []plan.Named{plan.Define("any", result)}}}, nil
}

// mapSubquery replaces e's plan, if e is a subquery.
func mapSubquery(e expr.Expr, replace func(plan.Node) plan.Node) expr.Expr {
	if s, ok := e.(*plan.Subquery); ok {
		return &plan.Subquery{Kind: s.Kind, Plan: replace(s.Plan), Operands: s.Operands}
	}
	return e
}

// mapColumns replaces each column that e reads, within its subqueries too.
func mapColumns(e expr.Expr, replace func(*expr.Column) expr.Expr) expr.Expr {
	return expr.Rewrite(e, func(e expr.Expr) expr.Expr {
		if column, ok := e.(*expr.Column); ok {
			return replace(column)
		}
		return mapSubquery(e, func(n plan.Node) plan.Node { return mapPlanColumns(n, replace) })
	})
}

func mapPlanColumns(n plan.Node, replace func(*expr.Column) expr.Expr) plan.Node {
	return n.Map(
		func(input plan.Node) plan.Node { return mapPlanColumns(input, replace) },
		func(e expr.Expr) expr.Expr { return mapColumns(e, replace) })
}

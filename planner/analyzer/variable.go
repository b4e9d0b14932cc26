package analyzer

import (
	"context"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// Constant returns the one row of an expression, or nil if it has a subquery or differs each time.
func Constant(ctx context.Context, e spec.Expr, names Catalog, env function.Env) (*vector.Vector, error) {
	if _, ok := e.(*spec.Subquery); ok {
		return nil, nil
	}
	resolved, err := newFrame(ctx, names, env).constants().expr(e)
	if err != nil {
		return nil, err
	}
	return evaluate(resolved)
}

// variable returns nil if a name is no session variable, nor a field of one.
func (r *resolver) variable(c *spec.Column) (expr.Expr, error) {
	for parts := min(len(c.Name), maxQualifier); parts > 0; parts-- {
		if value := r.catalog.Variable(c.Name[:parts]); value != nil {
			text := r.valueText(value)
			if value.Type.Kind == types.KindString && !value.IsNull(0) {
				text = "'" + text + "'"
			}
			label := "variablereference(system.session." + strings.ToLower(c.Name[parts-1]) + "=" + text + ")"
			return r.fields(c, computed(&expr.Literal{Value: value}), c.Name[parts:], label)
		}
	}
	return nil, nil
}

// valueText returns how a value reads in a column name.
func (f frame) valueText(value *vector.Vector) string {
	if cast, err := f.build.Cast(&expr.Literal{Value: value}, types.String, sqlerr.Span{}); err == nil {
		if text, _ := evaluate(cast); text != nil && !text.IsNull(0) {
			return string(text.Bytes(0))
		}
	}
	return "NULL"
}

package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
)

// mostImmediates is how deeply EXECUTE IMMEDIATE may nest. A variable can hold a statement that runs itself.
const mostImmediates = 32

type immediatesKey struct{}

// Constant returns the one row of an expression, or nil if it is no constant.
func (e *Engine) Constant(ctx context.Context, written spec.Expr) (*vector.Vector, error) {
	return analyzer.Constant(ctx, written, e.catalog, e.env())
}

func (e *Engine) executeImmediate(ctx context.Context, execute *spec.ExecuteImmediate) (spec.Relation, error) {
	depth, _ := ctx.Value(immediatesKey{}).(int)
	if depth == mostImmediates {
		return nil, sqlerr.New("NESTED_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE nests more than %d deep.", mostImmediates)
	}
	text, err := e.Constant(ctx, execute.Text)
	switch {
	case err != nil:
		return nil, err
	case text == nil || text.Type.Kind != types.KindString:
		return nil, sqlerr.New("INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE takes a constant string, such as a variable.")
	case text.IsNull(0):
		return nil, sqlerr.New("NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "The statement of EXECUTE IMMEDIATE is NULL.")
	}
	arguments, err := e.arguments(ctx, execute.Using)
	if err != nil {
		return nil, err
	}
	result, err := e.executeText(context.WithValue(ctx, immediatesKey{}, depth+1), string(text.Bytes(0)), arguments, execute)
	if placed, ok := errors.AsType[*sqlerr.Error](err); ok { // Its place counts another text.
		moved := *placed
		moved.At = execute.At
		return nil, &moved
	}
	return result, err
}

func (e *Engine) executeText(ctx context.Context, text string, arguments []sql.Argument, execute *spec.ExecuteImmediate) (spec.Relation, error) {
	statement, _, err := e.Parse(text, arguments...)
	if err != nil {
		return nil, err
	}
	if execute.Into != nil {
		query, ok := statement.(*spec.Query)
		if !ok {
			return nil, sqlerr.New("INVALID_STATEMENT_FOR_EXECUTE_INTO", "EXECUTE IMMEDIATE with INTO takes a query.")
		}
		statement = &spec.SetVariables{Names: execute.Into, Query: query.Relation}
	}
	result, err := e.Execute(ctx, statement)
	if err != nil {
		return nil, err
	}
	bound := e.withSettings(result)
	bound.Place = &execute.At
	return bound, nil
}

func (e *Engine) arguments(ctx context.Context, list []spec.Expr) (arguments []sql.Argument, err error) {
	for _, written := range list {
		var argument sql.Argument
		switch written := written.(type) {
		case *spec.As:
			argument.Name = written.Name
			if slices.ContainsFunc(arguments, func(a sql.Argument) bool { return strings.EqualFold(a.Name, written.Name) }) {
				return nil, sqlerr.New("EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "USING names %s twice.", spec.Name{written.Name})
			}
		case *spec.Column:
			argument.Name = written.Name[len(written.Name)-1]
		}
		if argument.Value, err = e.Constant(ctx, written); err != nil {
			return nil, err
		} else if argument.Value == nil {
			return nil, sqlerr.Place(sqlerr.New("UNSUPPORTED_EXPR_FOR_PARAMETER", "The value of a parameter must be a constant."), written.Span())
		}
		arguments = append(arguments, argument)
	}
	return arguments, nil
}

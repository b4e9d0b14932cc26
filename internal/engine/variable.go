package engine

import (
	"context"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// oneRow runs a query that may give one row, which is all NULL if it gives none.
func (e *Engine) oneRow(ctx context.Context, relation spec.Relation) ([]*vector.Vector, error) {
	query, err := e.Analyze(ctx, relation)
	if err != nil {
		return nil, err
	}
	row := vector.NewBatch(query.Schema().Types())
	err = query.Run(ctx, func(batch *vector.Batch) error {
		if row.Append(batch, nil); row.Len > 1 {
			return sqlerr.New("ROW_SUBQUERY_TOO_MANY_ROWS", "The query gives more than one row.")
		}
		return nil
	})
	for _, column := range row.Columns {
		column.AppendNulls(max(0, 1-row.Len))
	}
	return row.Columns, err
}

// evaluate returns the one row of an expression that reads no column. That of nil is NULL.
func (e *Engine) evaluate(ctx context.Context, written spec.Expr) (*vector.Vector, error) {
	if written == nil {
		return vector.Nulls(types.Null, 1), nil
	}
	row, err := e.oneRow(ctx, &spec.Project{Input: &spec.OneRow{}, Exprs: []spec.Expr{written}})
	if err != nil {
		return nil, err
	}
	if len(row) != 1 {
		return nil, sqlerr.Place(sqlerr.New("INVALID_USAGE_OF_STAR_OR_REGEX", "One value is needed here."), written.Span())
	}
	return row[0], nil
}

// convert casts one row, and fails rather than lose its value.
func (e *Engine) convert(value *vector.Vector, to types.Type) (*vector.Vector, error) {
	cast, err := e.strict().Cast(&expr.Literal{Value: value}, to, sqlerr.Span{})
	if err != nil {
		return nil, err
	}
	return expr.Evaluate(cast)
}

func (e *Engine) declare(ctx context.Context, declare *spec.DeclareVariable) error {
	value, err := e.evaluate(ctx, declare.Default)
	if err == nil && declare.Type != nil {
		value, err = e.convert(value, *declare.Type)
	}
	if err != nil {
		return err
	}
	declared := map[string]*catalog.Variable{}
	for _, name := range declare.Names {
		key, err := catalog.VariableKey(name)
		if err != nil {
			return err
		}
		if declared[key] != nil || e.catalog.Variable(name) != nil && !declare.Replace {
			return sqlerr.New("VARIABLE_ALREADY_EXISTS", "The variable %s already exists. Use DECLARE OR REPLACE.", name)
		}
		declared[key] = &catalog.Variable{Value: value, Default: declare.Default}
	}
	e.catalog.PutVariables(declared)
	return nil
}

func (e *Engine) setVariables(ctx context.Context, set *spec.SetVariables) (err error) {
	values := make([]*vector.Vector, len(set.Names))
	if set.Query != nil {
		if values, err = e.oneRow(ctx, set.Query); err != nil {
			return err
		} else if len(values) != len(set.Names) {
			return sqlerr.New("ASSIGNMENT_ARITY_MISMATCH", "The query gives %d values for %d variables.", len(values), len(set.Names))
		}
	}
	changed := map[string]*catalog.Variable{}
	for i, name := range set.Names {
		key, err := catalog.VariableKey(name)
		old := e.catalog.Variables()[key]
		switch {
		case err != nil || old == nil:
			return sqlerr.New("UNRESOLVED_VARIABLE", "There is no variable %s. DECLARE it first.", name)
		case changed[key] != nil:
			return sqlerr.New("DUPLICATE_ASSIGNMENTS", "The variable %s is set twice.", name)
		case set.Query == nil && set.Exprs[i] == nil:
			values[i], err = e.evaluate(ctx, old.Default)
		case set.Query == nil:
			values[i], err = e.evaluate(ctx, set.Exprs[i])
		}
		if err != nil {
			return err
		}
		changed[key] = &catalog.Variable{Default: old.Default}
		if changed[key].Value, err = e.convert(values[i], old.Value.Type); err != nil {
			return err
		}
	}
	e.catalog.PutVariables(changed)
	return nil
}

func (e *Engine) dropVariable(drop *spec.DropVariable) error {
	key, err := catalog.VariableKey(drop.Name)
	if err != nil {
		return err
	}
	if e.catalog.Variable(drop.Name) == nil && !drop.IfExists {
		return sqlerr.New("VARIABLE_NOT_FOUND", "There is no variable %s.", drop.Name)
	}
	e.catalog.PutVariables(map[string]*catalog.Variable{key: nil})
	return nil
}

// Package frame writes as plans the operations that DataFrames have and SQL lacks.
// The Go API and the Spark Connect server both build on it.
package frame

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// Of is the input of an operation, and the place at which that operation's errors are reported.
type Of struct {
	Input spec.Relation
	At    sqlerr.Span
}

type inputColumn = analyzer.InputColumn

// derive returns a relation that depends on what columns the input turns out to have.
func (f Of) derive(build func(input analyzer.Input) (spec.Relation, error)) spec.Relation {
	return analyzer.Derive(spec.Node{At: f.At}, func(_ context.Context, inputs []analyzer.Input) (spec.Relation, error) {
		return build(inputs[0])
	}, f.Input)
}

// reselect is derive for a select list.
func (f Of) reselect(list func(input analyzer.Input) ([]spec.Expr, error)) spec.Relation {
	return f.derive(func(input analyzer.Input) (spec.Relation, error) {
		exprs, err := list(input)
		return &spec.Project{At: f.At, Input: input.Relation, Exprs: exprs}, err
	})
}

// then returns f for a further step of the same operation.
func (f Of) then(input spec.Relation) Of { return Of{input, f.At} }

func (f Of) project(exprs ...spec.Expr) spec.Relation {
	return &spec.Project{At: f.At, Input: f.Input, Exprs: exprs}
}

func (f Of) filter(condition spec.Expr) spec.Relation {
	return &spec.Filter{At: f.At, Input: f.Input, Condition: condition}
}

func (f Of) call(name string, args ...spec.Expr) *spec.Call { return spec.NewCall(f.At, name, args...) }
func (f Of) column(name string) spec.Expr                   { return &spec.Column{At: f.At, Name: spec.Name{name}} }
func (f Of) text(value string) spec.Expr                    { return spec.NewString(f.At, value) }
func (f Of) null(t types.Type) spec.Expr                    { return f.cast(&spec.Literal{At: f.At}, t) }

func (f Of) integer(value int) spec.Expr {
	return &spec.Literal{At: f.At, Type: types.Int, Int: int64(value)}
}

func (f Of) double(value float64) spec.Expr {
	return &spec.Literal{At: f.At, Type: types.Double, Float: value}
}

func (f Of) cast(e spec.Expr, to types.Type) spec.Expr {
	return &spec.Cast{At: f.At, Expr: e, Type: to}
}

func as(e spec.Expr, name string) *spec.As { return &spec.As{At: e.Span(), Expr: e, Name: name} }

func exprsOf(columns []inputColumn) []spec.Expr {
	exprs := make([]spec.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column.Expr
	}
	return exprs
}

// isNamed reports whether a column has a name: as it stands, in backquotes, or after its table's name and a dot.
func isNamed(column inputColumn, name string) bool {
	return types.SameName(column.Name, name) || types.SameName(spec.Name{column.Name}.String(), name) ||
		len(column.Qualifier) > 0 && types.SameName(column.Qualifier[len(column.Qualifier)-1]+"."+column.Name, name)
}

// Spark's conditions for a name that no column has, which differ by operation.
const (
	unresolved      = "UNRESOLVED_COLUMN.WITH_SUGGESTION"
	notAmongColumns = "_LEGACY_ERROR_TEMP_1201"
)

// choose returns whether each column has one of some names, all of which must be there. Without names it chooses all.
func choose(columns []inputColumn, names []string, condition string) ([]bool, error) {
	chosen := make([]bool, len(columns))
	for i, column := range columns {
		chosen[i] = len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return isNamed(column, name) })
	}
	for _, name := range names {
		if !slices.ContainsFunc(columns, func(column inputColumn) bool { return isNamed(column, name) }) {
			return nil, sqlerr.New(condition, "There is no column %s.", spec.Name{name})
		}
	}
	return chosen, nil
}

func errValue(format string, args ...any) error {
	return sqlerr.New("INVALID_PARAMETER_VALUE", format, args...)
}

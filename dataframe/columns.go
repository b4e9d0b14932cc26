package dataframe

import (
	"context"
	"maps"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

type inputColumn = analyzer.InputColumn

// withInput is derive for a relation that depends on what columns df turns out to have.
func (df *DataFrame) withInput(build func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error), errs ...error) *DataFrame {
	at := callsite.Here()
	return df.derive(analyzer.Derive(spec.Node{At: at}, func(_ context.Context, inputs []analyzer.Input) (spec.Relation, error) {
		return build(at, inputs[0])
	}, df.relation), errs...)
}

// reselect is withInput for a select list.
func (df *DataFrame) reselect(list func(at sqlerr.Span, columns []inputColumn) ([]spec.Expr, error), errs ...error) *DataFrame {
	return df.withInput(func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error) {
		exprs, err := list(at, input.Columns)
		return &spec.Project{At: at, Input: input.Relation, Exprs: exprs}, err
	}, errs...)
}

func exprsOf(columns []inputColumn) []spec.Expr {
	exprs := make([]spec.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column.Expr
	}
	return exprs
}

func as(e spec.Expr, name string) spec.Expr { return &spec.As{At: e.Span(), Expr: e, Name: name} }

// isNamed reports whether a column has a name, as it stands or after its table's name and a dot.
func isNamed(column inputColumn, name string) bool {
	return types.SameName(column.Name, name) || len(column.Qualifier) > 0 && types.SameName(column.Qualifier[len(column.Qualifier)-1]+"."+column.Name, name)
}

// choose returns whether each column has one of some names, all of which must be there. Without names it chooses all.
func choose(columns []inputColumn, names []string) ([]bool, error) {
	chosen := make([]bool, len(columns))
	for i, column := range columns {
		chosen[i] = len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return isNamed(column, name) })
	}
	for _, name := range names {
		if !slices.ContainsFunc(columns, func(column inputColumn) bool { return isNamed(column, name) }) {
			return nil, sqlerr.New("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "There is no column %s.", spec.Name{name})
		}
	}
	return chosen, nil
}

// WithColumn adds a column, or replaces the one of its name.
func (df *DataFrame) WithColumn(name string, column Column) *DataFrame {
	return df.WithColumns(column.As(name))
}

// WithColumns is WithColumn for several columns that As has named. None of them sees the others.
func (df *DataFrame) WithColumns(columns ...Column) *DataFrame {
	added, err := term.Exprs(term.List([]Refs{columns}))
	if slices.ContainsFunc(added, func(e spec.Expr) bool { _, named := e.(*spec.As); return !named }) {
		err = term.Misuse("WithColumns takes columns that As has named.")
	}
	return df.derive(&spec.Extend{At: callsite.Here(), Input: df.relation, Exprs: added, Replaces: true}, err)
}

// WithColumnRenamed gives a column another name. As in Spark, a name that no column has changes nothing.
func (df *DataFrame) WithColumnRenamed(from, to string) *DataFrame {
	return df.WithColumnsRenamed(map[string]string{from: to})
}

// WithColumnsRenamed is WithColumnRenamed for several columns at once, so that two can swap their names.
func (df *DataFrame) WithColumnsRenamed(names map[string]string) *DataFrame {
	names = maps.Clone(names)
	return df.reselect(func(_ sqlerr.Span, columns []inputColumn) ([]spec.Expr, error) {
		exprs := exprsOf(columns)
		for _, from := range slices.Sorted(maps.Keys(names)) {
			for i, column := range columns {
				if isNamed(column, from) {
					exprs[i] = as(column.Expr, names[from])
				}
			}
		}
		return exprs, nil
	})
}

// ToDF gives all the columns new names.
func (df *DataFrame) ToDF(names ...string) *DataFrame {
	return df.derive(&spec.Alias{At: callsite.Here(), Input: df.relation, Columns: append([]string{}, names...)})
}

// Drop leaves out columns, such as "tip" or "trips.zone". As in Spark, a name that no column has changes nothing.
func (df *DataFrame) Drop(names ...string) *DataFrame {
	names = slices.Clone(names)
	return df.reselect(func(_ sqlerr.Span, columns []inputColumn) ([]spec.Expr, error) {
		return exprsOf(slices.DeleteFunc(columns, func(column inputColumn) bool {
			return slices.ContainsFunc(names, func(name string) bool { return isNamed(column, name) })
		})), nil
	})
}

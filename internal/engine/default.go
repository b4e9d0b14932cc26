package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// defaultOf returns what a column gets from an INSERT that gives it nothing.
func (e *Engine) defaultOf(ctx context.Context, t *table, column catalog.Column) (*vector.Vector, error) {
	if column.Default == "" {
		return vector.Nulls(column.Type, 1), nil
	}
	fail := func(kind, fault string) error {
		return sqlerr.New("INVALID_DEFAULT_VALUE."+kind, "The DEFAULT of the column %s, which is %s, %s.", spec.Name{column.Name}, column.Default, fault)
	}
	var value *vector.Vector
	written, err := spark.ParseExpr(column.Default, spark.Options{})
	if err == nil { // Like a lasting view, it sees nothing that ends with the session.
		lasting := defining{Catalog: e.catalog, view: &catalog.Entry{Name: t.name, Qualified: map[string]spec.Name{}}}
		value, err = analyzer.Constant(ctx, written, lasting, e.env())
	}
	switch {
	case err != nil:
		return nil, fail("UNRESOLVED_EXPRESSION", "has no value: "+err.Error())
	case value == nil:
		return nil, fail("NOT_CONSTANT", "is no constant")
	case isAssignable(value.Type, column.Type, false) || value.Type.Kind == types.KindString && !column.Type.IsNested():
		if value, err = e.convert(value, column.Type); err == nil {
			return fitLength(value, column, new(vector.Vector))
		}
	}
	return nil, fail("DATA_TYPE", "is no "+column.Type.SQL())
}

// defaults returns the default of each of a table's columns.
func (e *Engine) defaults(ctx context.Context, t *table) ([]expr.Expr, error) {
	values := make([]expr.Expr, len(t.Columns))
	for i, column := range t.Columns {
		value, err := e.defaultOf(ctx, t, column)
		if err != nil {
			return nil, err
		}
		values[i] = &expr.Literal{Value: value}
	}
	return values, nil
}

// withDefaults replaces the word DEFAULT, where it is a whole item of VALUES or SELECT, by that of the column that it fills.
func withDefaults(query spec.Relation, filled []catalog.Column) spec.Relation {
	replace := func(items []spec.Expr) []spec.Expr {
		items = slices.Clone(items)
		for i, item := range items[:min(len(items), len(filled))] {
			if _, isStar := item.(*spec.Star); isStar {
				break
			}
			if word, ok := item.(*spec.Column); ok && len(word.Name) == 1 && types.SameName(word.Name[0], "default") {
				value, _ := spark.ParseExpr(cmp.Or(filled[i].Default, "NULL"), spark.Options{}) // defaults has read it.
				items[i] = &spec.Cast{At: word.At, Expr: value, Type: filled[i].Type}
			}
		}
		return items
	}
	switch q := query.(type) {
	case *spec.With:
		with := *q
		with.Input = withDefaults(q.Input, filled)
		return &with
	case *spec.Project:
		project := *q
		project.Exprs = replace(q.Exprs)
		return &project
	case *spec.Values:
		values := &spec.Values{Node: q.Node}
		for _, row := range q.Rows {
			values.Rows = append(values.Rows, replace(row))
		}
		return values
	}
	return query
}

// filledColumns returns the columns that an INSERT's query gives by position.
func (t *table) filledColumns(insert *spec.Insert) (filled []catalog.Column) {
	for _, name := range insert.Columns {
		filled = append(filled, t.Columns[max(0, columnIndex(t.Columns, name))]) // assign refuses a wrong name.
	}
	if insert.Columns != nil || insert.ByName {
		return filled
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(column catalog.Column) bool {
		return slices.ContainsFunc(insert.Partition, func(p spec.PartitionValue) bool { return p.Value != nil && types.SameName(p.Column, column.Name) })
	})
}

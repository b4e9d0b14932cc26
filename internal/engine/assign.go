package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/dataset"
)

// assign returns a query with exactly a table's columns. The static partition columns get their constants.
func (e *Engine) assign(query *Query, t *table, static dataset.Selection, insert *spec.Insert) (*Query, error) {
	values := make([]expr.Expr, len(t.Columns))
	for i, value := range static {
		if value != nil {
			values[len(t.folder.Data)+i] = &expr.Literal{Value: value}
		}
	}
	sources := query.analyzed.Output()
	targets, err := targetsOf(t, values, sources, insert)
	if err != nil {
		return nil, err
	}
	for i, target := range targets {
		from, to := sources[i].Type(), t.Columns[target]
		converts := e.settings.Load().dialect.Loose && (from.Kind == types.KindString && !to.Type.IsNested() || from.IsIntegral() && to.Type.Kind == types.KindBoolean)
		if !converts && !isAssignable(from, to.Type, insert.ByName || insert.Columns != nil) {
			return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "Cannot write %q to the column %s of %s, which is %q. Add a CAST.",
				from.SQL(), spec.Name{to.Name}, t.name, to.Type.SQL())
		}
		if values[target], err = e.strict().Cast(sources[i], to.Type, insert.At); err != nil {
			return nil, err
		}
	}
	project := &plan.Project{Input: query.analyzed}
	for i, column := range t.Columns {
		if values[i] == nil {
			values[i] = t.defaults[i]
		}
		project.Items = append(project.Items, plan.Define(column.Name, values[i]))
	}
	assigned := *query
	assigned.analyzed, assigned.assignedAt = project, insert.At
	return &assigned, nil
}

// strict makes casts that fail rather than lose a value, whatever the ANSI mode.
func (e *Engine) strict() expr.Builder {
	env := e.env()
	env.ANSI = true
	return expr.Builder{Env: env}
}

// targetsOf returns the table's column for each of a query's. Those with a value are taken.
func targetsOf(t *table, values []expr.Expr, sources []*expr.Column, insert *spec.Insert) (targets []int, err error) {
	names := insert.Columns
	for i := 0; insert.ByName && i < len(sources); i++ {
		names = append(names, sources[i].Name)
	}
	for _, name := range names {
		switch i := columnIndex(t.Columns, name); {
		case i < 0 && !insert.ByName:
			return nil, errNoColumn(t, name)
		case i < 0 || values[i] != nil:
			return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS", "Cannot write the extra column %s to %s.", spec.Name{name}, t.name)
		case slices.Contains(targets, i):
			return nil, sqlerr.New("COLUMN_ALREADY_EXISTS", "The column %s is named twice.", spec.Name{name})
		default:
			targets = append(targets, i)
		}
	}
	for i, value := range values {
		if names == nil && value == nil {
			targets = append(targets, i)
		}
	}
	if len(targets) != len(sources) {
		return nil, sqlerr.New("INSERT_COLUMN_ARITY_MISMATCH."+arityKind(len(sources), len(targets)),
			"Cannot write %d columns of data to %d columns of %s.", len(sources), len(targets), t.name)
	}
	return targets, nil
}

func arityKind(given, wanted int) string {
	if given < wanted {
		return "NOT_ENOUGH_DATA_COLUMNS"
	}
	return "TOO_MANY_DATA_COLUMNS"
}

func errNoColumn(t *table, name string) error {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = spec.Name{column.Name}.String()
	}
	return sqlerr.New("UNRESOLVED_COLUMN.WITH_SUGGESTION", "%s has no column %s. Its columns are %s.", t.name, spec.Name{name}, strings.Join(names, ", "))
}

// isAssignable is Spark's ANSI store assignment. A cast takes a struct's fields by position, so by name they must stand alike.
func isAssignable(from, to types.Type, byName bool) bool {
	switch {
	case from.Kind == types.KindNull:
		return true
	case from.IsNested() || to.IsNested():
		return from.Kind == to.Kind && from.Opaque == to.Opaque && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool {
			return isAssignable(a.Type, b.Type, byName) && (!byName || types.SameName(a.Name, b.Name))
		})
	}
	return from.Kind == to.Kind || to.Kind == types.KindString || from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
}

// selection returns the partitions that PARTITION (...) chooses.
func (e *Engine) selection(ctx context.Context, t *table, partition spec.Partition) (dataset.Selection, error) {
	columns := t.Columns[len(t.folder.Data):]
	chosen, named := make(dataset.Selection, len(columns)), map[int]bool{}
	for _, item := range partition {
		i := columnIndex(columns, item.Column)
		if i < 0 {
			return nil, sqlerr.New("PARTITIONS_NOT_FOUND", "%s is not a partition column of %s.", spec.Name{item.Column}, t.name)
		}
		if named[i] {
			return nil, sqlerr.New("DUPLICATE_KEY", "The partition column %s is named twice.", spec.Name{item.Column})
		}
		if named[i] = true; item.Value != nil {
			var err error
			if chosen[i], err = e.partitionValue(ctx, item.Value, columns[i]); err != nil {
				return nil, err
			}
		}
	}
	return chosen, nil
}

// partitionValue goes by way of text, as Spark does.
func (e *Engine) partitionValue(ctx context.Context, written spec.Expr, column catalog.Column) (*vector.Vector, error) {
	value, err := e.evaluate(ctx, written)
	for _, t := range []types.Type{types.String, column.Type} {
		if err == nil {
			value, err = e.convert(value, t)
		}
	}
	if err != nil {
		return nil, sqlerr.Place(err, written.Span())
	}
	return fitLength(value, column, new(vector.Vector))
}

package frame

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

func fieldsOf(columns []inputColumn) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return fields
}

func indexOf(fields []types.Field, name string) int {
	return slices.IndexFunc(fields, func(field types.Field) bool { return types.SameName(field.Name, name) })
}

// UnionByName returns the rows of both inputs, whose columns and struct fields match by name.
// If it fills, what one side lacks is NULL there.
func (f Of) UnionByName(other spec.Relation, fills bool) spec.Relation {
	return analyzer.Derive(spec.Node{At: f.At}, func(_ context.Context, inputs []analyzer.Input) (spec.Relation, error) {
		left, right := fieldsOf(inputs[0].Columns), fieldsOf(inputs[1].Columns)
		if !fills {
			if _, err := choose(inputs[1].Columns, namesOf(left), notAmongColumns); err != nil {
				return nil, err
			} else if len(left) != len(right) {
				return nil, sqlerr.New("NUM_COLUMNS_MISMATCH", "UNION needs inputs with the same number of columns, but they have %d and %d.", len(left), len(right))
			}
		}
		all, arranger := mergeFields(left, right), arranger{Of: f, fills: fills}
		var sides [2]spec.Relation
		for i, input := range inputs {
			exprs, err := arranger.members(fieldsOf(input.Columns), exprsOf(input.Columns), all)
			if err != nil {
				return nil, err
			}
			sides[i] = f.then(input.Relation).project(exprs...)
		}
		return &spec.SetOperation{At: f.At, Kind: spec.Union, All: true, Left: sides[0], Right: sides[1]}, nil
	}, f.Input, other)
}

func namesOf(fields []types.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// mergeFields returns the left fields and then the further right ones, at each depth.
func mergeFields(left, right []types.Field) []types.Field {
	all := slices.Clone(left)
	for _, field := range right {
		i := indexOf(left, field.Name)
		if i < 0 {
			all = append(all, field)
		} else if t := &all[i].Type; t.IsStruct() && field.Type.IsStruct() || t.Kind == types.KindArray && field.Type.Kind == types.KindArray {
			t.Fields = mergeFields(t.Fields, field.Type.Fields)
		}
	}
	return all
}

// To gives the columns of a schema: it picks and orders columns and struct fields by name, casts them, and fills in NULLs.
func (f Of) To(schema types.Schema) spec.Relation {
	return f.reselect(func(input analyzer.Input) ([]spec.Expr, error) {
		return arranger{Of: f, fills: true, casts: true}.members(fieldsOf(input.Columns), exprsOf(input.Columns), schema)
	})
}

// arranger puts columns and the fields within them in another order.
type arranger struct {
	Of
	fills, casts bool
}

func (a arranger) members(have []types.Field, values []spec.Expr, want []types.Field) (members []spec.Expr, _ error) {
	for _, field := range want {
		i := indexOf(have, field.Name)
		switch {
		case i < 0 && (!a.fills || a.casts && field.NotNull):
			return nil, sqlerr.New("FIELD_NOT_FOUND", "There is no column or field %s.", spec.Name{field.Name})
		case i < 0:
			members = append(members, as(a.null(field.Type), field.Name))
			continue
		case indexOf(have[i+1:], field.Name) >= 0:
			return nil, sqlerr.New("COLUMN_ALREADY_EXISTS", "Several columns or fields are named %s.", spec.Name{field.Name})
		}
		value, err := a.value(values[i], have[i].Type, field.Type)
		if err != nil {
			return nil, err
		}
		if _, isField := value.(*spec.Extract); isField || value != values[i] || have[i].Name != field.Name {
			value = as(value, field.Name)
		}
		members = append(members, value)
	}
	return members, nil
}

func (a arranger) value(e spec.Expr, have, want types.Type) (spec.Expr, error) {
	switch {
	case have.Equal(want):
	case have.IsStruct() && want.IsStruct():
		fields := make([]spec.Expr, len(have.Fields))
		for i, field := range have.Fields {
			fields[i] = &spec.Extract{At: a.At, Expr: e, Key: a.text(field.Name)}
		}
		members, err := a.members(have.Fields, fields, want.Fields)
		return &spec.Case{At: a.At, Branches: []spec.Branch{{When: a.call("isnotnull", e), Then: a.call("struct", members...)}}}, err
	case have.Kind == types.KindArray && want.Kind == types.KindArray:
		const element = "(element)"
		body, err := a.value(a.column(element), have.Element(), want.Element())
		return a.call("transform", e, &spec.Lambda{At: a.At, Parameters: []string{element}, Body: body}), err
	case a.casts && have.Kind == types.KindString:
		return nil, sqlerr.New("INVALID_COLUMN_OR_FIELD_DATA_TYPE", "A STRING is not taken as %q. Add a cast.", want.SQL())
	case a.casts:
		return a.cast(e, want), nil
	}
	return e, nil
}

package frame

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// orNull is a column with NULL for NaN, which counts as missing too.
func (f Of) orNull(column inputColumn) spec.Expr {
	if column.Type.IsFloating() {
		return f.call("nanvl", column.Expr, f.null(column.Type))
	}
	return column.Expr
}

// AllPresent has DropNulls keep only the rows in which no column is missing.
const AllPresent = -1

// DropNulls keeps the rows in which at least so many of some columns, or of all if none is named, are neither NULL nor NaN.
func (f Of) DropNulls(fewest int, names []string) spec.Relation {
	return f.derive(func(input analyzer.Input) (spec.Relation, error) {
		columns := slices.Clip(input.Columns)
		for _, name := range names {
			columns = append(columns, f.fieldNamed(input.Columns, name)...)
		}
		chosen, err := choose(columns, names, unresolved)
		present, counts := []spec.Expr{spec.NewBool(f.At, true)}, []spec.Expr{f.integer(0)}
		for i := range chosen {
			if chosen[i] {
				given := f.call("isnotnull", f.orNull(columns[i]))
				present, counts = append(present, given), append(counts, f.cast(given, types.Int))
			}
		}
		if fewest == AllPresent {
			return f.then(input.Relation).filter(spec.Balanced("and", present)), err
		}
		return f.then(input.Relation).filter(f.call(">=", spec.Balanced("+", counts), f.integer(fewest))), err
	})
}

// fieldNamed returns the field that a name such as "place.city" means, as a column of that name, or none.
func (f Of) fieldNamed(columns []inputColumn, name string) []inputColumn {
	path := strings.Split(name, ".")
	top := indexOf(fieldsOf(columns), path[0])
	if top < 0 || len(path) == 1 {
		return nil
	}
	field := inputColumn{Name: name, Type: columns[top].Type, Expr: columns[top].Expr}
	for _, part := range path[1:] {
		i := indexOf(field.Type.Fields, part)
		if i < 0 || !field.Type.IsStruct() {
			return nil
		}
		field.Type, field.Expr = field.Type.Fields[i].Type, &spec.Extract{At: f.At, Expr: field.Expr, Key: f.text(part)}
	}
	return []inputColumn{field}
}

// patch changes the named columns, or all if none is named, for which change gives a value.
func (f Of) patch(names []string, change func(inputColumn) spec.Expr) spec.Relation {
	return f.reselect(func(input analyzer.Input) ([]spec.Expr, error) {
		chosen, err := choose(input.Columns, names, unresolved)
		exprs := exprsOf(input.Columns)
		for i := range chosen {
			if changed := change(input.Columns[i]); chosen[i] && changed != nil {
				exprs[i] = as(changed, input.Columns[i].Name)
			}
		}
		return exprs, err
	})
}

func suits(constant *spec.Literal, column inputColumn) bool {
	return constant.Type.Kind == column.Type.Kind || constant.Type.IsNumeric() && column.Type.IsNumeric()
}

func (f Of) filled(column inputColumn, value spec.Expr) spec.Expr {
	return f.call("coalesce", f.orNull(column), f.cast(value, column.Type))
}

// FillNulls replaces NULL and NaN by a constant in those of some columns that are of its kind: a number fills only numbers.
func (f Of) FillNulls(value *spec.Literal, names []string) spec.Relation {
	return f.patch(names, func(column inputColumn) spec.Expr {
		if !suits(value, column) {
			return nil
		}
		return f.filled(column, value)
	})
}

// FillEach is FillNulls with a value for each name, which is cast to that column's type.
func (f Of) FillEach(values []spec.Expr, names []string) spec.Relation {
	return f.patch(names, func(column inputColumn) spec.Expr {
		for i, name := range names {
			if isNamed(column, name) {
				return f.filled(column, values[i])
			}
		}
		return nil
	})
}

// Replacement is a constant, and what takes its place.
type Replacement struct {
	From *spec.Literal
	To   spec.Expr
}

// Replace replaces constants in the columns that FillNulls would take.
func (f Of) Replace(replacements []Replacement, names []string) spec.Relation {
	return f.patch(names, func(column inputColumn) spec.Expr {
		choice := &spec.Case{At: f.At, Operand: column.Expr, Else: column.Expr}
		for _, r := range replacements {
			if suits(r.From, column) {
				choice.Branches = append(choice.Branches, spec.Branch{When: r.From, Then: f.cast(r.To, column.Type)})
			}
		}
		if choice.Branches == nil {
			return nil
		}
		return choice
	})
}

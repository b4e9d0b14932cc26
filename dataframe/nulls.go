package dataframe

import (
	"slices"

	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// orNull is a column with NULL for NaN, which counts as missing too.
func orNull(at sqlerr.Span, column inputColumn) spec.Expr {
	if column.Type.IsFloating() {
		return spec.NewCall(at, "nanvl", column.Expr, &spec.Cast{At: at, Expr: &spec.Literal{}, Type: column.Type})
	}
	return column.Expr
}

// DropNulls drops the rows with a NULL or a NaN in any of some columns, or of all if none is named.
func (df *DataFrame) DropNulls(names ...string) *DataFrame { return df.dropNulls("and", names) }

// DropAllNulls is DropNulls for the rows in which all of the columns are missing.
func (df *DataFrame) DropAllNulls(names ...string) *DataFrame { return df.dropNulls("or", names) }

func (df *DataFrame) dropNulls(operator string, names []string) *DataFrame {
	names = slices.Clone(names)
	return df.withInput(func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error) {
		chosen, err := choose(input.Columns, names)
		present := []spec.Expr{spec.NewBool(at, operator == "and")}
		for i := range chosen {
			if chosen[i] {
				present = append(present, spec.NewCall(at, "isnotnull", orNull(at, input.Columns[i])))
			}
		}
		return &spec.Filter{At: at, Input: input.Relation, Condition: spec.Balanced(operator, present)}, err
	})
}

// FillNulls replaces NULL and NaN by a constant in some columns, or in all if none is named.
// As in Spark, it passes over columns of another kind: a number fills only numbers, and is cast to each one's type.
func (df *DataFrame) FillNulls[V Operand](value V, names ...string) *DataFrame {
	return df.patch(names, func(at sqlerr.Span, column inputColumn, values []spec.Expr) spec.Expr {
		return spec.NewCall(at, "coalesce", orNull(at, column), &spec.Cast{At: at, Expr: values[0], Type: column.Type})
	}, value)
}

// Replace replaces one constant by another, in the columns that FillNulls would take.
func (df *DataFrame) Replace[V Operand](from, to V, names ...string) *DataFrame {
	return df.patch(names, func(at sqlerr.Span, column inputColumn, values []spec.Expr) spec.Expr {
		return spec.NewCall(at, "if", spec.NewCall(at, "=", column.Expr, values[0]), &spec.Cast{At: at, Expr: values[1], Type: column.Type}, column.Expr)
	}, from, to)
}

// patch changes the named columns that are of the same kind as some constants.
func (df *DataFrame) patch[V Operand](names []string, change func(sqlerr.Span, inputColumn, []spec.Expr) spec.Expr, constants ...V) *DataFrame {
	names = slices.Clone(names)
	var terms []term.Term
	for _, constant := range constants {
		terms = append(terms, term.Operand(constant))
	}
	values, err := term.Exprs(terms)
	var kind types.Type
	if err == nil {
		if literal, ok := values[0].(*spec.Literal); ok {
			kind = literal.Type
		} else {
			err = term.Misuse("This takes a constant, not a Column. Use WithColumn.")
		}
	}
	return df.reselect(func(at sqlerr.Span, columns []inputColumn) ([]spec.Expr, error) {
		chosen, err := choose(columns, names)
		exprs := exprsOf(columns)
		for i := range chosen {
			if t := columns[i].Type; chosen[i] && (t.Kind == kind.Kind || t.IsNumeric() && kind.IsNumeric()) {
				exprs[i] = as(change(at, columns[i], values), columns[i].Name)
			}
		}
		return exprs, err
	}, err)
}

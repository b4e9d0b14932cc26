package dataframe

import (
	"slices"

	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/planner/spec"
)

// DropNulls drops the rows with a NULL or a NaN in any of some columns, or of all if none is named.
func (df *DataFrame) DropNulls(names ...string) *DataFrame {
	return df.derive(df.here().DropNulls(frame.AllPresent, slices.Clone(names)))
}

// DropAllNulls is DropNulls for the rows in which all of the columns are missing.
func (df *DataFrame) DropAllNulls(names ...string) *DataFrame {
	return df.derive(df.here().DropNulls(1, slices.Clone(names)))
}

// FillNulls replaces NULL and NaN by a constant in some columns, or in all if none is named.
// As in Spark, it passes over columns of another kind: a number fills only numbers, and is cast to each one's type.
func (df *DataFrame) FillNulls[V Operand](value V, names ...string) *DataFrame {
	constant, err := constantOf(value)
	return df.derive(df.here().FillNulls(constant, slices.Clone(names)), err)
}

// Replace replaces one constant by another, in the columns that FillNulls would take.
func (df *DataFrame) Replace[V Operand](from, to V, names ...string) *DataFrame {
	old, oldErr := constantOf(from)
	replacement, err := constantOf(to)
	return df.derive(df.here().Replace([]frame.Replacement{{From: old, To: replacement}}, slices.Clone(names)), oldErr, err)
}

func constantOf[V Operand](value V) (*spec.Literal, error) {
	e, err := term.Operand(value).Expr()
	literal, ok := e.(*spec.Literal)
	if err == nil && !ok {
		err = term.Misuse("This takes a constant, not a Column. Use WithColumn.")
	}
	return literal, err
}

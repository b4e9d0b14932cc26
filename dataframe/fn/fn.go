// Package fn makes the columns of DataFrames: references, constants, and calls of SQL functions.
//
// Each SQL function has a wrapper of its name, which takes the same arguments. There a string is
// a column's name, so a constant string needs [Lit]. Any other Go value is a constant as it stands.
package fn

import (
	"strings"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/internal/term"
)

// Column is dataframe.Column.
type Column = dataframe.Column

// Ref is a Column or a column's name.
type Ref = dataframe.Ref

// Col refers to a column by name, such as "fare", "trips.fare", "`a.b`" or "*".
func Col(name string) Column { return Column(term.Of(name)) }

// Lit is a constant.
func Lit[V dataframe.Operand](value V) Column { return Column(term.Operand(value)) }

// Null is the constant NULL.
func Null() Column { return Column(term.Operand(nil)) }

// Expr reads an expression in Spark SQL, such as "fare * 1.25 AS gross".
func Expr(text string) Column { return Column(term.Parse(text)) }

// Call applies any SQL function by name.
func Call(name string, args ...dataframe.Refs) Column {
	return Column(term.Call(strings.ToLower(name), term.Arguments(args)...))
}

// Asc sorts upwards, with NULLs first.
func Asc[C Ref](column C) Column { return Column(term.Of(column)).Asc() }

// Desc sorts downwards, with NULLs last.
func Desc[C Ref](column C) Column { return Column(term.Of(column)).Desc() }

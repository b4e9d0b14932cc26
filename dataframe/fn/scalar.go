package fn

import (
	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/internal/term"
)

// When gives a value where a condition is true. Column's When and Otherwise add more branches.
func When[V dataframe.Operand](condition Column, value V) Column {
	return Column(term.Case(term.Term(condition), term.Operand(value)))
}

// Not negates a condition.
func Not[C Ref](column C) Column { return Call("not", column) }

// Coalesce gives the first value that is not NULL.
func Coalesce(columns ...dataframe.Refs) Column { return Call("coalesce", columns...) }

// Abs gives a number without its sign.
func Abs[C Ref](column C) Column { return Call("abs", column) }

// Round rounds to a number of digits after the point, halves away from zero.
func Round[C Ref](column C, digits int) Column { return Call("round", column, Lit(digits)) }

// Concat joins strings.
func Concat(columns ...dataframe.Refs) Column { return Call("concat", columns...) }

// Length counts the characters of a string.
func Length[C Ref](column C) Column { return Call("length", column) }

// Lower puts a string in lower case.
func Lower[C Ref](column C) Column { return Call("lower", column) }

// Upper puts a string in upper case.
func Upper[C Ref](column C) Column { return Call("upper", column) }

// Substring gives at most length characters from a position, which counts from 1.
func Substring[C Ref](column C, position, length int) Column {
	return Call("substring", column, Lit(position), Lit(length))
}

// Year gives the year of a date or a timestamp.
func Year[C Ref](column C) Column { return Call("year", column) }

// Month gives the month of a date or a timestamp, from 1.
func Month[C Ref](column C) Column { return Call("month", column) }

// Day gives the day of the month of a date or a timestamp.
func Day[C Ref](column C) Column { return Call("day", column) }

// Array makes an array of values.
func Array(columns ...dataframe.Refs) Column { return Call("array", columns...) }

// Struct makes a struct whose fields have the columns' names.
func Struct(columns ...dataframe.Refs) Column { return Call("struct", columns...) }

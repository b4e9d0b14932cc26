package fn

import "github.com/gosql/gosql/dataframe/internal/term"

// Count counts the values that are not NULL. Count("*") counts rows.
func Count[C Ref](column C) Column { return Call("count", column) }

// CountDistinct counts the different values, but for NULL.
func CountDistinct[C Ref](column C) Column {
	return Column(term.CallDistinct("count", term.Of(column)))
}

// Sum adds up the values.
func Sum[C Ref](column C) Column { return Call("sum", column) }

// Avg gives the mean of the values.
func Avg[C Ref](column C) Column { return Call("avg", column) }

// Min gives the least value.
func Min[C Ref](column C) Column { return Call("min", column) }

// Max gives the greatest value.
func Max[C Ref](column C) Column { return Call("max", column) }

package expr

import (
	"cmp"
	"maps"
	"slices"
)

// ColumnSet is a set of columns.
type ColumnSet map[ID]*Column

// SetOf returns the columns of all the lists.
func SetOf(lists ...[]*Column) ColumnSet {
	set := ColumnSet{}
	for _, columns := range lists {
		for _, column := range columns {
			set[column.ID] = column
		}
	}
	return set
}

// ColumnsOf returns the columns that the expressions read.
func ColumnsOf(exprs ...Expr) ColumnSet { return ColumnSet{}.Add(exprs...) }

// Add adds the columns that the expressions read, and returns s.
func (s ColumnSet) Add(exprs ...Expr) ColumnSet {
	for _, e := range exprs {
		if column, ok := e.(*Column); ok {
			s[column.ID] = column
		} else {
			s.Add(e.Children()...)
		}
	}
	return s
}

// Has reports whether the column is in s.
func (s ColumnSet) Has(column *Column) bool { return s[column.ID] != nil }

// Covers reports whether e reads no column outside s.
func (s ColumnSet) Covers(e Expr) bool { return !s.reads(e, false) }

// Touches reports whether e reads a column in s.
func (s ColumnSet) Touches(e Expr) bool { return s.reads(e, true) }

func (s ColumnSet) reads(e Expr, member bool) bool {
	return Any(e, func(e Expr) bool {
		column, ok := e.(*Column)
		return ok && s.Has(column) == member
	})
}

// Keep returns those of the columns that are in s, in their order.
func (s ColumnSet) Keep(columns []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return !s.Has(c) })
}

// Sorted returns the columns in the order they were made.
func (s ColumnSet) Sorted() []*Column {
	return slices.SortedFunc(maps.Values(s), func(a, b *Column) int { return cmp.Compare(a.ID, b.ID) })
}

// Positions maps each column to its place in the list.
func Positions(columns []*Column) map[ID]int {
	positions := make(map[ID]int, len(columns))
	for i, column := range columns {
		positions[column.ID] = i
	}
	return positions
}

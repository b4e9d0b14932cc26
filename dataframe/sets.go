package dataframe

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// Union returns the rows of both, duplicates included. Columns match by position.
func (df *DataFrame) Union(other *DataFrame) *DataFrame {
	return df.setOperation(other, spec.Union, true)
}

// Intersect returns the distinct rows that both have.
func (df *DataFrame) Intersect(other *DataFrame) *DataFrame {
	return df.setOperation(other, spec.Intersect, false)
}

// IntersectAll returns each row as often as both have it.
func (df *DataFrame) IntersectAll(other *DataFrame) *DataFrame {
	return df.setOperation(other, spec.Intersect, true)
}

// Except returns the distinct rows that other lacks.
func (df *DataFrame) Except(other *DataFrame) *DataFrame {
	return df.setOperation(other, spec.Except, false)
}

// ExceptAll takes away one copy of a row for each that other has.
func (df *DataFrame) ExceptAll(other *DataFrame) *DataFrame {
	return df.setOperation(other, spec.Except, true)
}

func (df *DataFrame) setOperation(other *DataFrame, kind spec.SetKind, all bool) *DataFrame {
	return df.combine(other, func(at sqlerr.Span) (spec.Relation, error) {
		return &spec.SetOperation{At: at, Kind: kind, All: all, Left: df.relation, Right: other.relation}, nil
	})
}

// UnionByName is Union for columns, and struct fields, that match by name. Both must have the same ones.
func (df *DataFrame) UnionByName(other *DataFrame) *DataFrame { return df.unionByName(other, false) }

// UnionByNameWithNulls is UnionByName that gives NULL for the columns which one side lacks.
func (df *DataFrame) UnionByNameWithNulls(other *DataFrame) *DataFrame {
	return df.unionByName(other, true)
}

func (df *DataFrame) unionByName(other *DataFrame, fills bool) *DataFrame {
	return df.combine(other, func(sqlerr.Span) (spec.Relation, error) { return df.here().UnionByName(other.relation, fills), nil })
}

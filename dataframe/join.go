package dataframe

import (
	"slices"

	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// JoinKind says which rows a join keeps.
type JoinKind uint8

// The kinds of join. Semi and Anti keep the left rows that have a match, or none.
const (
	Inner = JoinKind(spec.InnerJoin)
	Left  = JoinKind(spec.LeftJoin)
	Right = JoinKind(spec.RightJoin)
	Full  = JoinKind(spec.FullJoin)
	Semi  = JoinKind(spec.SemiJoin)
	Anti  = JoinKind(spec.AntiJoin)
)

// Join is an Inner join unless a kind is given. It goes by a condition, or by the
// names of columns that both sides have, which the result then has once and first.
// Use As to tell apart other columns of one name.
func (df *DataFrame) Join[On Column | string | []string](right *DataFrame, on On, kind ...JoinKind) *DataFrame {
	return df.combine(right, func(at sqlerr.Span) (_ spec.Relation, err error) {
		join := &spec.Join{At: at, Left: df.relation, Right: right.relation}
		if len(kind) > 0 {
			if len(kind) > 1 || kind[0] > Anti {
				return nil, term.Misuse("Join takes one of the kinds Inner, Left, Right, Full, Semi and Anti.")
			}
			join.Kind = spec.JoinKind(kind[0])
		}
		switch on := any(on).(type) {
		case Column:
			join.On, err = on.term().Expr()
		case string:
			join.Using = []string{on}
		case []string:
			if join.Using = slices.Clone(on); len(on) == 0 {
				err = term.Misuse("Join needs at least one column. CrossJoin pairs all rows.")
			}
		}
		return join, err
	})
}

// CrossJoin pairs each row with each row of right.
func (df *DataFrame) CrossJoin(right *DataFrame) *DataFrame {
	return df.combine(right, func(at sqlerr.Span) (spec.Relation, error) {
		return &spec.Join{At: at, Left: df.relation, Right: right.relation}, nil
	})
}

package plan

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
)

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join. Only the optimizer makes those from LeftSingle on.
const (
	Inner JoinKind = iota
	LeftOuter
	RightOuter
	FullOuter
	LeftSemi
	LeftAnti
	LeftSingle // LeftOuter, but a second match for a row is an error: a scalar subquery
	LeftMark   // every left row, and whether it has a match
	RightSemi
	RightAnti
)

func (k JoinKind) String() string {
	return [...]string{"inner", "left outer", "right outer", "full outer", "left semi", "left anti",
		"left single", "left mark", "right semi", "right anti"}[k]
}

// GivesLeft reports whether the join's output has the left input's columns.
func (k JoinKind) GivesLeft() bool { return k != RightSemi && k != RightAnti }

// GivesRight reports whether the join's output has the right input's columns.
func (k JoinKind) GivesRight() bool { return k != LeftSemi && k != LeftAnti && k != LeftMark }

// KeepsLeft reports whether a left row without a match reaches the output.
func (k JoinKind) KeepsLeft() bool {
	return k == LeftOuter || k == FullOuter || k == LeftAnti || k == LeftSingle || k == LeftMark
}

// KeepsRight reports whether a right row without a match reaches the output.
func (k JoinKind) KeepsRight() bool { return k == RightOuter || k == FullOuter || k == RightAnti }

// Join pairs the rows of two inputs. Once optimized, Right is the side held in memory.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Condition   expr.Expr    // TRUE for a cross join; never nil
	Lateral     bool         // Right reads Left's columns; only for Inner and LeftOuter
	Mark        *expr.Column // of LeftMark: a BOOLEAN that is never NULL
}

func (n *Join) Output() []*expr.Column {
	switch {
	case n.Kind == LeftMark:
		return append(slices.Clone(n.Left.Output()), n.Mark)
	case !n.Kind.GivesRight():
		return n.Left.Output()
	case !n.Kind.GivesLeft():
		return n.Right.Output()
	}
	return slices.Concat(n.Left.Output(), n.Right.Output())
}

func (n *Join) Inputs() []Node { return []Node{n.Left, n.Right} }

func (n *Join) Map(input nodeMapper, e exprMapper) Node {
	return &Join{Kind: n.Kind, Left: input(n.Left), Right: input(n.Right), Condition: e(n.Condition), Lateral: n.Lateral, Mark: n.Mark}
}

// JoinKey is an equality between an expression of each side.
type JoinKey struct {
	Left, Right expr.Expr
	NullSafe    bool // <=> rather than =
}

// Keys splits the condition into the equalities that a hash table can look up, and the rest.
func (n *Join) Keys() (keys []JoinKey, rest []expr.Expr) {
	left, right := expr.SetOf(n.Left.Output()), expr.SetOf(n.Right.Output())
	for _, term := range expr.Conjuncts(n.Condition) {
		if key, ok := AsKey(term, left, right); ok {
			keys = append(keys, key)
		} else {
			rest = append(rest, term)
		}
	}
	return keys, rest
}

// AsKey reads a condition as an equality between two sets of columns.
func AsKey(condition expr.Expr, left, right expr.ColumnSet) (JoinKey, bool) {
	args, nullSafe := expr.ArgsOf(condition, "="), false
	if args == nil {
		args, nullSafe = expr.ArgsOf(condition, "<=>"), true
	}
	for i, a := range args {
		if b := args[1-i]; left.Touches(a) && left.Covers(a) && right.Touches(b) && right.Covers(b) {
			return JoinKey{Left: a, Right: b, NullSafe: nullSafe}, !expr.IsVolatile(condition)
		}
	}
	return JoinKey{}, false
}

// Mirrored returns the same join with its sides exchanged, if its kind has such a form.
func (n *Join) Mirrored() (*Join, bool) {
	kind, ok := map[JoinKind]JoinKind{
		Inner: Inner, LeftOuter: RightOuter, RightOuter: LeftOuter, FullOuter: FullOuter,
		LeftSemi: RightSemi, RightSemi: LeftSemi, LeftAnti: RightAnti, RightAnti: LeftAnti,
	}[n.Kind]
	return &Join{Kind: kind, Left: n.Right, Right: n.Left, Condition: n.Condition}, ok
}

package plan

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
)

// Generate repeats each row for each element of an array, or each entry of a map as a struct.
type Generate struct {
	Input             Node
	List              expr.Expr
	Outer             bool // an empty or NULL list gives one row, with NULLs
	Position, Element *expr.Column
}

func (n *Generate) Output() []*expr.Column {
	return append(slices.Clip(n.Input.Output()), n.Position, n.Element)
}

func (n *Generate) Inputs() []Node { return []Node{n.Input} }

func (n *Generate) Map(input nodeMapper, e exprMapper) Node {
	return &Generate{Input: input(n.Input), List: e(n.List), Outer: n.Outer, Position: n.Position, Element: n.Element}
}

package plan

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
)

// Chain adds columns, each of which may read those before it. It stands for a long stack of
// projections, whose lists would grow with the square of their number. Its expressions are
// not volatile, and hold no subquery, window or outer column.
type Chain struct {
	Input Node
	Items []Named
}

func (n *Chain) Output() []*expr.Column { return slices.Concat(n.Input.Output(), Columns(n.Items)) }

func (n *Chain) Inputs() []Node { return []Node{n.Input} }

func (n *Chain) Map(input nodeMapper, e exprMapper) Node {
	return &Chain{Input: input(n.Input), Items: mapSlice(n.Items, func(item Named) Named { return Named{item.Column, e(item.Expr)} })}
}

package plan

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
)

// Window adds a column for each call, an *expr.Over. All have the same window.
// The analyzer leaves such calls within a Project or a Sort, and the optimizer moves them here.
type Window struct {
	Input Node
	Calls []Named
}

func (n *Window) Output() []*expr.Column { return slices.Concat(n.Input.Output(), Columns(n.Calls)) }
func (n *Window) Inputs() []Node         { return []Node{n.Input} }

func (n *Window) Map(input nodeMapper, e exprMapper) Node {
	return &Window{Input: input(n.Input), Calls: mapNamed(n.Calls, e)}
}

// Over returns the calls.
func (n *Window) Over() []*expr.Over {
	return mapSlice(n.Calls, func(call Named) *expr.Over { return call.Expr.(*expr.Over) })
}

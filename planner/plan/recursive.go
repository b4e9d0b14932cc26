package plan

import "github.com/gosql/gosql/internal/expr"

// Recursive is the UNION ALL of levels: first Anchor, and then Step of the level before until one is empty.
type Recursive struct {
	Anchor, Step Node
	Recursion    *Recursion
	Columns      []*expr.Column // new ones
}

// Recursion ties a Recursive to its LastLevel nodes.
type Recursion struct{ MostLevels int }

// LastLevel is, within a Step, the rows of the level before.
type LastLevel struct {
	Of      *Recursion
	Columns []*expr.Column
}

func (n *Recursive) Output() []*expr.Column { return n.Columns }
func (n *Recursive) Inputs() []Node         { return []Node{n.Anchor, n.Step} }

func (n *Recursive) Map(input nodeMapper, _ exprMapper) Node {
	return &Recursive{Anchor: input(n.Anchor), Step: input(n.Step), Recursion: n.Recursion, Columns: n.Columns}
}

func (n *LastLevel) Output() []*expr.Column          { return n.Columns }
func (n *LastLevel) Inputs() []Node                  { return nil }
func (n *LastLevel) Map(nodeMapper, exprMapper) Node { return n }

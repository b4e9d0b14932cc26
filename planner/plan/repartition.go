package plan

import "github.com/gosql/gosql/internal/expr"

// Repartition moves rows between partitions: by their keys, or evenly without any.
type Repartition struct {
	Input    Node
	Keys     []expr.Expr
	Count    int  // 0 leaves it to the planner
	Coalesce bool // it only joins neighbours, down to Count
}

func (n *Repartition) Output() []*expr.Column { return n.Input.Output() }
func (n *Repartition) Inputs() []Node         { return []Node{n.Input} }

func (n *Repartition) Map(input nodeMapper, e exprMapper) Node {
	return &Repartition{Input: input(n.Input), Keys: mapSlice(n.Keys, e), Count: n.Count, Coalesce: n.Coalesce}
}

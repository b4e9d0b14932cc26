package plan

import (
	"context"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// Computed reads rows that come from outside the plan, such as those of a cache or of a user's RDD.
type Computed struct {
	Source  Batches
	Columns []*expr.Column // one for each vector of a batch
}

// Batches is where a Computed gets its rows.
type Batches interface {
	String() string
	// Rows estimates their number.
	Rows() float64
	// Acquire returns them in batches of 1 to vector.BatchRows rows, which can be read until release is called.
	Acquire(ctx context.Context) (rows *rdd.RDD[*vector.Batch], release func(), err error)
}

func (n *Computed) Output() []*expr.Column          { return n.Columns }
func (n *Computed) Inputs() []Node                  { return nil }
func (n *Computed) Map(nodeMapper, exprMapper) Node { return n }

// Package exec holds the relational operators, each an RDD of batches.
//
// Operators between two shuffles are nested readers on one goroutine, so a batch
// passes through all of them while it is in the CPU's cache. A batch has from 1
// to vector.BatchRows rows and is only lent; whatever keeps rows copies them
// into a spool, which reserves from the memory budget and spills when refused.
//
// Some operators run jobs as they are made: a join collects its build side, and
// a sort samples its input. What follows can then be planned from real data.
package exec

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

type (
	batches = rdd.RDD[*vector.Batch]
	reader  = rdd.Reader[*vector.Batch]
	emitter = func(*vector.Batch) error
)

// Rows is a relation: its partitions in order, and what the columns of their batches are.
type Rows struct {
	RDD     *batches
	Columns []*expr.Column
}

func (r Rows) types() []types.Type { return expr.Types(r.Columns) }

// Query makes the operators of one query, and holds their shuffles and tables until Close.
type Query struct {
	ctx      context.Context
	context  *rdd.Context
	releases []func()
}

// NewQuery returns a query whose jobs end with ctx.
func NewQuery(ctx context.Context, c *rdd.Context) *Query { return &Query{ctx: ctx, context: c} }

// Close frees all that the query holds.
func (q *Query) Close() {
	for _, release := range slices.Backward(q.releases) {
		release()
	}
	q.releases = nil
}

func (q *Query) rows(source rdd.Source[*vector.Batch], columns []*expr.Column) Rows {
	return Rows{RDD: rdd.New(q.context, source), Columns: columns}
}

func (q *Query) broadcast[T any](value T) *rdd.Broadcast[T] {
	shared := q.context.Broadcast(value)
	q.releases = append(q.releases, shared.Release)
	return shared
}

// taskShare is how many bytes one operator of one task can count on.
func (q *Query) taskShare() int64 {
	shape := q.context.Shape()
	return max(shape.Memory/int64(8*shape.Slots), 1)
}

// one adapts an RDD's emit to single batches.
func one(emit func([]*vector.Batch) error) emitter {
	chunk := make([]*vector.Batch, 1)
	return func(batch *vector.Batch) error {
		chunk[0] = batch
		return emit(chunk)
	}
}

// each is the inverse of one.
func each(emit emitter) func([]*vector.Batch) error {
	return func(chunk []*vector.Batch) error {
		for _, batch := range chunk {
			if err := emit(batch); err != nil {
				return err
			}
		}
		return nil
	}
}

// computeFunc is a reader of single batches, with nothing to close.
type computeFunc func(partition int, emit emitter) error

func (f computeFunc) Compute(partition int, emit func([]*vector.Batch) error) error {
	return f(partition, one(emit))
}

func (computeFunc) Close() error { return nil }

// positionsOf returns where each of the wanted columns stands among the given ones, or -1.
func positionsOf(wanted, given []*expr.Column) []int {
	known, positions := expr.Positions(given), make([]int, len(wanted))
	for i, column := range wanted {
		position, ok := known[column.ID]
		if positions[i] = position; !ok {
			positions[i] = -1
		}
	}
	return positions
}

// leading returns a batch of the first n columns.
func leading(batch *vector.Batch, n int) *vector.Batch {
	return &vector.Batch{Len: batch.Len, Columns: batch.Columns[:n]}
}

// pick returns a batch of the columns at some positions.
func pick(batch *vector.Batch, positions []int) *vector.Batch {
	picked := &vector.Batch{Len: batch.Len, Columns: make([]*vector.Vector, len(positions))}
	for i, position := range positions {
		picked.Columns[i] = batch.Columns[position]
	}
	return picked
}

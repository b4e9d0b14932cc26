// Package window computes window functions on rows that are sorted by partition and then by order.
package window

import (
	"math"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Call is one use of a window function. It is plain data. Its inputs are its
// arguments, and then a value for each end of its frame that is ByValue.
type Call struct {
	Name      string
	Result    types.Type
	Aggregate *function.Call // nil for the functions of this package
	Args      int
	// N is the constant of ntile and nth_value, or how many rows lead looks ahead. For lag that is negative.
	N           int64
	IgnoreNulls bool
	Frame       [2]Bound
}

// Bound is the start or the end of a frame.
type Bound struct {
	Kind BoundKind
	Rows int64 // of ByRows: how far after the current row
}

// BoundKind says how a bound is found.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota
	ByRows
	ByPeers // the rows that tie with the current one
	ByValue // the rows whose first sort key equals an input
)

// Unplaced returns the call without its place in the statement, for comparing.
func (c Call) Unplaced() Call {
	if c.Aggregate != nil {
		c.Aggregate = new(*c.Aggregate)
		c.Aggregate.At = sqlerr.Span{}
	}
	return c
}

// AggregatesPartition reports whether, without sort keys, the call aggregates all rows of a partition, in any order.
func (c *Call) AggregatesPartition() bool {
	isWhole := func(b Bound) bool { return b.Kind == Unbounded || b.Kind == ByPeers }
	return c.Aggregate != nil && !c.Aggregate.Aggregate().OrderSensitive && isWhole(c.Frame[0]) && isWhole(c.Frame[1])
}

// DependsOnTies reports whether the result may change with the order of rows that tie.
func (c *Call) DependsOnTies() bool {
	if c.Aggregate == nil {
		return c.Name != "rank" && c.Name != "dense_rank" && c.Name != "percent_rank" && c.Name != "cume_dist"
	}
	return c.Frame[0].Kind == ByRows || c.Frame[1].Kind == ByRows || c.Result.IsFloating() || c.Aggregate.Aggregate().OrderSensitive
}

// Rows tells how sorted rows fall into partitions, and into runs of peers.
type Rows struct {
	partitions, peers runs
	// compare orders a row by its first sort key against a row of some values.
	compare func(row int, values *vector.Vector, valueRow int) int

	position int64 // of the first row
	beyond   [2]Beyond
}

// runs gives each row the first row of its run, and the first after it.
type runs struct{ starts, ends []int32 }

// NewRows takes the flat keys of n sorted rows, at least one, and how rows compare with values of the first sort key.
func NewRows(n int, partitionBy, orderBy []*vector.Vector, compare func(row int, values *vector.Vector, valueRow int) int) *Rows {
	continues, all := make([]bool, n), vector.AllRows(n)
	memory.Fill(continues[1:], true)
	split := func(keys []*vector.Vector) runs {
		for _, key := range keys {
			vector.Match(key, all[1:], key, all[:n-1], continues[1:])
		}
		r := runs{starts: make([]int32, n), ends: make([]int32, n)}
		// Without a branch, since runs end at random.
		for i, start := 0, int32(0); i < n; i++ {
			start = max(start, int32(i)&(int32(vector.Bit(continues[i]))-1))
			r.starts[i] = start
		}
		for i, end := n-1, int32(n); i >= 0; i-- {
			r.ends[i] = end
			end = min(end, int32(i)|int32(vector.Bit(continues[i]))*math.MaxInt32)
		}
		return r
	}
	return &Rows{partitions: split(partitionBy), peers: split(orderBy), compare: compare}
}

// Compute returns the values of the call at some index from its flat inputs. Unless picks is nil, it names the value of each row.
func (r *Rows) Compute(c *Call, index int, inputs []*vector.Vector) (values *vector.Vector, picks []int32, err error) {
	switch {
	case c.Aggregate != nil:
		a := r.newAggregator(c, inputs)
		a.outer = r.outerStates(c, index)
		return a.compute(c.Result, r.frames(c, inputs))
	case c.shifts():
		values, picks = r.shifted(c, newPool(inputs[0], r.outerStates(c, index)), inputs[1])
	case c.Name == "nth_value":
		values, picks = nthValues(c, newPool(inputs[0], r.outerStates(c, index)), r.frames(c, inputs))
	case r.beyond[0].partition.rows+int64(len(r.peers.starts))+r.beyond[1].partition.rows > math.MaxInt32:
		err = sqlerr.New("ARITHMETIC_OVERFLOW", "`%s` cannot number a window partition of more than %d rows.", c.Name, math.MaxInt32)
	default:
		values = r.ranks(c)
	}
	return values, picks, err
}

// frames returns the frame of each row. An empty one starts where it ends.
func (r *Rows) frames(c *Call, inputs []*vector.Vector) runs {
	values := inputs[c.Args:]
	var edges [2][]int32
	for side, bound := range c.Frame {
		edges[side] = make([]int32, len(r.peers.starts))
		switch bound.Kind {
		case Unbounded:
			copy(edges[side], r.partitions.edge(side))
		case ByPeers:
			copy(edges[side], r.peers.edge(side))
		case ByRows:
			for i := range edges[side] {
				edges[side][i] = int32(min(max(int64(i+side)+bound.Rows, int64(r.partitions.starts[i])), int64(r.partitions.ends[i])))
			}
		case ByValue:
			r.seek(edges[side], values[0], side)
			values = values[1:]
		}
	}
	for i, start := range edges[0] {
		edges[1][i] = max(edges[1][i], start)
	}
	return runs{edges[0], edges[1]}
}

func (r runs) edge(side int) []int32 { return [2][]int32{r.starts, r.ends}[side] }

// seek finds the first row whose key is not before each value or, for an end, is after it. Like Spark, it never moves back.
func (r *Rows) seek(edges []int32, values *vector.Vector, side int) {
	var at int32
	for i := range edges {
		for at = max(at, r.partitions.starts[i]); at < r.partitions.ends[i] && r.compare(int(at), values, i) < side; {
			at++
		}
		edges[i] = at
	}
}

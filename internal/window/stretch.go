package window

import (
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

// A partition that is too large for one task is computed a stretch of rows at a time. A stretch has a margin of its
// neighbors' rows, for frames of a fixed reach, and knows the rest of its first and last partitions only as a Beyond.

// Reach returns how many rows of margin a call needs. It reports false if the call needs whole partitions.
func (c *Call) Reach() (rows int64, ok bool) {
	switch {
	case c.Name == "lag" || c.Name == "lead":
		return max(c.N, -c.N), !c.IgnoreNulls
	case c.Aggregate == nil:
		return 0, c.Name != "nth_value"
	}
	// A state that is a list may be as large as its rows.
	ok = !slices.ContainsFunc(newAccumulator(c).State(0, 0), func(state *vector.Vector) bool { return state.Layout == vector.Spans })
	for _, bound := range c.Frame {
		rows, ok = max(rows, bound.Rows, -bound.Rows), ok && bound.Kind != ByValue
	}
	return rows, ok
}

func newAccumulator(c *Call) function.Accumulator {
	return c.Aggregate.Aggregate().New(c.Aggregate)
}

// Beyond tells of the rows on one side of a row that share its partition, and of those that are its peers. It is plain data.
type Beyond struct {
	partition, peers summary
	groups           int64 // of peers, in the partition, without the row's own
}

type summary struct {
	rows   int64
	goesOn bool               // the run may have more rows than were seen
	states [][]*vector.Vector // of each aggregate call, in one row; nil for no rows
}

// Summarize tells of the rows before a row or, for side 1, after it.
func (r *Rows) Summarize(calls []*Call, inputs [][]*vector.Vector, row int32, side int) Beyond {
	of := func(run runs) summary {
		frame, last := runs{[]int32{run.starts[row]}, []int32{row}}, int32(0)
		if side == 1 {
			frame, last = runs{[]int32{row + 1}, []int32{run.ends[row]}}, int32(len(run.ends))
		}
		s := summary{rows: int64(frame.ends[0] - frame.starts[0]), goesOn: run.edge(side)[row] == last, states: make([][]*vector.Vector, len(calls))}
		for i, c := range calls {
			if c.Aggregate != nil && s.rows > 0 && c.Frame[side].Kind != ByRows {
				a := r.newAggregator(c, inputs[i])
				a.accumulator.Resize(1)
				a.addRanges(0, frame)
				s.states[i] = vector.BatchOf(a.accumulator.State(0, 1)...).Clone(nil).Columns
			}
		}
		return s
	}
	b := Beyond{partition: of(r.partitions), peers: of(r.peers)}
	for at := r.peers.starts[row]; side == 0 && at > r.partitions.starts[row]; at = r.peers.starts[at-1] {
		b.groups++
	}
	return b
}

// Extend adds what lies beyond the stretch that b was made from.
func (b *Beyond) Extend(further Beyond, calls []*Call) {
	if b.partition.goesOn {
		b.groups += further.groups
	}
	b.partition.extend(further.partition, calls)
	b.peers.extend(further.peers, calls)
}

func (s *summary) extend(further summary, calls []*Call) {
	if !s.goesOn {
		return
	}
	s.rows += further.rows
	for i, state := range further.states {
		if state == nil {
			continue
		}
		accumulator := newAccumulator(calls[i])
		accumulator.Resize(1)
		if accumulator.Merge([]int32{0}, state); s.states[i] != nil {
			accumulator.Merge([]int32{0}, s.states[i])
		}
		s.states[i] = vector.BatchOf(accumulator.State(0, 1)...).Clone(nil).Columns
	}
}

// Place makes the rows a stretch that begins at some position, with what lies before its first row and after its last.
func (r *Rows) Place(position int64, beyond [2]Beyond) { r.position, r.beyond = position, beyond }

// outerStates returns, for a call's frames that reach the first row or the last, the state of their further rows.
func (r *Rows) outerStates(c *Call, call int) (states [2][]*vector.Vector) {
	for side, bound := range c.Frame {
		if beyond := r.beyond[side]; bound.Kind == Unbounded && beyond.partition.rows > 0 {
			states[side] = beyond.partition.states[call]
		} else if bound.Kind == ByPeers && beyond.peers.rows > 0 {
			states[side] = beyond.peers.states[call]
		}
	}
	return states
}

// widened returns runs whose first and last take in the rows beyond the stretch.
func (r runs) widened(before, after int64) runs {
	if before == 0 && after == 0 {
		return r
	}
	wide, n := runs{slices.Clone(r.starts), slices.Clone(r.ends)}, len(r.starts)
	for i := range r.ends[0] {
		wide.starts[i] -= int32(before)
	}
	for i := int(r.starts[n-1]); i < n; i++ {
		wide.ends[i] += int32(after)
	}
	return wide
}

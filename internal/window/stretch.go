package window

import (
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

// A partition that is too large for one task is computed a stretch of rows at a time. A stretch has a margin of its
// neighbors' rows, for frames of a fixed reach, and knows the rest of its first and last partitions only as a Beyond.

// Reach returns how many rows of margin a call needs, besides those that its frame finds by value.
func (c *Call) Reach() (rows int64) {
	if c.shifts() {
		return max(c.N, -c.N)
	}
	for _, bound := range c.Frame {
		rows = max(rows, bound.Rows, -bound.Rows)
	}
	return rows
}

func (c *Call) shifts() bool { return c.Name == "lag" || c.Name == "lead" }

// Seeks reports whether a call's frame has a bound ByValue, which may lie any number of rows away.
func (c *Call) Seeks() bool { return c.Frame[0].Kind == ByValue || c.Frame[1].Kind == ByValue }

// SummarizesInLists reports whether what a call has to know of the rows Beyond may be as large as they are.
func (c *Call) SummarizesInLists() bool {
	const fewValues = 1024
	large := c.Name == "nth_value" && c.N > fewValues || c.Aggregate != nil && function.KeepsList(newAccumulator(c))
	return large && (c.looksBeyond(0, Unbounded) || c.looksBeyond(0, ByPeers) || c.looksBeyond(1, Unbounded) || c.looksBeyond(1, ByPeers))
}

// looksBeyond reports whether a call needs a summary of one side of the partition, or for ByPeers of the peers.
func (c *Call) looksBeyond(side int, run BoundKind) bool {
	if c.shifts() {
		return c.IgnoreNulls && run == Unbounded && c.N != 0 && side == vector.Bit(c.N > 0)
	}
	return (c.Aggregate != nil || c.Name == "nth_value") && c.Frame[side].Kind == run
}

// Escapes reports whether a call's frame, for the rows from start up to end, may go on before the first row and after the last.
func (r *Rows) Escapes(c *Call, inputs []*vector.Vector, start, end int) (sides [2]bool) {
	values, edges := inputs[c.Args:], make([]int32, len(r.peers.starts))
	for side, bound := range c.Frame {
		if bound.Kind == ByValue {
			r.seek(edges, values[0], side)
			values = values[1:]
			sides[0] = sides[0] || edges[start] == 0 && r.beyond[0].partition.rows > 0
			sides[1] = sides[1] || int(edges[end-1]) == len(edges) && r.beyond[1].partition.rows > 0
		}
	}
	return sides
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
	goesOn bool // the run may have more rows than were seen
	// states has, for each call, an aggregate's state in one row, or the values that another function may pick. It is nil for no rows.
	states [][]*vector.Vector
}

// Size returns the bytes held.
func (b *Beyond) Size() (bytes int64) {
	for _, state := range slices.Concat(b.partition.states, b.peers.states) {
		bytes += (&vector.Batch{Columns: state}).Size()
	}
	return bytes
}

// Summarize tells of the rows before a row or, for side 1, after it.
func (r *Rows) Summarize(calls []*Call, inputs [][]*vector.Vector, row int32, side int) Beyond {
	of := func(run runs, kind BoundKind) summary {
		frame, last := runs{[]int32{run.starts[row]}, []int32{row}}, int32(0)
		if side == 1 {
			frame, last = runs{[]int32{row + 1}, []int32{run.ends[row]}}, int32(len(run.ends))
		}
		s := summary{rows: int64(frame.ends[0] - frame.starts[0]), goesOn: run.edge(side)[row] == last, states: make([][]*vector.Vector, len(calls))}
		for i, c := range calls {
			switch {
			case s.rows == 0 || !c.looksBeyond(side, kind):
			case c.Aggregate == nil:
				rows, before := counted(inputs[i][0], c.IgnoreNulls)
				s.states[i] = c.pickable(inputs[i][0], rows[before[frame.starts[0]]:before[frame.ends[0]]])
			default:
				a := r.newAggregator(c, inputs[i])
				a.accumulator.Resize(1)
				a.addRanges(0, frame)
				s.states[i] = vector.BatchOf(a.accumulator.State(0, 1)...).Clone(nil).Columns
			}
		}
		return s
	}
	b := Beyond{partition: of(r.partitions, Unbounded), peers: of(r.peers, ByPeers)}
	for at := r.peers.starts[row]; side == 0 && at > r.partitions.starts[row]; at = r.peers.starts[at-1] {
		b.groups++
	}
	return b
}

// pickable keeps, of some rows, the last ones that lag may reach or the first ones that lead or nth_value may.
func (c *Call) pickable(values *vector.Vector, rows []int32) []*vector.Vector {
	n := min(int64(len(rows)), max(c.N, -c.N))
	if c.N < 0 {
		rows = rows[int64(len(rows))-n:]
	}
	return []*vector.Vector{values.Clone(append([]int32{}, rows[:n]...))}
}

// Extend adds what lies beyond the stretch that b was made from, on one side.
func (b *Beyond) Extend(further Beyond, calls []*Call, side int) {
	if b.partition.goesOn {
		b.groups += further.groups
	}
	b.partition.extend(further.partition, calls, side)
	b.peers.extend(further.peers, calls, side)
}

func (s *summary) extend(further summary, calls []*Call, side int) {
	if !s.goesOn {
		return
	}
	s.rows += further.rows
	for i, state := range further.states {
		if state == nil {
			continue
		}
		if calls[i].Aggregate == nil {
			ordered := [2][]*vector.Vector{}
			ordered[side], ordered[1-side] = state, s.states[i]
			values := vector.Concat(slices.Concat(ordered[0], ordered[1]), 1)
			s.states[i] = calls[i].pickable(values, vector.AllRows(values.Len))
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
	for side, beyond := range r.beyond {
		if c.looksBeyond(side, Unbounded) && beyond.partition.rows > 0 {
			states[side] = beyond.partition.states[call]
		} else if c.looksBeyond(side, ByPeers) && beyond.peers.rows > 0 {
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

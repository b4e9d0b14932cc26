package window

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	fanOut = 8
	// longestLane keeps enough lanes side by side for whole vectors.
	longestLane = 64
	// directWork is how often each row may be read, on average, before a tree pays.
	directWork = 2 * fanOut
)

// aggregator computes any aggregate function on many frames at once, a group each.
//
// Successive frames that only grow at the end form a lane, which adds just the new rows for each.
// A lane's first frame is read directly, or else from a tree of states of ever longer stretches.
// Either way the rows arrive in their order.
type aggregator struct {
	accumulator function.Accumulator
	// levels holds the arguments, and then the states of fanOut rows of the level before.
	levels  []*vector.Batch
	counted vector.Bitmap       // the rows that the function sees; nil for all
	outer   [2][]*vector.Vector // the state of what a frame has before the first row, and after the last

	groups, rows [vector.BatchRows]int32
	waiting      int // how many of those are yet to be added
	gathered     vector.Batch
}

// lane is some successive frames with one start.
type lane struct{ first, count int32 }

func (r *Rows) newAggregator(c *Call, inputs []*vector.Vector) *aggregator {
	declaration, n := c.Aggregate.Aggregate(), len(r.peers.starts)
	a := &aggregator{accumulator: declaration.New(c.Aggregate), levels: []*vector.Batch{{Len: n, Columns: inputs[:c.Args]}}}
	if declaration.OrderSensitive {
		positions := vector.New(types.Long, n)
		for i := range n {
			positions.Values[int64]()[i] = r.position + int64(i)
		}
		a.levels[0].Columns = append(slices.Clip(a.levels[0].Columns), positions)
	}
	var seen vector.Vector
	for _, input := range inputs[:c.Args] {
		if seen.Len = n; !declaration.SeesNulls {
			seen.AddNulls(input.Valid)
		}
	}
	a.counted = seen.Valid
	return a
}

func (a *aggregator) compute(result types.Type, frames runs) (*vector.Vector, []int32, error) {
	n := len(frames.starts)
	frames, picks := frames.distinct()
	lanes, work := frames.lanes()
	if work > max(directWork*n, vector.BatchRows*fanOut) {
		a.growTree()
	}
	values, places := vector.New(result, len(frames.starts)).Reset(result, 0), make([]int32, len(frames.starts))
	for some := range slices.Chunk(lanes, vector.BatchRows) {
		if err := a.run(some, frames, values, places); err != nil {
			return nil, nil, err
		}
	}
	vector.Take(picks, places, picks)
	return values, picks, nil
}

// distinct drops, in place, each frame that repeats the one before, and returns which is left for each.
func (r runs) distinct() (runs, []int32) {
	picks, n := make([]int32, len(r.starts)), 0
	for i := range picks {
		if n == 0 || r.starts[i] != r.starts[n-1] || r.ends[i] != r.ends[n-1] {
			r.starts[n], r.ends[n] = r.starts[i], r.ends[i]
			n++
		}
		picks[i] = int32(n - 1)
	}
	return runs{r.starts[:n], r.ends[:n]}, picks
}

// lanes also returns the total length of their first frames.
func (r runs) lanes() (lanes []lane, work int) {
	for i, start := range r.starts {
		if last := len(lanes) - 1; i > 0 && start == r.starts[i-1] && r.ends[i] > r.ends[i-1] && lanes[last].count < longestLane {
			lanes[last].count++
		} else {
			lanes, work = append(lanes, lane{int32(i), 1}), work+int(r.ends[i]-start)
		}
	}
	return lanes, work
}

// run appends the results of some lanes to values, and notes where that of each frame is.
func (a *aggregator) run(lanes []lane, frames runs, values *vector.Vector, places []int32) error {
	slices.SortFunc(lanes, func(x, y lane) int { return cmp.Compare(y.count, x.count) })
	first := runs{make([]int32, len(lanes)), make([]int32, len(lanes))}
	for i, l := range lanes {
		first.starts[i], first.ends[i] = frames.starts[l.first], frames.ends[l.first]
	}
	a.accumulator.Resize(0)
	a.accumulator.Resize(len(lanes))
	a.addOuter(0, lanes, frames, 0)
	a.addRanges(0, first)
	for step := int32(1); len(lanes) > 0; step++ {
		a.addOuter(1, lanes, frames, step-1)
		results, err := a.accumulator.Result(0, len(lanes))
		if err != nil {
			return err
		}
		active := 0
		for group, l := range lanes {
			if places[l.first+step-1] = int32(values.Len + group); step < l.count {
				active++
			}
		}
		values.Append(results, nil)
		lanes = lanes[:active]
		for group, l := range lanes {
			a.add(0, int32(group), frames.ends[l.first+step-1], frames.ends[l.first+step])
		}
		a.flush(0)
	}
	return nil
}

// addOuter adds the state beyond one side to the lanes whose frame, at some step, reaches that far.
func (a *aggregator) addOuter(side int, lanes []lane, frames runs, step int32) {
	if a.outer[side] == nil {
		return
	}
	var groups []int32
	for group, l := range lanes {
		if int(frames.edge(side)[l.first+step]) == side*a.levels[0].Len {
			groups = append(groups, int32(group))
		}
	}
	if len(groups) > 0 {
		a.accumulator.Merge(groups, a.gathered.Gather(vector.BatchOf(a.outer[side]...), make([]int32, len(groups))).Columns)
	}
}

// addRanges adds a range of a level to each group: its ragged ends from there, and its middle from above.
func (a *aggregator) addRanges(level int, ranges runs) {
	above := runs{make([]int32, len(ranges.starts)), make([]int32, len(ranges.starts))}
	climbs := false
	for group, start := range ranges.starts {
		end := ranges.ends[group]
		if up, down := (start+fanOut-1)/fanOut, end/fanOut; up < down && level+1 < len(a.levels) {
			above.starts[group], above.ends[group], end, climbs = up, down, up*fanOut, true
		}
		a.add(level, int32(group), start, end)
	}
	if a.flush(level); !climbs {
		return
	}
	a.addRanges(level+1, above)
	for group, down := range above.ends {
		if down > 0 {
			a.add(level, int32(group), down*fanOut, ranges.ends[group])
		}
	}
	a.flush(level)
}

func (a *aggregator) add(level int, group, start, end int32) {
	n := a.waiting
	for row := start; row < end; row++ {
		a.groups[n], a.rows[n] = group, row
		if n += vector.Bit(level > 0 || a.counted.Allows(row)); n == len(a.rows) {
			a.waiting, n = n, 0
			a.flush(level)
		}
	}
	a.waiting = n
}

func (a *aggregator) flush(level int) {
	groups, rows := a.groups[:a.waiting], a.rows[:a.waiting]
	if a.waiting = 0; len(rows) == 0 {
		return
	}
	if columns := a.gathered.Gather(a.levels[level], rows).Columns; level == 0 {
		a.accumulator.Update(groups, columns)
	} else {
		a.accumulator.Merge(groups, columns)
	}
}

func (a *aggregator) growTree() {
	for level := 0; a.levels[level].Len >= 2*fanOut; level++ {
		var states *vector.Batch
		for done, total := 0, a.levels[level].Len/fanOut; done < total; done += vector.BatchRows {
			count := min(total-done, vector.BatchRows)
			a.accumulator.Resize(0)
			a.accumulator.Resize(count)
			for group := range int32(count) {
				start := (int32(done) + group) * fanOut
				a.add(level, group, start, start+fanOut)
			}
			a.flush(level)
			if more := vector.BatchOf(a.accumulator.State(0, count)...); states == nil {
				states = more.Clone(nil)
			} else {
				states.Append(more, nil)
			}
		}
		a.levels = append(a.levels, states)
	}
}

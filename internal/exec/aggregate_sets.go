package exec

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// MostSetsApart bounds the grouping sets that each get a table, with its scratch space, in every task.
const MostSetsApart = 16

// AggregateSets is Aggregate for several lists of keys at once, each key one of the given columns or a literal.
// It aggregates by those columns first, and repeats just the resulting states for each list.
func (q *Query) AggregateSets(input Rows, columns []*expr.Column, sets [][]expr.Expr, calls []*expr.Aggregation, output []*expr.Column, size Estimate) Rows {
	finest := q.combine(input, newPartial(input, expr.List(columns), calls), Estimate{Rows: size.Rows / float64(len(sets)), Groups: size.Groups / float64(len(sets))})
	finest.givesState = true
	var state []*expr.Column
	for _, t := range finest.aggregation.newGroups(q.context.Budget()).stateTypes[len(columns):] {
		state = append(state, expr.NewColumn("state", t))
	}
	states, expanded := q.rows(finest, slices.Concat(columns, state)), slices.Concat(output[:len(sets[0])], state)
	merging := &partialAggregate{input: expanded, values: expr.List(expanded), merges: true}
	merging.keys, merging.calls = expr.Types(sets[0]), finest.aggregation.calls
	if len(sets) <= MostSetsApart {
		return q.rows(q.combineFrom(states, newSetsApart(merging, columns, state, sets), merging, size), output)
	}
	lists := make([][]expr.Expr, len(sets))
	for i, keys := range sets {
		lists[i] = slices.Concat(keys, expr.List(state))
	}
	return q.rows(q.combine(q.Project(states, expanded, lists...), merging, size), output)
}

// Copy is the keys and the calls for one of several copies of each row. The calls differ only in their arguments and filters.
type Copy struct {
	Keys  []expr.Expr
	Calls []*expr.Aggregation
}

// AggregateCopies is Aggregate for the copies, at most MostSetsApart. It makes none, but gives each a table without its literals.
func (q *Query) AggregateCopies(input Rows, copies []Copy, output []*expr.Column, size Estimate) Rows {
	all := &setsApart{merging: newPartial(input, copies[0].Keys, copies[0].Calls)}
	for _, c := range copies {
		live, values := liveKeys(c.Keys)
		own := newPartial(input, values, c.Calls)
		own.firstTrial, own.taskRows = trialGroups, size.Rows/float64(len(copies)*q.context.DefaultParallelism())
		all.sets = append(all.sets, groupingSet{keys: c.Keys, live: live, table: own})
	}
	return q.rows(q.combineFrom(input, all, all.merging, size), output)
}

// setsApart aggregates in a table for each set, without its literals. A coarse set's
// table then stays in the CPU's cache, and a fine one is bypassed by itself.
// Each table takes what the coarsest of those finer than it has merged already.
type setsApart struct {
	merging *partialAggregate
	sets    []groupingSet // each before those that it feeds
}

type groupingSet struct {
	keys   []expr.Expr
	live   []int // the keys that its table has
	table  *partialAggregate
	feed   int  // whose states it takes: 0 for the input, or else the number of a set, from 1
	finest bool // its input is merged already
}

func newSetsApart(merging *partialAggregate, columns, state []*expr.Column, sets [][]expr.Expr) *setsApart {
	s := &setsApart{merging: merging}
	columnsIn := func(keys []expr.Expr) int { return len(expr.ColumnsOf(keys...)) }
	feeds := [][]*expr.Column{columns}
	for _, keys := range slices.SortedStableFunc(slices.Values(sets), func(a, b []expr.Expr) int { return columnsIn(b) - columnsIn(a) }) {
		live, values := liveKeys(keys)
		given := make([]*expr.Column, len(values))
		for i, value := range values {
			if given[i], _ = value.(*expr.Column); given[i] == nil {
				given[i] = expr.NewColumn("literal", value.Type())
			}
		}
		finer := len(feeds) - 1
		for slices.ContainsFunc(values, func(key expr.Expr) bool { return !expr.SetOf(feeds[finer]).Covers(key) }) {
			finer--
		}
		own := &partialAggregate{input: slices.Concat(feeds[finer], state), values: slices.Concat(values, expr.List(state)), merges: true, firstTrial: trialGroups}
		own.keys, own.calls = expr.Types(values), merging.calls
		s.sets = append(s.sets, groupingSet{keys: keys, live: live, table: own, feed: finer, finest: columnsIn(keys) == len(columns)})
		feeds = append(feeds, given)
	}
	return s
}

// liveKeys returns the keys that are not literals, and their places.
// If there are none it keeps a literal, since a table without keys would make a group even of no rows.
func liveKeys(keys []expr.Expr) (places []int, values []expr.Expr) {
	for i, key := range keys {
		if _, constant := key.(*expr.Literal); !constant {
			places, values = append(places, i), append(values, key)
		}
	}
	if places == nil {
		return []int{0}, keys[:1]
	}
	return places, values
}

func (s *setsApart) open(task *rdd.Task, out *spool) (filling, error) {
	all := &setTables{out: s.merging.newScatterer(task.Budget(), out)}
	feeds := []*setFeed{&all.setFeed}
	for _, set := range s.sets {
		own := *set.table
		own.mostListBytes = s.merging.mostListBytes
		padder := &setPadder{keys: set.keys, live: set.live, constants: make([]vector.Vector, len(set.keys)), to: all.out}
		table, err := own.start(task.Budget(), padder)
		if all.tables = append(all.tables, table); err != nil {
			all.release()
			return nil, err
		}
		if set.finest {
			table.bypass = math.MaxInt
		}
		feeds[set.feed].takers, feeds = append(feeds[set.feed].takers, table), append(feeds, &padder.feed)
	}
	return all, nil
}

// setFeed hands states to the tables that merge them further.
type setFeed struct{ takers []*partialGroups }

func (f *setFeed) write(partition int, state *vector.Batch) error {
	for _, table := range f.takers {
		if err := table.write(partition, state); err != nil {
			return err
		}
	}
	return nil
}

type setTables struct {
	setFeed
	tables []*partialGroups // each before those that it feeds
	out    filling
}

func (s *setTables) flush() error {
	for _, table := range s.tables {
		if err := table.flush(); err != nil {
			return err
		}
	}
	return s.out.flush()
}

func (s *setTables) release() {
	for _, table := range s.tables {
		table.release()
	}
	s.out.release()
}

// setPadder puts a set's literals back among its keys, and feeds coarser sets. The scatterer is not its own.
type setPadder struct {
	keys      []expr.Expr
	live      []int // the keys that it is given
	constants []vector.Vector
	padded    vector.Batch
	to        filling
	feed      setFeed
}

func (p *setPadder) write(partition int, state *vector.Batch) error {
	p.padded.Len, p.padded.Columns = state.Len, p.padded.Columns[:0]
	for i, key := range p.keys {
		if at := slices.Index(p.live, i); at >= 0 {
			p.padded.Columns = append(p.padded.Columns, state.Columns[at])
		} else {
			p.padded.Columns = append(p.padded.Columns, p.constants[i].SetConstant(key.(*expr.Literal).Value, state.Len))
		}
	}
	p.padded.Columns = append(p.padded.Columns, state.Columns[len(p.live):]...)
	if err := p.to.write(partition, &p.padded); err != nil {
		return err
	}
	return p.feed.write(partition, state)
}

func (*setPadder) flush() error { return nil }
func (*setPadder) release()     {}

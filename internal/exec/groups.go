package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// An aggregation may hold fewestGroups groups whatever the budget says, so that it gets ahead.
const fewestGroups = vector.BatchRows

// aggregation is the shape of an aggregation's groups. It is plain data.
type aggregation struct {
	keys  []types.Type
	calls []*function.Call
	// mostListBytes bounds the states that are lists, since one block may have to hold them all.
	mostListBytes int64
}

func (a aggregation) keepsRows() bool {
	return slices.ContainsFunc(a.calls, func(call *function.Call) bool { return call.Aggregate().Keeps == function.KeepsRows })
}

// groups holds keys and the state of each function for them. Without keys there is one group.
type groups struct {
	grouper       *hashtable.Grouper // nil without keys
	accumulators  []function.Accumulator
	lists         []function.Accumulator // those whose state grows with a group's rows
	keepsRows     bool                   // some list takes every row
	mostListBytes int64
	reservation   *memory.Reservation
	// A row of state is the keys and then, for each accumulator, widths[i] columns.
	stateTypes       []types.Type
	widths           []int
	keys             int
	zeros, usedRows  []int32
	slice, out, used vector.Batch
}

func (a aggregation) newGroups(budget *memory.Budget) *groups {
	g := &groups{reservation: budget.Reserve(), keys: len(a.keys), keepsRows: a.keepsRows(), mostListBytes: a.mostListBytes, stateTypes: append([]types.Type{}, a.keys...)}
	if g.keys > 0 {
		g.grouper = hashtable.NewGrouper(a.keys)
	} else {
		g.zeros = make([]int32, vector.BatchRows)
	}
	for _, call := range a.calls {
		accumulator := call.Aggregate().New(call)
		state := accumulator.State(0, 0)
		for _, column := range state {
			g.stateTypes = append(g.stateTypes, column.Type)
		}
		if function.KeepsList(accumulator) {
			g.lists = append(g.lists, accumulator)
		}
		g.accumulators, g.widths = append(g.accumulators, accumulator), append(g.widths, len(state))
	}
	g.resize(g.count())
	return g
}

func (g *groups) count() int {
	if g.grouper == nil {
		return 1
	}
	return g.grouper.Keys().Len
}

func (g *groups) resize(n int) {
	for _, accumulator := range g.accumulators {
		accumulator.Resize(n)
	}
}

func (g *groups) clear() {
	if g.grouper != nil {
		g.grouper.Clear()
	}
	g.resize(0)
	g.resize(g.count())
}

// assign returns the group of each row of a batch that begins with the keys.
func (g *groups) assign(batch *vector.Batch) []int32 {
	if g.grouper == nil {
		return g.zeros[:batch.Len]
	}
	ids := g.grouper.Assign(batch.Columns[:g.keys])
	g.resize(g.count())
	return ids
}

// merge adds flat rows of state.
func (g *groups) merge(state *vector.Batch) { g.mergeInto(g.assign(state), state.Columns[g.keys:]) }

func (g *groups) mergeInto(ids []int32, columns []*vector.Vector) {
	for i, accumulator := range g.accumulators {
		accumulator.Merge(ids, columns[:g.widths[i]])
		columns = columns[g.widths[i]:]
	}
}

func (g *groups) size() (size int64) {
	if g.grouper != nil {
		size = g.grouper.Size()
	}
	return size + sizeOf(g.accumulators)
}

func sizeOf(accumulators []function.Accumulator) (size int64) {
	for _, accumulator := range accumulators {
		size += accumulator.Size()
	}
	return size
}

// fits reserves what the groups hold, and reports false if they have to go.
func (g *groups) fits() bool {
	size := g.size()
	granted := g.reservation.TryResize(size)
	g.reservation.Resize(size)
	return (granted || g.count() <= fewestGroups) && sizeOf(g.lists) <= g.mostListBytes
}

// emit gives the keys and the state, or else the result, of all groups.
func (g *groups) emit(state bool, emit emitter) error {
	for start := 0; start < g.count(); start += vector.BatchRows {
		end := min(start+vector.BatchRows, g.count())
		var keys []*vector.Vector
		if g.grouper != nil {
			keys = g.slice.Slice(g.grouper.Keys(), start, end).Columns
		}
		if err := g.emitRange(keys, start, end, state, emit); err != nil {
			return err
		}
	}
	return nil
}

func (g *groups) emitRange(keys []*vector.Vector, start, end int, state bool, emit emitter) error {
	g.out.Len, g.out.Columns = end-start, append(g.out.Columns[:0], keys...)
	for _, accumulator := range g.accumulators {
		if state {
			g.out.Columns = append(g.out.Columns, accumulator.State(start, end)...)
			continue
		}
		result, err := accumulator.Result(start, end)
		if err != nil {
			return err
		}
		g.out.Columns = append(g.out.Columns, result)
	}
	return emit(&g.out)
}

// drain moves the state of all groups on.
func (g *groups) drain(to filling) error {
	defer g.clear()
	start := 0
	return g.emit(true, func(state *vector.Batch) error {
		if g.grouper != nil && len(g.grouper.Used()) > 0 {
			used := g.grouper.Used()[start/64:]
			start += state.Len
			g.usedRows = vector.SelectValid(append(g.usedRows[:0], vector.AllRows(state.Len)...), &vector.Vector{Valid: used})
			if len(g.usedRows) == 0 {
				return nil
			}
			state = g.used.Gather(state, g.usedRows)
		}
		return to.write(0, state)
	})
}

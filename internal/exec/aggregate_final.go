package exec

import (
	"errors"
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// spillPartitions is how many ways a partition is cut that does not fit in memory.
const spillPartitions = 16

type finalAggregate struct {
	shuffled
	aggregation aggregation
	// givesState asks for states to merge later, of which a group may then have several.
	givesState bool
}

func (f *finalAggregate) Open(task *rdd.Task) (reader, error) {
	return &finalGroups{groups: f.aggregation.newGroups(task.Budget()), spec: f, task: task}, nil
}

type finalGroups struct {
	*groups
	spec *finalAggregate
	task *rdd.Task
}

func (f *finalGroups) Compute(partition int, emit func([]*vector.Batch) error) error {
	return f.combine(func(blocks func([]*vector.Batch) error) error { return f.spec.shuffle.Read(f.task, partition, blocks) }, 1, one(emit))
}

func (f *finalGroups) Close() error {
	f.reservation.Release()
	return nil
}

// renew forgets the groups and their storage.
func (f *finalGroups) renew() {
	f.reservation.Release()
	f.groups = f.spec.aggregation.newGroups(f.task.Budget())
}

var errLoneGroup = errors.New("one group is too large")

// combine merges the state that read gives. If the groups outgrow the budget, it cuts them up and takes a part at a time.
func (f *finalGroups) combine(read blockSource, level int, emit emitter) error {
	budget := f.task.Budget()
	parts := newSpool(budget)
	defer parts.Release()
	var overflow *scatterer
	f.clear()
	err := read(inChunks(func(state *vector.Batch) error {
		if overflow != nil {
			return overflow.write(0, state)
		}
		switch f.merge(state); {
		case f.fits():
			return nil
		case f.spec.givesState:
			defer f.renew()
			return f.emit(true, emit)
		case f.count() == 1:
			return errLoneGroup
		}
		defer f.renew()
		overflow = hashing{columns: f.stateTypes, keys: f.keys, partitions: spillPartitions, level: level}.newScatterer(budget, parts)
		return f.drain(overflow)
	}))
	switch {
	case errors.Is(err, errLoneGroup):
		return f.combineApart(read, level, emit)
	case overflow == nil && err != nil:
		return err
	case overflow == nil:
		return f.emit(f.spec.givesState, emit)
	case err == nil:
		err = overflow.flush()
	}
	overflow.release()
	parts.seal()
	for part := 0; err == nil && part < spillPartitions; part++ {
		if err = f.task.Context().Err(); err == nil {
			err = f.combine(parts.source(part), level+1, emit)
		}
	}
	return err
}

// combineApart finishes the one group that has been merged so far by itself, and then any others.
func (f *finalGroups) combineApart(read blockSource, level int, emit emitter) error {
	if f.keys == 0 {
		return f.finishLone(read, nil, emit)
	}
	key := f.grouper.Keys().Clone(nil)
	if err := f.finishLone(withKey(read, key, true), key.Columns, emit); err != nil {
		return err
	}
	return f.combine(withKey(read, key, false), level, emit)
}

// withKey gives the rows that begin with a key, or else the others.
func withKey(read blockSource, key *vector.Batch, wanted bool) blockSource {
	return func(emit func([]*vector.Batch) error) error {
		var kept vector.Batch
		zeros, matches, rows := make([]int32, vector.BatchRows), make([]bool, vector.BatchRows), make([]int32, vector.BatchRows)
		return read(inChunks(func(batch *vector.Batch) error {
			matches = matches[:batch.Len]
			memory.Fill(matches, true)
			for i, column := range key.Columns {
				vector.Match(batch.Columns[i], vector.AllRows(batch.Len), column, zeros, matches)
			}
			for i, match := range matches {
				matches[i] = match == wanted
			}
			if rows := simd.SelectTrue(rows[:batch.Len], matches); len(rows) > 0 {
				return emit([]*vector.Batch{kept.Gather(batch, rows)})
			}
			return nil
		}))
	}
}

// finishLone gives the row of one large group. A function that can reads its states several times, and holds none of them.
func (f *finalGroups) finishLone(read blockSource, key []*vector.Vector, emit emitter) (err error) {
	f.renew()
	defer f.renew()
	budget := f.task.Budget()
	var whole *memory.Whole
	defer func() {
		if whole != nil {
			whole.Release()
		}
	}()
	hold := func(bytes int64) (err error) {
		if whole == nil {
			whole, err = budget.HoldWhole(f.task.Context(), f.task, "the values that an aggregate function collects for one group")
		}
		if err != nil {
			return err
		}
		return whole.Resize(bytes)
	}
	f.resize(1)
	out, zeros := &vector.Batch{Len: 1, Columns: slices.Clip(key)}, make([]int32, vector.BatchRows)
	first := f.keys
	for i, accumulator := range f.accumulators {
		states := func(take func(state []*vector.Vector) error) error {
			return read(inChunks(func(batch *vector.Batch) error {
				if err := f.task.Context().Err(); err != nil {
					return err
				}
				return take(batch.Columns[first:][:f.widths[i]])
			}))
		}
		var result *vector.Vector
		if rereader, ok := accumulator.(function.Rereader); ok {
			result, err = rereader.Reread(states, func() (int64, error) { return budget.MostWhole() / 2, hold(budget.MostWhole() / 2) })
		} else if err = states(func(state []*vector.Vector) error {
			if accumulator.Merge(zeros[:state[0].Len], state); !slices.Contains(f.lists, accumulator) {
				return nil
			}
			return hold(2 * f.size()) // The result is a copy.
		}); err == nil {
			result, err = accumulator.Result(0, 1)
		}
		if err != nil {
			return err
		}
		out.Columns, first = append(out.Columns, result), first+f.widths[i]
	}
	return emit(out)
}

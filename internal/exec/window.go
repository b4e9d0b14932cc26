package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/internal/window"
	"github.com/gosql/gosql/rdd"
)

// Window returns the kept columns and then the results of calls that share a window.
// A shuffle brings the rows of each window partition together, and a task sorts many of those at once.
// Rows other than the wanted leaders may be missing, or have results that are too low but still past the leaders'.
func (q *Query) Window(input Rows, calls []*expr.Over, wanted Leaders, kept, results []*expr.Column, estimatedRows float64) (Rows, error) {
	w := &windowing{partitionKeys: len(calls[0].PartitionBy)}
	values := slices.Clone(calls[0].PartitionBy)
	w.ordering = make(ordering, len(values))
	for _, key := range calls[0].OrderBy {
		values, w.ordering = append(values, key.Expr), append(w.ordering, directionOf(key))
	}
	for _, call := range calls {
		values, w.calls, w.inputs = append(values, call.Inputs...), append(w.calls, call.Function), append(w.inputs, len(call.Inputs))
	}
	input, w.kept = q.prependOnce(input, values, kept)
	if wanted.Rank > 0 {
		input = q.keepContenders(input, w, wanted)
	}
	var stored *blockShuffle
	whole := w.partitionKeys == 0 || input.RDD.NumPartitions() == 1 && estimatedRows <= groupsPerPartition
	if whole {
		stored = q.store(input)
	} else {
		stored = q.shuffleByKey(input, w.partitionKeys, q.partitionsFor(estimatedRows))
	}
	sizes, err := stored.Run(q.ctx)
	if err != nil {
		return Rows{}, err
	}
	var largest, total int64
	for _, size := range sizes {
		largest, total = max(largest, size), total+size
	}
	blocks, output := stored.RDD(), slices.Concat(kept, results)
	if whole {
		blocks, largest = rdd.New(q.context, allBlocks{shuffled{stored}}), total
	}
	if q.prefersStretches(w, largest, total, len(sizes)) {
		return q.windowInStretches(stored, input.Columns, w, output)
	}
	pieces := piecing{
		columns: input.types(), op: w, keys: w.ordering[:w.partitionKeys], share: q.taskShare(),
		wholeTies: "a window partition whose values a function collects",
	}
	return q.rows(&wholePartitions{piecing: pieces, blocks: blocks}, output), nil
}

// prefersStretches judges by the sizes of the largest of some partitions of a shuffle, and of them all.
func (q *Query) prefersStretches(w *windowing, largest, total int64, partitions int) bool {
	const farRows = 1 << 20
	switch {
	case slices.ContainsFunc(w.calls, (*window.Call).SummarizesInLists):
		// Lists for each stretch are the last resort, for the sake of a few huge window partitions.
		skewed := largest == total || largest > 4*total/int64(partitions)
		return skewed && largest > q.context.Budget().Limit()/8
	case largest > min(q.taskShare()/2, q.context.Budget().MostWhole()/(workingRowBytes+2)): // A row may take one byte.
		return true
	}
	leavesCoresIdle := largest > 4*mostSortedBytes && 2*largest*int64(q.context.DefaultParallelism()) > 3*total
	return leavesCoresIdle && w.reach() <= farRows && !w.seeks()
}

// windowing takes the partition keys, the sort keys, the inputs of each call, and the kept columns.
type windowing struct {
	ordering      ordering
	partitionKeys int
	calls         []*window.Call
	kept          []int
	inputs        []int // how many each call has
}

func (w *windowing) reach() (rows int64) {
	for _, call := range w.calls {
		rows = max(rows, call.Reach())
	}
	return rows
}

func (w *windowing) seeks() bool { return slices.ContainsFunc(w.calls, (*window.Call).Seeks) }

func (w *windowing) start(*int) (processor, error) {
	sorter := sorter{ordering: w.ordering}
	var sorted vector.Batch
	return func(all *vector.Batch, emit emitter) error {
		rows, inputs := w.rowsOf(sorted.Gather(all, sorter.sort(all)))
		results, err := w.results(&sorted, rows, inputs)
		if err != nil {
			return err
		}
		return results.Chunks(emit)
	}, nil
}

// rowsOf also returns the inputs of each call.
func (w *windowing) rowsOf(sorted *vector.Batch) (_ *window.Rows, inputs [][]*vector.Vector) {
	keys, rest := sorted.Columns[:len(w.ordering)], sorted.Columns[len(w.ordering):]
	for _, count := range w.inputs {
		inputs, rest = append(inputs, rest[:count]), rest[count:]
	}
	return window.NewRows(sorted.Len, keys[:w.partitionKeys], keys[w.partitionKeys:], func(row int, values *vector.Vector, valueRow int) int {
		return w.ordering[w.partitionKeys].compare(keys[w.partitionKeys], row, values, valueRow)
	}), inputs
}

func (w *windowing) results(sorted *vector.Batch, rows *window.Rows, inputs [][]*vector.Vector) (*vector.Batch, error) {
	results := pick(sorted, w.kept)
	for i, call := range w.calls {
		values, picks, err := rows.Compute(call, i, inputs[i])
		if err != nil {
			return nil, err
		}
		if picks != nil {
			values = new(vector.Vector).Gather(values, picks)
		}
		results.Columns = append(results.Columns, values)
	}
	return results, nil
}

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
func (q *Query) Window(input Rows, calls []*expr.Over, kept, results []*expr.Column, estimatedRows float64) Rows {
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
	var blocks *batches
	if w.partitionKeys == 0 || input.RDD.NumPartitions() == 1 && estimatedRows <= groupsPerPartition {
		blocks = rdd.New(q.context, allBlocks{shuffled{q.store(input)}})
	} else {
		blocks = q.shuffleByKey(input, w.partitionKeys, q.partitionsFor(estimatedRows)).RDD()
	}
	return q.rows(&wholePartitions{blocks: blocks, columns: input.types(), op: w}, slices.Concat(kept, results))
}

// windowing takes the partition keys, the sort keys, the inputs of each call, and the kept columns.
type windowing struct {
	ordering      ordering
	partitionKeys int
	calls         []*window.Call
	kept          []int
	inputs        []int // how many each call has
}

func (w *windowing) start(*int) (processor, error) {
	sorter := sorter{ordering: w.ordering}
	var sorted vector.Batch
	return func(all *vector.Batch, emit emitter) error {
		columns, keys := sorted.Gather(all, sorter.sort(all)).Columns, len(w.ordering)
		rows := window.NewRows(all.Len, columns[:w.partitionKeys], columns[w.partitionKeys:keys], func(row int, values *vector.Vector, valueRow int) int {
			return w.ordering[w.partitionKeys].compare(sorted.Columns[w.partitionKeys], row, values, valueRow)
		})
		columns = columns[keys:]
		var results []*vector.Vector
		for i, call := range w.calls {
			values, picks, err := rows.Compute(call, columns[:w.inputs[i]])
			if err != nil {
				return err
			}
			if picks != nil {
				values = new(vector.Vector).Gather(values, picks)
			}
			columns, results = columns[w.inputs[i]:], append(results, values)
		}
		return vector.BatchOf(append(pick(&sorted, w.kept).Columns, results...)...).Chunks(emit)
	}, nil
}

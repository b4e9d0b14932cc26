package exec

import (
	"bytes"
	"math"
	"slices"
	"sort"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

const (
	// mostSortedBytes is the size of the ranges that tasks sort, unless memory is short.
	mostSortedBytes = 2 << 20
	// More ranges would get too few rows of each flush. A task cuts a range again that is too large for it.
	mostRanges = 512
	unlimited  = math.MaxInt
)

// withSortKeys puts the keys before the output columns, and returns what sorts by the former and gives the latter.
func (q *Query) withSortKeys(input Rows, keys []expr.SortKey, output []*expr.Column) (Rows, sorting) {
	values, op := make([]expr.Expr, len(keys)), sorting{ordering: make(ordering, len(keys)), limit: unlimited}
	for i, key := range keys {
		values[i], op.ordering[i] = key.Expr, directionOf(key)
	}
	input, op.output = q.prependOnce(input, values, output)
	return input, op
}

// Sort orders rows. Unless they are few, it cuts them into ranges at the keys of a sample, and sorts each.
func (q *Query) Sort(input Rows, keys []expr.SortKey, output []*expr.Column) (Rows, error) {
	input, op := q.withSortKeys(input, keys, output)
	ranges, err := q.sortStored(q.store(input), input.Columns, op)
	if err != nil {
		return Rows{}, err
	}
	return q.rows(ranges, output), nil
}

func (q *Query) sortedBytes() int64 { return min(mostSortedBytes, max(q.taskShare()/4, 1)) }

func (q *Query) sortStored(stored *blockShuffle, columns []*expr.Column, op sorting) (*wholePartitions, error) {
	input, order := q.read(stored, columns), op.ordering
	size, err := q.run(stored)
	ranges := int(min(size/q.sortedBytes(), mostRanges))
	if err != nil || ranges < 2 {
		return q.sorted(rdd.New(q.context, allBlocks{shuffled{stored}}), input.types(), op), err
	}
	sampling := sampler{keys: len(order), rowsPerByte: float64(ranges*samplesPerRange) / float64(size)}
	sample := vector.NewBatch(input.types()[:len(order)])
	if err := q.Stream(q.transform(Rows{RDD: stored.RDD()}, sampling, input.Columns[:len(order)]), func(keys *vector.Batch) error {
		sample.Append(keys, nil)
		return nil
	}); err != nil {
		return nil, err
	}
	cut := ranging{columns: input.types(), ordering: order, bounds: order.bounds(sample, ranges)}
	ranged := q.shuffle(input, cut.partitions(), cut)
	_, err = q.run(ranged)
	stored.Release()
	sorted := q.sorted(ranged.RDD(), input.types(), op)
	sorted.oddAreTies = true
	return sorted, err
}

// ranging sends a row that equals bound i to partition 2i+1, which needs
// no sorting however large it is, and one that lies just before it to 2i.
type ranging struct {
	columns  []types.Type
	ordering ordering
	bounds   *vector.Batch
}

func (r ranging) partitions() int { return 2*r.bounds.Len + 1 }

func (r ranging) open(task *rdd.Task, out *spool) (filling, error) {
	return r.newScatterer(task.Budget(), out), nil
}

func (r ranging) newScatterer(budget *memory.Budget, out *spool) *scatterer {
	words := make([]uint64, r.bounds.Len)
	var entries []radix.Entry
	for i, entry := range r.ordering[0].firstWords(&entries, r.bounds.Columns[0]) {
		words[i] = entry.Word
	}
	// Strings often share more than a word, such as the start of a URL.
	sameWords, texts, sign := make([]int, len(words)), make([][]byte, len(words)), 1-2*vector.Bit(r.ordering[0].descending)
	for i := len(words) - 1; i >= 0; i-- {
		if sameWords[i] = 1; i+1 < len(words) && words[i+1] == words[i] {
			sameWords[i] += sameWords[i+1]
		}
		if key := r.bounds.Columns[0]; key.Layout == vector.Views && !key.IsNull(i) {
			texts[i] = key.Bytes(i)
		}
	}
	return newScatterer(budget, r.columns, r.partitions(), out, func(batch *vector.Batch, partitions []int32) {
		for row, entry := range r.ordering[0].firstWords(&entries, batch.Columns[0]) {
			word := entry.Word
			bound := countBelow(words, word)
			tied := bound < len(words) && words[bound] == word
			if tied {
				var past int
				var text []byte
				if key := batch.Columns[0]; key.Layout == vector.Views && !key.IsNull(row) {
					text = key.Bytes(row)
				}
				past, tied = sort.Find(sameWords[bound], func(i int) int {
					if text != nil && texts[bound+i] != nil {
						if order := bytes.Compare(text, texts[bound+i]); order != 0 {
							return order * sign
						}
					}
					return r.ordering.compare(0, batch, row, r.bounds, bound+i)
				})
				bound += past
			}
			partitions[row] = int32(2*bound + vector.Bit(tied))
		}
	})
}

// countBelow is a binary search without branches to mispredict.
func countBelow(words []uint64, word uint64) (count int) {
	for n := len(words); n > 0; n /= 2 {
		count += (n + 1) / 2 * vector.Bit(words[count+n/2] < word)
	}
	return count
}

// SortWithin orders the rows of each partition.
func (q *Query) SortWithin(input Rows, keys []expr.SortKey, output []*expr.Column) Rows {
	input, op := q.withSortKeys(input, keys, output)
	return q.rows(q.sorted(q.store(input).RDD(), input.types(), op), output)
}

// sorting gives the first rows of a flat batch in order, and of them some columns.
type sorting struct {
	ordering ordering
	limit    int
	output   []int
}

func (s sorting) start(*int) (processor, error) {
	sorter := sorter{ordering: s.ordering}
	var out vector.Batch
	return func(all *vector.Batch, emit emitter) error {
		values := pick(all, s.output)
		for rows := range slices.Chunk(sorter.sort(all)[:min(all.Len, s.limit)], vector.BatchRows) {
			if err := emit(out.Gather(values, rows)); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

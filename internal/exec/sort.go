package exec

import (
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

const (
	// sortedBytes is the size of the ranges that tasks sort, unless memory is short.
	sortedBytes     = 2 << 20
	mostRanges      = 4096
	samplesPerRange = 32
)

// withSortKeys puts the keys before the output columns.
func (q *Query) withSortKeys(input Rows, keys []expr.SortKey, output []*expr.Column) (Rows, ordering) {
	values, order := make([]expr.Expr, len(keys)), make(ordering, len(keys))
	for i, key := range keys {
		values[i], order[i] = key.Expr, direction{descending: key.Descending, nullsFirst: key.NullsFirst}
	}
	return q.prepend(input, values, output), order
}

// Sort orders rows. Unless they are few, it cuts them into ranges at the keys of a sample, and sorts each.
func (q *Query) Sort(input Rows, keys []expr.SortKey, output []*expr.Column) (Rows, error) {
	input, order := q.withSortKeys(input, keys, output)
	stored := q.store(input)
	bytes, err := q.run(stored)
	ranges := int(min(bytes/min(sortedBytes, max(q.taskShare()/4, 1)), mostRanges))
	if err != nil || ranges < 2 {
		return q.rows(&sorted{blocks: rdd.New(q.context, allBlocks{shuffled{stored}}), columns: input.types(), ordering: order, limit: -1}, output), err
	}
	input = q.read(stored, input.Columns)
	sampling := sampler{keys: len(order), rowsPerByte: float64(ranges*samplesPerRange) / float64(bytes)}
	sample := vector.NewBatch(input.types()[:len(order)])
	if err := q.Stream(q.transform(Rows{RDD: stored.RDD()}, sampling, input.Columns[:len(order)]), func(keys *vector.Batch) error {
		sample.Append(keys, nil)
		return nil
	}); err != nil {
		return Rows{}, err
	}
	cut := ranging{columns: input.types(), ordering: order, bounds: order.bounds(sample)}
	ranged := q.shuffle(input, cut.partitions(), cut)
	_, err = q.run(ranged)
	stored.Release()
	return q.rows(&sorted{blocks: ranged.RDD(), columns: input.types(), ordering: order, limit: -1}, output), err
}

// sampler gives random keys of blocks, in proportion to their size.
type sampler struct {
	keys        int
	rowsPerByte float64
}

func (s sampler) start() (processor, error) {
	random := rand.New(rand.NewPCG(1, 2))
	var picked vector.Batch
	return func(block *vector.Batch, emit emitter) error {
		rows := make([]int32, min(int(float64(block.Size())*s.rowsPerByte+random.Float64()), vector.BatchRows))
		for i := range rows {
			rows[i] = random.Int32N(int32(block.Len))
		}
		if len(rows) == 0 {
			return nil
		}
		return emit(picked.Gather(leading(block, s.keys), rows))
	}, nil
}

// bounds returns evenly spaced, distinct keys of a sample, in order.
func (o ordering) bounds(sample *vector.Batch) *vector.Batch {
	rows, chosen := (&sorter{ordering: o}).sort(sample), []int32{}
	for i := samplesPerRange; i < len(rows); i += samplesPerRange {
		chosen = append(chosen, rows[i])
	}
	return sample.Clone(slices.CompactFunc(chosen, func(a, b int32) bool { return o.compare(0, sample, int(a), sample, int(b)) == 0 }))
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
	words := make([]uint64, r.bounds.Len)
	for i := range words {
		words[i] = r.ordering.word(0, r.bounds.Columns[0], i, 0)
	}
	return newScatterer(task.Budget(), r.columns, r.partitions(), out, func(batch *vector.Batch, partitions []int32) {
		for row := range partitions {
			word := r.ordering.word(0, batch.Columns[0], row, 0)
			bound, tied := slices.BinarySearch(words, word)
			if tied {
				var past int
				past, tied = sort.Find(len(words)-bound, func(i int) int {
					if words[bound+i] != word {
						return -1
					}
					return r.ordering.compare(0, batch, row, r.bounds, bound+i)
				})
				bound += past
			}
			partitions[row] = int32(2*bound + vector.Bit(tied))
		}
	}), nil
}

// sorted sorts the blocks of each even partition, and drops the keys.
type sorted struct {
	blocks   *batches
	columns  []types.Type
	ordering ordering
	limit    int // negative for none
}

func (s *sorted) NumPartitions() int             { return s.blocks.NumPartitions() }
func (s *sorted) Dependencies() []rdd.Dependency { return []rdd.Dependency{s.blocks.Narrow()} }

func (s *sorted) Open(task *rdd.Task) (reader, error) {
	blocks, err := s.blocks.Open(task)
	return &sortedReader{reader: blocks, spec: s, sorter: sorter{ordering: s.ordering}, reservation: task.Budget().Reserve()}, err
}

type sortedReader struct {
	reader
	spec        *sorted
	sorter      sorter
	reservation *memory.Reservation
	out         vector.Batch
}

func (r *sortedReader) Compute(partition int, emit func([]*vector.Batch) error) error {
	next := one(emit)
	withoutKeys := func(batch *vector.Batch) *vector.Batch {
		return &vector.Batch{Len: batch.Len, Columns: batch.Columns[len(r.spec.ordering):]}
	}
	if partition%2 == 1 {
		return r.reader.Compute(partition, inChunks(func(batch *vector.Batch) error { return next(withoutKeys(batch)) }))
	}
	var blocks []*vector.Batch
	if err := r.reader.Compute(partition, func(more []*vector.Batch) error {
		blocks = append(blocks, more...)
		return nil
	}); err != nil {
		return err
	}
	all := concat(r.spec.columns, blocks)
	const bytesPerEntry = 36
	r.reservation.Resize(all.Size() + bytesPerEntry*int64(all.Len))
	defer r.reservation.Release()
	rows := r.sorter.sort(all)
	if r.spec.limit >= 0 {
		rows = rows[:min(len(rows), r.spec.limit)]
	}
	for chunk := range slices.Chunk(rows, vector.BatchRows) {
		if err := next(r.out.Gather(withoutKeys(all), chunk)); err != nil {
			return err
		}
	}
	return nil
}

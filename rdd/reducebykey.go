package rdd

import (
	"io"
	"unsafe"

	"github.com/gosql/gosql/internal/keyed"
)

// minBuckets is how finely a keyed shuffle is cut, however few its partitions: finely
// enough that one bucket's table fits a cache, and no finer than a writer's cache allows.
const minBuckets = 256

// ReduceByKey returns one pair for each key, with its values combined by f, which
// must be associative and commutative and may change its arguments. The result has
// numPartitions partitions: by default spark.default.parallelism, or as many as p.
func (p Pairs[K, V]) ReduceByKey(f func(V, V) V, numPartitions ...int) Pairs[K, V] {
	partitions := p.NumPartitions()
	if _, set := p.context.conf[confParallelism]; set {
		partitions = p.context.parallelism
	}
	partitions, err := partitionCount("ReduceByKey", numPartitions, partitions)
	if err == nil {
		err = keyed.CheckKey[K]()
	}
	if err != nil {
		return AsPairs(failed[Pair[K, V]](p.context, err))
	}
	source := &reduced[K, V]{combine: userFunction(f), bucketsEach: max(1, minBuckets/max(partitions, 1))}
	source.shuffle = NewShuffle(p.RDD, &combiningShuffler[K, V]{source.combine, partitions * source.bucketsEach})
	return AsPairs(New(p.context, source))
}

// combiningShuffler makes each bucket a partition of the shuffle.
type combiningShuffler[K comparable, V any] struct {
	combine function[func(V, V) V]
	buckets int
}

func (s *combiningShuffler[K, V]) NumPartitions() int { return s.buckets }

func (s *combiningShuffler[K, V]) Start(task *Task) (Sink[Pair[K, V], MapOutput[keyed.Page]], error) {
	writer, err := keyed.NewWriter[K](s.buckets, s.combine.call, task.Budget())
	return combiningSink[K, V]{writer}, err
}

func (*combiningShuffler[K, V]) Decode(r io.Reader, emit func([]keyed.Page) error) error {
	return keyed.Decode(r, emit)
}

type combiningSink[K comparable, V any] struct{ *keyed.Writer[K, V] }

func (s combiningSink[K, V]) Write(_ int, chunk []Pair[K, V]) error {
	return s.Writer.Write(unsafe.Slice((*keyed.Entry[K, V])(unsafe.SliceData(chunk)), len(chunk)))
}

func (s combiningSink[K, V]) Finish() (MapOutput[keyed.Page], error) { return s.Writer.Finish() }

// reduced has a run of the shuffle's buckets in each partition.
type reduced[K comparable, V any] struct {
	shuffle     *Shuffle[keyed.Page]
	combine     function[func(V, V) V]
	bucketsEach int
}

func (s *reduced[K, V]) NumPartitions() int         { return s.shuffle.NumPartitions() / s.bucketsEach }
func (s *reduced[K, V]) Dependencies() []Dependency { return []Dependency{s.shuffle.Dependency()} }

func (s *reduced[K, V]) Open(task *Task) (Reader[Pair[K, V]], error) {
	reducer, err := keyed.NewReducer[K](s.combine.call, task.Budget())
	return &reducedReader[K, V]{source: s, task: task, reducer: reducer}, err
}

type reducedReader[K comparable, V any] struct {
	source  *reduced[K, V]
	task    *Task
	reducer *keyed.Reducer[K, V]
}

func (r *reducedReader[K, V]) Compute(partition int, emit func([]Pair[K, V]) error) error {
	emitEntries := func(entries []keyed.Entry[K, V]) error {
		return emit(unsafe.Slice((*Pair[K, V])(unsafe.SliceData(entries)), len(entries)))
	}
	for i := range r.source.bucketsEach {
		read := func(use func([]keyed.Page) error) error {
			return r.source.shuffle.Read(r.task, partition*r.source.bucketsEach+i, use)
		}
		if err := r.reducer.Reduce(read, emitEntries); err != nil {
			return err
		}
	}
	return nil
}

func (r *reducedReader[K, V]) Close() error {
	r.reducer.Close()
	return nil
}

package rdd

import (
	"io"
	"unsafe"

	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// exchange brings the equal keys of some RDDs together. Each RDD becomes a side:
// records in buckets, through a shuffle unless it lies by the partitioner already.
// A merger then makes a partition of the same buckets of all sides.
type exchange[K any] struct {
	partitioner *Partitioner[K]
	bucketsEach int
}

func newExchange[K any](operation string, numPartitions []int, inputs ...node) exchange[K] {
	partitioner := partitionerFor[K](operation, numPartitions, inputs...)
	return exchange[K]{partitioner, keyed.BucketsEach(partitioner.partitions)}
}

// recordSink fills buckets with the elements of a task.
type recordSink[T any] = Sink[T, *keyed.Buckets]

// keyWriter turns elements into records with keys K. It is plain data.
type keyWriter[T, K any] interface {
	start(layout keyed.Layout[K], budget *memory.Budget) recordSink[T]
}

// merger turns the records of a partition into its elements. It is plain data.
type merger[T any] interface {
	merge(p keyed.Partition, emit func([]T) error) error
}

// side is one input of a merger. It is plain data.
type side interface {
	dependency() Dependency
	// open returns the buckets of a partition, and what frees them.
	open(task *Task, partition, bucketsEach int) (keyed.Side, func(), error)
}

func (e exchange[K]) side[T any](r *RDD[T], writer keyWriter[T, K]) side {
	if e.partitioner.fits(r.partitioner) {
		return localSide[T, K]{r, writer}
	}
	shuffled := newShuffledSide(r, e.partitioner.partitions*e.bucketsEach, keyedStart[T, K]{e, writer})
	shuffled.after(e.partitioner.ranges)
	return shuffled
}

func (e exchange[K]) merge[T any](c *Context, m merger[T], sides ...side) *RDD[T] {
	if e.partitioner.err != nil {
		return failed[T](c, e.partitioner.err)
	}
	return New(c, &merged[T]{merger: m, sides: sides, partitions: e.partitioner.partitions, bucketsEach: e.bucketsEach})
}

type merged[T any] struct {
	merger      merger[T]
	sides       []side
	partitions  int
	bucketsEach int
}

func (s *merged[T]) NumPartitions() int { return s.partitions }

func (s *merged[T]) Dependencies() (dependencies []Dependency) {
	for _, side := range s.sides {
		dependencies = append(dependencies, side.dependency())
	}
	return dependencies
}

func (s *merged[T]) Open(task *Task) (Reader[T], error) {
	return ComputeFunc[T](func(partition int, emit func([]T) error) error {
		records := keyed.Partition{Buckets: s.bucketsEach, Budget: task.Budget()}
		for _, side := range s.sides {
			buckets, free, err := side.open(task, partition, s.bucketsEach)
			if err != nil {
				return err
			}
			defer free()
			records.Sides = append(records.Sides, buckets)
		}
		return s.merger.merge(records, emit)
	}), nil
}

// localSide fills the buckets of a partition in the task that merges them.
type localSide[T, K any] struct {
	input  *RDD[T]
	writer keyWriter[T, K]
}

func (s localSide[T, K]) dependency() Dependency { return s.input.Narrow() }

func (s localSide[T, K]) open(task *Task, partition, bucketsEach int) (keyed.Side, func(), error) {
	sink := s.writer.start(keyed.Layout[K]{Partitions: 1, BucketsEach: bucketsEach}, task.Budget())
	var buckets *keyed.Buckets
	defer func() {
		if buckets == nil {
			sink.Abort()
		}
	}()
	err := compute(s.input, task, partition, func(chunk []T) error { return sink.Write(partition, chunk) })
	if err == nil {
		buckets, err = sink.Finish()
	}
	if err != nil {
		return nil, nil, err
	}
	read := func(bucket int, use func([]keyed.Page) error) error {
		return buckets.Read(bucket, unlessCancelled(task, use))
	}
	return read, buckets.Release, nil
}

// shuffledSide makes each bucket a partition of a shuffle.
type shuffledSide struct{ *Shuffle[keyed.Page] }

// recordStart begins the sink of a map task. It is plain data.
type recordStart[T any] interface {
	start(budget *memory.Budget) recordSink[T]
}

func newShuffledSide[T any](r *RDD[T], buckets int, start recordStart[T]) shuffledSide {
	return shuffledSide{NewShuffle(r, recordShuffler[T]{buckets, start})}
}

// after makes a new side wait for the sample of some ranges, unless they are nil.
func (s shuffledSide) after(ranges *keyRanges) {
	if ranges != nil {
		s.driver.surveys = append(s.driver.surveys, ranges.sample)
	}
}

func (s shuffledSide) dependency() Dependency { return s.Dependency() }

func (s shuffledSide) open(task *Task, partition, bucketsEach int) (keyed.Side, func(), error) {
	read := func(bucket int, use func([]keyed.Page) error) error {
		return s.Read(task, partition*bucketsEach+bucket, use)
	}
	return read, func() {}, nil
}

type recordShuffler[T any] struct {
	buckets int
	sinks   recordStart[T]
}

func (s recordShuffler[T]) NumPartitions() int { return s.buckets }

func (s recordShuffler[T]) Start(task *Task) (Sink[T, MapOutput[keyed.Page]], error) {
	return mapOutputSink[T]{s.sinks.start(task.Budget())}, nil
}

func (recordShuffler[T]) Decode(r io.Reader, emit func([]keyed.Page) error) error {
	return keyed.Decode(r, emit)
}

type mapOutputSink[T any] struct{ recordSink[T] }

func (s mapOutputSink[T]) Finish() (MapOutput[keyed.Page], error) { return s.recordSink.Finish() }

type keyedStart[T, K any] struct {
	exchange[K]
	writer keyWriter[T, K]
}

func (s keyedStart[T, K]) start(budget *memory.Budget) recordSink[T] {
	return s.writer.start(s.partitioner.layout(s.bucketsEach), budget)
}

// entryWriter is a keyed.Writer or a keyed.Combiner.
type entryWriter[K, V any] interface {
	Write(entries []keyed.Entry[K, V]) error
	bucketWriter
}

type bucketWriter interface {
	Finish() (*keyed.Buckets, error)
	Abort()
}

// pairWriter writes pairs as they are.
type pairWriter[K, V any] struct{}

func (pairWriter[K, V]) start(layout keyed.Layout[K], budget *memory.Budget) recordSink[Pair[K, V]] {
	return pairSink[K, V]{keyed.NewWriter[K, V](layout, budget)}
}

type pairSink[K, V any] struct{ entryWriter[K, V] }

func (s pairSink[K, V]) Write(_ int, chunk []Pair[K, V]) error {
	return s.entryWriter.Write(unsafe.Slice((*keyed.Entry[K, V])(unsafe.SliceData(chunk)), len(chunk)))
}

func emitEntries[K, V any](emit func([]Pair[K, V]) error) func([]keyed.Entry[K, V]) error {
	return func(entries []keyed.Entry[K, V]) error {
		return emit(unsafe.Slice((*Pair[K, V])(unsafe.SliceData(entries)), len(entries)))
	}
}

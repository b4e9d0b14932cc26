package rdd

import (
	"reflect"
	"sync/atomic"
)

// Source defines an RDD. It is plain data, and does not change once New has it.
// If it is a fmt.Stringer, that names it in the lineage.
type Source[T any] interface {
	NumPartitions() int
	// Dependencies lists the RDDs and shuffles that its readers open. Only the driver calls it.
	Dependencies() []Dependency
	Open(task *Task) (Reader[T], error)
}

// Locator is a Source that knows on which hosts a partition is best computed.
// Any other has the locations of its first one-to-one parent.
type Locator interface {
	PreferredLocations(partition int) []string
}

// Reader computes partitions for one task.
type Reader[T any] interface {
	// Compute passes a partition to emit in chunks. A chunk is valid until emit
	// returns, and emit does not change it. An error of emit comes back unchanged.
	Compute(partition int, emit func([]T) error) error
	Close() error
}

// chunkSize is the number of elements in the chunks that this package makes: few enough to stay in cache.
const chunkSize = 1024

// RDD is a lazy, partitioned collection. It is safe for concurrent use, and only SetName and Persist change it.
type RDD[T any] struct {
	source Source[T]
	traits
}

// traits is what an RDD has whatever its type.
type traits struct {
	cache      atomic.Pointer[cache]
	partitions atomic.Int64 `codec:"-"` // the source's answer, or 0 before it is asked
	// These stay on the driver.
	context     *Context               `codec:"-"`
	partitioner any                    `codec:"-"` // the *Partitioner by which pairs lie, or nil
	name        atomic.Pointer[string] `codec:"-"`
	made        callers                `codec:"-"`
}

// New returns the RDD that a source defines.
func New[T any](c *Context, s Source[T]) *RDD[T] { return &RDD[T]{source: s, context: c, made: here()} }

// partitionedBy marks a new RDD of pairs as laid out by a partitioner.
func (r *RDD[T]) partitionedBy(partitioner any) *RDD[T] {
	r.partitioner = partitioner
	return r
}

// Context returns the RDD's context. In a task of another process it is nil.
func (r *RDD[T]) Context() *Context { return r.context }

// NumPartitions returns the number of partitions, or 0 if an action would fail to find them.
func (r *RDD[T]) NumPartitions() int {
	n := r.partitions.Load()
	if n == 0 {
		n = int64(r.source.NumPartitions())
		r.partitions.Store(n)
	}
	return int(n)
}

// Open returns a reader, for a Source that depends on this RDD.
func (r *RDD[T]) Open(task *Task) (Reader[T], error) {
	if c := r.cache.Load(); c != nil {
		reader, err := c.open(erasedSource[T]{r.source}.open, reflect.TypeFor[T](), task)
		return typedReader[T]{reader}, err
	}
	return r.source.Open(task)
}

// Narrow returns the dependency of a Source whose partition i reads this RDD's partition i.
func (r *RDD[T]) Narrow() Dependency { return Dependency{parent: r, oneToOne: true} }

// Reads returns the dependency of a Source that reads this RDD's partitions in any other pattern.
func (r *RDD[T]) Reads() Dependency { return Dependency{parent: r} }

// PreferredLocations returns the hosts on which a partition is best computed, or the executor that has persisted it.
func (r *RDD[T]) PreferredLocations(partition int) []string {
	if keeper := r.cache.Load().keeperOf(partition); keeper != nil {
		return keeper
	}
	return locationsOf(r.source, partition)
}

func locationsOf(source anySource, partition int) []string {
	if locator, ok := source.(Locator); ok {
		return locator.PreferredLocations(partition)
	}
	for _, dependency := range source.Dependencies() {
		if dependency.oneToOne {
			return dependency.parent.PreferredLocations(partition)
		}
	}
	return nil
}

// ComputeFunc is a Reader that has nothing to close.
type ComputeFunc[T any] func(partition int, emit func([]T) error) error

func (f ComputeFunc[T]) Compute(partition int, emit func([]T) error) error { return f(partition, emit) }

func (ComputeFunc[T]) Close() error { return nil }

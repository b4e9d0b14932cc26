package rdd

import (
	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// ReduceByKey returns one pair for each key, with its values combined by f, which
// must be associative and commutative and may change its arguments.
func (p Pairs[K, V]) ReduceByKey(f func(V, V) V, numPartitions ...int) Pairs[K, V] {
	combine := userFunction(f)
	return combineByKey(p, "ReduceByKey", combining[K, V, V]{add: combine}, combine, numPartitions)
}

// FoldByKey is ReduceByKey that begins with a copy of zero, any number of times for a key.
func (p Pairs[K, V]) FoldByKey(zero V, f func(V, V) V, numPartitions ...int) Pairs[K, V] {
	return aggregateByKey(p, "FoldByKey", zero, f, f, numPartitions)
}

// AggregateByKey adds each key's values to copies of zero, and merges those.
// The functions may change their arguments.
func (p Pairs[K, V]) AggregateByKey[C any](zero C, add func(C, V) C, merge func(C, C) C, numPartitions ...int) Pairs[K, C] {
	return aggregateByKey(p, "AggregateByKey", zero, add, merge, numPartitions)
}

// CombineByKey makes a C of some of a key's values, with create for the first and
// add for the others, and merges those. The functions may change their arguments.
func (p Pairs[K, V]) CombineByKey[C any](create func(V) C, add func(C, V) C, merge func(C, C) C, numPartitions ...int) Pairs[K, C] {
	writer := combining[K, V, C]{first: created[V, C]{userFunction(create)}, add: userFunction(add)}
	return combineByKey(p, "CombineByKey", writer, userFunction(merge), numPartitions)
}

func aggregateByKey[K comparable, V, C any](p Pairs[K, V], operation string, zero C, add func(C, V) C, merge func(C, C) C, numPartitions []int) Pairs[K, C] {
	zero, err := copyOf(zero)
	if err != nil {
		return AsPairs(failed[Pair[K, C]](p.context, err))
	}
	writer := combining[K, V, C]{first: fromZero[V, C]{zero}, add: userFunction(add)}
	return combineByKey(p, operation, writer, userFunction(merge), numPartitions)
}

func combineByKey[K comparable, V, C any](p Pairs[K, V], operation string, writer combining[K, V, C], merge function[func(C, C) C], numPartitions []int) Pairs[K, C] {
	by := newExchange[K](operation, numPartitions, p)
	return AsPairs(by.merge(p.context, reducing[K, C]{merge}, by.side(p.RDD, writer)).partitionedBy(by.partitioner))
}

// copyOf returns a value that shares no data with another.
func copyOf[T any](value T) (T, error) {
	err := codec.NewCopier[T]().Copy(&value, &value)
	return value, err
}

type combining[K, V, C any] struct {
	first creator[V, C] // nil takes the first value as it is
	add   function[func(C, V) C]
}

func (c combining[K, V, C]) start(layout keyed.Layout[K], budget *memory.Budget) recordSink[Pair[K, V]] {
	var create func(V) C
	if c.first != nil {
		create = c.first.forTask(c.add.call)
	}
	return pairSink[K, V]{keyed.NewCombiner(layout, create, c.add.call, budget)}
}

// creator makes a C of a key's first value. It is plain data.
type creator[V, C any] interface {
	forTask(add func(C, V) C) func(V) C
}

type created[V, C any] struct{ create function[func(V) C] }

func (c created[V, C]) forTask(func(C, V) C) func(V) C {
	return func(value V) C { return c.create.call(value) } // Never nil, whatever the user gave.
}

type fromZero[V, C any] struct{ zero C }

func (z fromZero[V, C]) forTask(add func(C, V) C) func(V) C {
	copier, zero := codec.NewCopier[C](), new(C)
	return func(value V) C {
		_ = copier.Copy(zero, &z.zero) // It has been copied before.
		return add(*zero, value)
	}
}

type reducing[K, V any] struct{ combine function[func(V, V) V] }

func (r reducing[K, V]) merge(p keyed.Partition, emit func([]Pair[K, V]) error) error {
	return keyed.Reduce(p, r.combine.call, emitEntries(emit))
}

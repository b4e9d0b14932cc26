package rdd

import (
	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// Distinct returns each element once, in no set order. The elements must be fit to be keys.
func (r *RDD[T]) Distinct(numPartitions ...int) *RDD[T] {
	by := newExchange[T]("Distinct", numPartitions, r)
	return by.merge(r.context, distinct[T]{}, by.side(r, elementWriter[T]{distinct: true}))
}

// Intersection returns once each element that is in both RDDs, in no set order. The elements must be fit to be keys.
func (r *RDD[T]) Intersection(other *RDD[T], numPartitions ...int) *RDD[T] {
	by, writer := newExchange[T]("Intersection", numPartitions, r, other), elementWriter[T]{distinct: true}
	return by.merge(r.context, elementJoin[T]{FirstMatch: true}, by.side(r, writer), by.side(other, writer))
}

// Subtract returns the elements that are not in other, repeats too, in no set order. They must be fit to be keys.
func (r *RDD[T]) Subtract(other *RDD[T], numPartitions ...int) *RDD[T] {
	by := newExchange[T]("Subtract", numPartitions, r)
	return by.merge(r.context, elementJoin[T]{LeftOnly: true}, by.side(r, elementWriter[T]{}), by.side(other, elementWriter[T]{distinct: true}))
}

// none is the value of an element that is a key.
type none = struct{}

func keepNone(none, none) none { return none{} }

// elementWriter writes elements as keys.
type elementWriter[T any] struct {
	distinct bool // whether it may leave out repeats
}

func (w elementWriter[T]) start(layout keyed.Layout[T], budget *memory.Budget) recordSink[T] {
	if w.distinct {
		return &elementSink[T]{entryWriter: keyed.NewCombiner(layout, nil, keepNone, budget)}
	}
	return &elementSink[T]{entryWriter: keyed.NewWriter[T, none](layout, budget)}
}

type elementSink[T any] struct {
	entryWriter[T, none]
	entries []keyed.Entry[T, none]
}

func (s *elementSink[T]) Write(_ int, chunk []T) error {
	return convert(chunk, &s.entries, s.entryWriter.Write, func(x *T) keyed.Entry[T, none] { return keyed.Entry[T, none]{Key: *x} })
}

type distinct[T any] struct{}

func (distinct[T]) merge(p keyed.Partition, emit func([]T) error) error {
	return keyed.Reduce(p, keepNone, converting(emit, func(e *keyed.Entry[T, none]) T { return e.Key }))
}

type elementJoin[T any] keyed.Rows

func (j elementJoin[T]) merge(p keyed.Partition, emit func([]T) error) error {
	return keyed.Join(p, keyed.Rows(j), converting(emit, func(m *keyed.Match[T, none, none]) T { return m.Key }))
}

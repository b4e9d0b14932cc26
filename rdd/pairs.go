package rdd

import "github.com/gosql/gosql/internal/memory"

// Pair is a key and a value. Its text is (key,value).
type Pair[K, V any] struct {
	Key   K
	Value V
}

// Pairs is an RDD of pairs, with the operations that go by key. A key is a
// string, a number, a bool, or a struct or array of those: it holds no pointer.
//
// The operations that bring keys together give numPartitions partitions, by hash. Without
// that they keep an input's partitioner, or else give spark.default.parallelism if it is
// set, or as many as the largest input has. Where Go cannot let one return Pairs, use AsPairs.
type Pairs[K comparable, V any] struct{ *RDD[Pair[K, V]] }

// AsPairs gives an RDD of pairs the operations that go by key. It keeps its partitioner.
func AsPairs[K comparable, V any](r *RDD[Pair[K, V]]) Pairs[K, V] { return Pairs[K, V]{r} }

// MapToPair returns the key and value that f gives for each element.
func (r *RDD[T]) MapToPair[K comparable, V any](f func(T) (K, V)) Pairs[K, V] {
	return AsPairs(transform(r, pairStep[T, K, V]{userFunction(f)}))
}

// KeyBy pairs each element with the key that f gives it.
func KeyBy[T any, K comparable](r *RDD[T], f func(T) K) Pairs[K, T] {
	return AsPairs(transform(r, keyStep[T, K]{userFunction(f)}))
}

// MapValues returns the results of f for each value, under the same key and partitioner.
func (p Pairs[K, V]) MapValues[U any](f func(V) U) Pairs[K, U] {
	return AsPairs(transform(p.RDD, valueStep[K, V, U]{userFunction(f)}).partitionedBy(p.partitioner))
}

// Keys returns the key of each pair.
func (p Pairs[K, V]) Keys() *RDD[K] { return transform(p.RDD, keysStep[K, V]{}) }

// Values returns the value of each pair.
func (p Pairs[K, V]) Values() *RDD[V] { return transform(p.RDD, valuesStep[K, V]{}) }

// Filter is RDD.Filter that gives Pairs.
func (p Pairs[K, V]) Filter(keep func(Pair[K, V]) bool) Pairs[K, V] {
	return AsPairs(p.RDD.Filter(keep))
}

// Persist is RDD.Persist that gives Pairs.
func (p Pairs[K, V]) Persist(level StorageLevel) Pairs[K, V] { return AsPairs(p.RDD.Persist(level)) }

// Cache is RDD.Cache that gives Pairs.
func (p Pairs[K, V]) Cache() Pairs[K, V] { return AsPairs(p.RDD.Cache()) }

// SetName is RDD.SetName that gives Pairs.
func (p Pairs[K, V]) SetName(name string) Pairs[K, V] { return AsPairs(p.RDD.SetName(name)) }

type keyStep[T, K any] struct{ f function[func(T) K] }

func (s keyStep[T, K]) apply(chunk []T, buffer *[]Pair[K, T], emit func([]Pair[K, T]) error) error {
	return convert(chunk, buffer, emit, func(x *T) Pair[K, T] { return Pair[K, T]{s.f.call(*x), *x} })
}

type valueStep[K, V, U any] struct{ f function[func(V) U] }

func (s valueStep[K, V, U]) apply(chunk []Pair[K, V], buffer *[]Pair[K, U], emit func([]Pair[K, U]) error) error {
	return convert(chunk, buffer, emit, func(p *Pair[K, V]) Pair[K, U] { return Pair[K, U]{p.Key, s.f.call(p.Value)} })
}

type keysStep[K, V any] struct{}

func (keysStep[K, V]) apply(chunk []Pair[K, V], buffer *[]K, emit func([]K) error) error {
	return convert(chunk, buffer, emit, func(p *Pair[K, V]) K { return p.Key })
}

type valuesStep[K, V any] struct{}

func (valuesStep[K, V]) apply(chunk []Pair[K, V], buffer *[]V, emit func([]V) error) error {
	return convert(chunk, buffer, emit, func(p *Pair[K, V]) V { return p.Value })
}

type pairStep[T, K, V any] struct{ f function[func(T) (K, V)] }

func (s pairStep[T, K, V]) apply(chunk []T, buffer *[]Pair[K, V], emit func([]Pair[K, V]) error) error {
	out := memory.Resize(*buffer, len(chunk))
	for i, x := range chunk {
		out[i].Key, out[i].Value = s.f.call(x)
	}
	*buffer = out
	return emit(out)
}

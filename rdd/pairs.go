package rdd

import "github.com/gosql/gosql/internal/memory"

// Pair is a key and a value. Its text is (key,value).
type Pair[K, V any] struct {
	Key   K
	Value V
}

// Pairs is an RDD of pairs, with the operations that go by key. A key is a
// string, a number, a bool, or a struct or array of those: it holds no pointer.
type Pairs[K comparable, V any] struct{ *RDD[Pair[K, V]] }

// AsPairs gives an RDD of pairs the operations that go by key.
func AsPairs[K comparable, V any](r *RDD[Pair[K, V]]) Pairs[K, V] { return Pairs[K, V]{r} }

// MapToPair returns the key and value that f gives for each element.
func (r *RDD[T]) MapToPair[K comparable, V any](f func(T) (K, V)) Pairs[K, V] {
	return AsPairs(transform(r, pairStep[T, K, V]{userFunction(f)}))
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

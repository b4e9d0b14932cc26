package rdd

import (
	"context"
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
)

// Reduce combines all the elements in order, or returns ErrEmpty. F must be associative, and may change its arguments.
func (r *RDD[T]) Reduce(ctx context.Context, f func(T, T) T) (T, error) { return r.fold(ctx, nil, f) }

// Fold is Reduce that begins with a copy of zero, in each partition and again for their results.
func (r *RDD[T]) Fold(ctx context.Context, zero T, f func(T, T) T) (T, error) {
	return r.fold(ctx, []T{zero}, f)
}

func (r *RDD[T]) fold(ctx context.Context, zero []T, f func(T, T) T) (T, error) {
	combine := reduce[T]{userFunction(f)}
	// The function may keep any element.
	total, err := folding{zero, combine, !codec.Of(reflect.TypeFor[T]()).Immutable()}.all(ctx, erase(r), combine)
	result, _ := total.([]T)
	return only(result, err)
}

// Aggregate adds each partition's elements to a copy of zero, and merges those in order
// into another. The functions may change their first arguments.
func (r *RDD[T]) Aggregate[A any](ctx context.Context, zero A, add func(A, T) A, merge func(A, A) A) (A, error) {
	total, err := folding{zero: []A{zero}, add: aggregate[T, A]{userFunction(add)}}.all(ctx, erase(r), reduce[A]{userFunction(merge)})
	result, _ := total.([]A)
	return only(result, err)
}

// adder adds elements to a total, which is a slice of one value or, before the first, of none. It is plain data.
type adder interface {
	add(total any, chunk span) any
}

type aggregate[T, A any] struct{ f function[func(A, T) A] }

func (a aggregate[T, A]) add(total any, chunk span) any {
	sum := &total.([]A)[0]
	for _, x := range typed[T](chunk) {
		*sum = a.f.call(*sum, x)
	}
	return total
}

type reduce[T any] aggregate[T, T]

func (r reduce[T]) add(total any, chunk span) any {
	if len(total.([]T)) == 0 {
		if chunk.Len() == 0 {
			return total
		}
		total, chunk = []T{typed[T](chunk)[0]}, chunk.Slice(1, chunk.Len())
	}
	return aggregate[T, T](r).add(total, chunk)
}

type folding struct {
	zero   any
	add    adder
	copies bool // whether add needs elements of its own
}

func (f folding) run(p *spans) (any, error) {
	total, err := copyOf(f.zero)
	if err != nil {
		return nil, err
	}
	read := p.each
	if f.copies {
		read = p.copies
	}
	err = read(func(chunk span) error {
		total = f.add.add(total, chunk)
		return nil
	})
	return total, err
}

// all merges the totals of the partitions into a copy of zero.
func (f folding) all(ctx context.Context, r *RDD[span], merge adder) (any, error) {
	partials, err := runEach(ctx, r, nil, f)
	if err != nil {
		return nil, err
	}
	total, err := copyOf(f.zero)
	if err != nil {
		return nil, err
	}
	err = scheduler.Guard(func() {
		for _, partial := range partials {
			total = merge.add(total, reflect.ValueOf(partial))
		}
	})
	return total, err
}

// CountByKey returns the number of pairs for each key.
func (p Pairs[K, V]) CountByKey(ctx context.Context) (map[K]int64, error) {
	counts := map[K]int64{}
	var key K
	if err := countKeys(ctx, erase(p.RDD), reflect.TypeFor[K](), unsafe.Pointer(&key), func(n int64) { counts[key] = n }); err != nil {
		return nil, err
	}
	return counts, nil
}

type keyCount = Pair[string, int64]

// countKeys sets *key to each key in turn, and passes on its count.
func countKeys(ctx context.Context, pairs *RDD[span], keyType reflect.Type, key unsafe.Pointer, use func(n int64)) error {
	if err := keyed.CheckKey(keyType); err != nil {
		return err
	}
	by, keys := newExchange[string]("CountByKey", nil, pairs), keyed.NewKeyCodec(keyType)
	counts, err := by.merge(pairs.context, keyCounter{}, by.side(pairs, keyCounter{keyType})).Collect(ctx)
	for _, count := range counts {
		keys.Decode(count.Key, key)
		use(count.Value)
	}
	return err
}

// keyCounter counts the keys with which pairs begin.
type keyCounter struct{ key reflect.Type }

func (c keyCounter) start(layout keyed.Layout[string], budget *memory.Budget) recordSink[span] {
	first, next := func(none) int64 { return 1 }, func(n int64, _ none) int64 { return n + 1 }
	return keySink(c.key, keyed.NewCombiner(layout, first, next, budget))
}

func (keyCounter) merge(p keyed.Partition, emit func([]keyCount) error) error {
	return keyed.Reduce(p, sum, emitEntries(emit))
}

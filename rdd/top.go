package rdd

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
)

// Top returns the n greatest elements by a function like cmp.Compare, the greatest first. Of equal ones, the earlier wins.
func (r *RDD[T]) Top(ctx context.Context, n int, compare func(a, b T) int) (best []T, err error) {
	err = top{n, comparison[T]{userFunction(compare)}, Descending}.into(ctx, erase(r), reflect.ValueOf(&best).Elem())
	return best, err
}

// TakeOrdered is Top for the least elements.
func (r *RDD[T]) TakeOrdered(ctx context.Context, n int, compare func(a, b T) int) (best []T, err error) {
	err = top{n, comparison[T]{userFunction(compare)}, Ascending}.into(ctx, erase(r), reflect.ValueOf(&best).Elem())
	return best, err
}

// comparer compares elements by their addresses. It is plain data.
type comparer interface{ compare(a, b unsafe.Pointer) int }

type comparison[T any] struct{ f function[func(T, T) int] }

func (c comparison[T]) compare(a, b unsafe.Pointer) int { return c.f.call(*(*T)(a), *(*T)(b)) }

type top struct {
	n        int
	comparer comparer
	order    Order
}

// ranked is an element that may be among the best.
type ranked struct {
	slice     any // of that element alone
	partition int
	place     int64
}

func (r ranked) element() unsafe.Pointer { return reflect.ValueOf(r.slice).UnsafePointer() }

func (t top) into(ctx context.Context, r *RDD[span], best span) error {
	if t.n < 0 {
		return fmt.Errorf("Top and TakeOrdered need a number from 0, not %d", t.n)
	}
	byTask, err := r.Consume(ctx, nil, t)
	if err != nil {
		return err
	}
	return scheduler.Guard(func() {
		for _, kept := range t.cut(slices.Concat(byTask...)) {
			best.Set(reflect.AppendSlice(best, reflect.ValueOf(kept.slice)))
		}
	})
}

// rank is negative if a is the better.
func (t top) rank(a, b unsafe.Pointer) int {
	if t.order == Descending {
		a, b = b, a
	}
	return t.comparer.compare(a, b)
}

// cut returns the n best in order.
func (t top) cut(all []ranked) []ranked {
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(t.rank(a.element(), b.element()), a.partition-b.partition, cmp.Compare(a.place, b.place))
	})
	return all[:min(len(all), t.n)]
}

func (t top) Start(*Task) (Sink[span, []ranked], error) {
	return &topSink{top: t, copier: codec.NewCopier[any]()}, nil
}

// topSink keeps up to twice n elements, and once it has cut those to n, only takes one that beats the last.
type topSink struct {
	top
	kept    []ranked
	last    unsafe.Pointer // nil before the first cut
	seen    int64
	hopeful []int // places in a chunk
	copier  *codec.Copier[any]
}

func (s *topSink) Write(partition int, one []span) error {
	chunk := one[0]
	first, size := chunk.UnsafePointer(), chunk.Type().Elem().Size()
	at := func(i int) unsafe.Pointer { return unsafe.Add(first, uintptr(i)*size) }
	s.hopeful = s.hopeful[:0]
	for i := range chunk.Len() {
		if s.n > 0 && (s.last == nil || s.rank(at(i), s.last) < 0) {
			s.hopeful = append(s.hopeful, i)
		}
	}
	// In sorted input every element beats those before it, and copying them all would be slow.
	slices.SortFunc(s.hopeful, func(i, j int) int { return cmp.Or(s.rank(at(i), at(j)), i-j) })
	for _, i := range s.hopeful[:min(len(s.hopeful), s.n)] {
		alone, err := copySpan(s.copier, chunk.Slice(i, i+1))
		if err != nil {
			return err
		}
		s.seen++
		if s.kept = append(s.kept, ranked{alone.Interface(), partition, s.seen}); len(s.kept)/2 >= s.n {
			s.kept = s.cut(s.kept)
			s.last = s.kept[s.n-1].element()
		}
	}
	return nil
}

func (s *topSink) Finish() ([]ranked, error) { return s.cut(s.kept), nil }
func (*topSink) Abort()                      {}

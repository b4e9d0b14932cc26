package rdd

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
)

// Reduce combines all the elements in order, or returns ErrEmpty. F must be associative, and may change its arguments.
func (r *RDD[T]) Reduce(ctx context.Context, f func(T, T) T) (T, error) {
	total, err := foldPartitions(ctx, r, fold[T]{f: userFunction(f)})
	if err == nil && !total.Present {
		err = ErrEmpty
	}
	return total.Value, err
}

// Fold is Reduce that begins with a copy of zero, in each partition and again for their results.
func (r *RDD[T]) Fold(ctx context.Context, zero T, f func(T, T) T) (T, error) {
	total, err := foldPartitions(ctx, r, fold[T]{Optional[T]{zero, true}, userFunction(f)})
	return total.Value, err
}

type fold[T any] struct {
	zero Optional[T]
	f    function[func(T, T) T]
}

func (a fold[T]) add(total *Optional[T], elements ...T) {
	if !total.Present && len(elements) > 0 {
		*total, elements = Optional[T]{elements[0], true}, elements[1:]
	}
	for _, x := range elements {
		total.Value = a.f.call(total.Value, x)
	}
}

func (a fold[T]) run(p *Partition[T]) (Optional[T], error) {
	total, err := copyOf(a.zero)
	if err != nil {
		return total, err
	}
	read := p.copies // The function may keep any element.
	if codec.For[T]().Immutable() {
		read = p.chunks
	}
	err = read(func(chunk []T) error {
		a.add(&total, chunk...)
		return nil
	})
	return total, err
}

func foldPartitions[T any](ctx context.Context, r *RDD[T], a fold[T]) (Optional[T], error) {
	return mergePartitions(ctx, r, a, a.zero, func(total, partial Optional[T]) Optional[T] {
		if partial.Present {
			a.add(&total, partial.Value)
		}
		return total
	})
}

// mergePartitions merges the results of an action into a copy of zero, in order.
func mergePartitions[T, R any](ctx context.Context, r *RDD[T], a action[T, R], zero R, merge func(R, R) R) (result R, err error) {
	partials, err := runEach(ctx, r, nil, a)
	if err != nil {
		return result, err
	}
	total, err := copyOf(zero)
	if err != nil {
		return result, err
	}
	err = scheduler.Guard(func() {
		for _, partial := range partials {
			total = merge(total, partial)
		}
		result = total
	})
	return result, err
}

// Aggregate adds each partition's elements to a copy of zero, and merges those in order
// into another. The functions may change their first arguments.
func (r *RDD[T]) Aggregate[A any](ctx context.Context, zero A, add func(A, T) A, merge func(A, A) A) (A, error) {
	return mergePartitions(ctx, r, aggregate[T, A]{zero, userFunction(add)}, zero, merge)
}

type aggregate[T, A any] struct {
	zero A
	add  function[func(A, T) A]
}

func (a aggregate[T, A]) run(p *Partition[T]) (A, error) {
	total, err := copyOf(a.zero)
	if err != nil {
		return total, err
	}
	err = p.chunks(func(chunk []T) error {
		for _, x := range chunk {
			total = a.add.call(total, x)
		}
		return nil
	})
	return total, err
}

// Top returns the n greatest elements by a function like cmp.Compare, the greatest first. Of equal ones, the earlier wins.
func (r *RDD[T]) Top(ctx context.Context, n int, compare func(a, b T) int) ([]T, error) {
	return top[T]{n: n, compare: userFunction(compare), order: Descending}.of(ctx, r, "Top")
}

// TakeOrdered is Top for the least elements.
func (r *RDD[T]) TakeOrdered(ctx context.Context, n int, compare func(a, b T) int) ([]T, error) {
	return top[T]{n: n, compare: userFunction(compare), order: Ascending}.of(ctx, r, "TakeOrdered")
}

type top[T any] struct {
	n       int
	compare function[func(T, T) int]
	order   Order
}

// ranked is an element that may be among the best.
type ranked[T any] struct {
	element   T
	partition int
	place     int64
}

func (t top[T]) of(ctx context.Context, r *RDD[T], operation string) (best []T, err error) {
	if t.n < 0 {
		return nil, fmt.Errorf("%s needs a number from 0, not %d", operation, t.n)
	}
	byTask, err := r.Consume(ctx, nil, t)
	if err != nil {
		return nil, err
	}
	err = scheduler.Guard(func() {
		for _, kept := range t.cut(slices.Concat(byTask...)) {
			best = append(best, kept.element)
		}
	})
	return best, err
}

// rank is negative if a is the better.
func (t top[T]) rank(a, b T) int {
	if t.order == Descending {
		a, b = b, a
	}
	return t.compare.call(a, b)
}

// cut returns the n best in order.
func (t top[T]) cut(all []ranked[T]) []ranked[T] {
	slices.SortFunc(all, func(a, b ranked[T]) int {
		return cmp.Or(t.rank(a.element, b.element), a.partition-b.partition, cmp.Compare(a.place, b.place))
	})
	return all[:min(len(all), t.n)]
}

func (t top[T]) Start(*Task) (Sink[T, []ranked[T]], error) {
	return &topSink[T]{top: t, copier: codec.NewCopier[T]()}, nil
}

// topSink keeps up to twice n elements, and once it has cut those to n, only takes one that beats the last.
type topSink[T any] struct {
	top[T]
	kept   []ranked[T]
	full   bool
	seen   int64
	copier *codec.Copier[T]
}

func (s *topSink[T]) Write(partition int, chunk []T) error {
	for i := range chunk {
		if s.n == 0 || s.full && s.rank(chunk[i], s.kept[s.n-1].element) >= 0 {
			continue
		}
		s.seen++
		s.kept = append(s.kept, ranked[T]{partition: partition, place: s.seen})
		if err := s.copier.Copy(&s.kept[len(s.kept)-1].element, &chunk[i]); err != nil {
			return err
		}
		if len(s.kept)/2 >= s.n {
			s.kept, s.full = s.cut(s.kept), true
		}
	}
	return nil
}

func (s *topSink[T]) Finish() ([]ranked[T], error) { return s.cut(s.kept), nil }
func (*topSink[T]) Abort()                         {}

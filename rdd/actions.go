package rdd

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrEmpty is the error of First and Reduce for an RDD without elements.
var ErrEmpty = errors.New("the RDD is empty")

// Collect returns deep copies of all the elements, in order.
func (r *RDD[T]) Collect(ctx context.Context) ([]T, error) {
	byPartition, err := runEach(ctx, r, nil, collect[T]{})
	if err != nil {
		return nil, err
	}
	return slices.Concat(slices.Concat(byPartition...)...), nil
}

type collect[T any] struct{}

func (collect[T]) run(p *Partition[T]) (chunks [][]T, err error) {
	err = p.copies(func(chunk []T) error {
		chunks = append(chunks, chunk)
		return nil
	})
	return chunks, err
}

// CollectAsMap returns the pairs as a map, with the last value of a key that has several.
func (p Pairs[K, V]) CollectAsMap(ctx context.Context) (map[K]V, error) {
	pairs, err := p.Collect(ctx)
	if err != nil {
		return nil, err
	}
	byKey := make(map[K]V, len(pairs))
	for _, pair := range pairs {
		byKey[pair.Key] = pair.Value
	}
	return byKey, nil
}

// Count returns the number of elements.
func (r *RDD[T]) Count(ctx context.Context) (int64, error) {
	counts, err := runEach(ctx, r, nil, count[T]{})
	var total int64
	for _, n := range counts {
		total += n
	}
	return total, err
}

type count[T any] struct{}

func (count[T]) run(p *Partition[T]) (n int64, err error) {
	err = p.chunks(func(chunk []T) error {
		n += int64(len(chunk))
		return nil
	})
	return n, err
}

// Take returns the first n elements. It tries one partition, and then four times as many as it has tried.
func (r *RDD[T]) Take(ctx context.Context, n int) (taken []T, err error) {
	if n < 0 {
		return nil, fmt.Errorf("Take needs a number from 0, not %d", n)
	}
	if _, err := needsOf(r); err != nil {
		return nil, err
	}
	for start, all := 0, r.NumPartitions(); start < all && len(taken) < n; {
		end := min(5*start+1, all)
		byPartition, err := runEach(ctx, r, between(start, end), take[T]{n - len(taken)})
		if err != nil {
			return nil, err
		}
		for _, elements := range byPartition {
			taken = append(taken, elements[:min(len(elements), n-len(taken))]...)
		}
		start = end
	}
	return taken, nil
}

type take[T any] struct{ n int }

func (t take[T]) run(p *Partition[T]) (taken []T, err error) {
	err = p.copies(func(chunk []T) error {
		if taken = append(taken, chunk[:min(len(chunk), t.n-len(taken))]...); len(taken) == t.n {
			return errLoopEnded
		}
		return nil
	})
	if errors.Is(err, errLoopEnded) {
		err = nil
	}
	return taken, err
}

// First returns the first element, or ErrEmpty.
func (r *RDD[T]) First(ctx context.Context) (first T, err error) {
	taken, err := r.Take(ctx, 1)
	if err != nil {
		return first, err
	}
	if len(taken) == 0 {
		return first, ErrEmpty
	}
	return taken[0], nil
}

// Foreach calls f on each element, in the tasks. A task that is tried again calls it again.
func (r *RDD[T]) Foreach(ctx context.Context, f func(T) error) error {
	_, err := runEach(ctx, r, nil, foreach[T]{userFunction(f)})
	return err
}

type foreach[T any] struct{ f function[func(T) error] }

func (a foreach[T]) run(p *Partition[T]) (none, error) {
	for x := range p.All() {
		if err := a.f.call(x); err != nil {
			return none{}, err
		}
	}
	return none{}, nil
}

// ForeachPartition calls f on each partition, empty ones too.
func (r *RDD[T]) ForeachPartition(ctx context.Context, f func(*Partition[T]) error) error {
	_, err := runEach(ctx, r, nil, foreachPartition[T]{userFunction(f)})
	return err
}

type foreachPartition[T any] struct {
	f function[func(*Partition[T]) error]
}

func (a foreachPartition[T]) run(p *Partition[T]) (none, error) { return none{}, a.f.call(p) }

package rdd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// ErrEmpty is the error of First and Reduce for an RDD without elements.
var ErrEmpty = errors.New("the RDD is empty")

// Collect returns deep copies of all the elements, in order.
func (r *RDD[T]) Collect(ctx context.Context) (all []T, err error) {
	err = collectInto(ctx, erase(r), nil, math.MaxInt, reflect.ValueOf(&all).Elem())
	return all, err
}

// collectInto appends the elements of some partitions to a span that can grow, until it has n.
func collectInto(ctx context.Context, r *RDD[span], partitions []int, n int, all span) error {
	byPartition, err := resultsOf[[]any](runEach(ctx, r, partitions, take{n - all.Len()}))
	var chunks []span
	at := all.Len()
	total := at
	for _, partition := range byPartition {
		for _, chunk := range partition {
			chunks = append(chunks, reflect.ValueOf(chunk))
			total += chunks[len(chunks)-1].Len()
		}
	}
	resize(all, min(total, n))
	for _, chunk := range chunks {
		at += reflect.Copy(all.Slice(at, all.Len()), chunk)
	}
	return err
}

// take gives copies of a partition's chunks, until they have n elements.
type take struct{ n int }

func (t take) run(p *spans) (any, error) {
	var chunks []any
	err := p.copies(func(chunk span) error {
		chunk = chunk.Slice(0, min(chunk.Len(), t.n))
		if chunks, t.n = append(chunks, chunk.Interface()), t.n-chunk.Len(); t.n == 0 {
			return errLoopEnded
		}
		return nil
	})
	if errors.Is(err, errLoopEnded) {
		err = nil
	}
	return chunks, err
}

// Take returns the first n elements. It tries one partition, and then four times as many as it has tried.
func (r *RDD[T]) Take(ctx context.Context, n int) (taken []T, err error) {
	if err := takeInto(ctx, erase(r), n, reflect.ValueOf(&taken).Elem()); err != nil {
		return nil, err
	}
	return taken, nil
}

func takeInto(ctx context.Context, r *RDD[span], n int, taken span) error {
	if n < 0 {
		return fmt.Errorf("Take needs a number from 0, not %d", n)
	}
	r = Pinned(r, &Pin{})
	_, err := needsOf(r)
	for start, all := 0, r.NumPartitions(); start < all && taken.Len() < n && err == nil; start = 5*start + 1 {
		err = collectInto(ctx, r, between(start, min(5*start+1, all)), n, taken)
	}
	return err
}

// First returns the first element, or ErrEmpty.
func (r *RDD[T]) First(ctx context.Context) (T, error) { return only(r.Take(ctx, 1)) }

// only returns the one element of a result.
func only[T any](result []T, err error) (element T, _ error) {
	if err == nil && len(result) == 0 {
		err = ErrEmpty
	}
	if err != nil {
		return element, err
	}
	return result[0], nil
}

// Count returns the number of elements.
func (r *RDD[T]) Count(ctx context.Context) (int64, error) { return countAll(ctx, erase(r)) }

func countAll(ctx context.Context, r *RDD[span]) (total int64, err error) {
	counts, err := runEach(ctx, r, nil, count{})
	for _, n := range counts {
		total += n.(int64)
	}
	return total, err
}

type count struct{}

func (count) run(p *spans) (any, error) {
	var n int64
	err := p.each(func(chunk span) error {
		n += int64(chunk.Len())
		return nil
	})
	return n, err
}

// Foreach calls f on each element, in the tasks. A task that is tried again calls it again.
func (r *RDD[T]) Foreach(ctx context.Context, f func(T) error) error {
	_, err := runEach(ctx, erase(r), nil, foreach[T]{userFunction(f)})
	return err
}

type foreach[T any] struct{ f function[func(T) error] }

func (a foreach[T]) run(p *spans) (any, error) {
	return nil, p.each(func(chunk span) error {
		for _, x := range typed[T](chunk) {
			if err := a.f.call(x); err != nil {
				return err
			}
		}
		return nil
	})
}

// ForeachPartition calls f on each partition, empty ones too.
func (r *RDD[T]) ForeachPartition(ctx context.Context, f func(*Partition[T]) error) error {
	_, err := runEach(ctx, erase(r), nil, foreachPartition[T]{userFunction(f)})
	return err
}

type foreachPartition[T any] struct {
	f function[func(*Partition[T]) error]
}

func (a foreachPartition[T]) run(p *spans) (any, error) { return nil, asPartition(p, a.f.call) }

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

package rdd

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/codec"
)

// Collect returns deep copies of all the elements, in order.
func (r *RDD[T]) Collect(ctx context.Context) ([]T, error) {
	byPartition, err := runEach(ctx, r, nil, collect[T]{})
	if err != nil {
		return nil, err
	}
	return slices.Concat(slices.Concat(byPartition...)...), nil
}

// collect copies, because a source may reuse what its elements point to, and
// because one short string would keep the whole block around it in memory.
type collect[T any] struct{}

func (collect[T]) run(p *Partition[T]) ([][]T, error) {
	flat, copier := codec.For[T]().Flat(), codec.NewCopier[[]T]()
	var chunks [][]T
	err := p.chunks(func(chunk []T) (err error) {
		if flat {
			chunk = slices.Clone(chunk)
		} else {
			err = copier.Copy(&chunk, &chunk)
		}
		chunks = append(chunks, chunk)
		return err
	})
	return chunks, err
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

package rdd

import (
	"slices"

	"github.com/gosql/gosql/internal/codec"
)

// Parallelize returns an RDD of a copy of elements, in numSlices partitions: by default DefaultParallelism.
func (c *Context) Parallelize[T any](elements []T, numSlices ...int) *RDD[T] {
	partitions, err := partitionCount("Parallelize", numSlices, c.parallelism)
	if err != nil {
		return failed[T](c, err)
	}
	var copied []T
	if codec.For[T]().Immutable() {
		copied = slices.Clone(elements)
	} else if err := codec.NewCopier[[]T]().Copy(&copied, &elements); err != nil {
		return failed[T](c, err)
	}
	// As a broadcast, the elements reach each executor once, and not with every stage.
	return New(c, &parallelized[T]{elements: c.Broadcast(copied), partitions: partitions})
}

type parallelized[T any] struct {
	elements   *Broadcast[[]T]
	partitions int
}

func (s *parallelized[T]) NumPartitions() int       { return s.partitions }
func (*parallelized[T]) Dependencies() []Dependency { return nil }

func (s *parallelized[T]) Open(*Task) (Reader[T], error) {
	all, immutable, copier := s.elements.Value(), codec.For[T]().Immutable(), codec.NewCopier[[]T]()
	start := func(partition int) int64 { return int64(partition) * int64(len(all)) / int64(s.partitions) }
	return ComputeFunc[T](func(partition int, emit func([]T) error) error {
		for chunk := range slices.Chunk(all[start(partition):start(partition+1)], chunkSize) {
			// A function that changes its element must not change what the next job reads.
			if !immutable {
				if err := copier.Copy(&chunk, &chunk); err != nil {
					return err
				}
			}
			if err := emit(chunk); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

package rdd

import (
	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// Coalesce joins neighbouring partitions into at most numPartitions, without a shuffle.
func (r *RDD[T]) Coalesce(numPartitions int) *RDD[T] {
	if _, err := partitionCount("Coalesce", []int{numPartitions}, 0); err != nil {
		return failed[T](r.context, err)
	}
	return New(r.context, &coalesced[T]{r, numPartitions})
}

type coalesced[T any] struct {
	parent *RDD[T]
	most   int
}

func (s *coalesced[T]) NumPartitions() int         { return min(s.most, s.parent.NumPartitions()) }
func (s *coalesced[T]) Dependencies() []Dependency { return []Dependency{s.parent.Reads()} }

func (s *coalesced[T]) start(partition int) int {
	return partition * s.parent.NumPartitions() / s.NumPartitions()
}

func (s *coalesced[T]) PreferredLocations(partition int) []string {
	return s.parent.PreferredLocations(s.start(partition))
}

func (s *coalesced[T]) Open(task *Task) (Reader[T], error) {
	return readerOver(s.parent, task, func(input Reader[T], partition int, emit func([]T) error) error {
		for i, end := s.start(partition), s.start(partition+1); i < end; i++ {
			if err := input.Compute(i, emit); err != nil {
				return err
			}
		}
		return nil
	})
}

// Repartition deals the elements out evenly to numPartitions, through a shuffle.
func (r *RDD[T]) Repartition(numPartitions int) *RDD[T] {
	by := exchange[none]{newPartitioner[none]("Repartition", []int{numPartitions}, 0), 1}
	shuffled := newShuffledSide(r, by.partitioner.partitions, dealing[T]{numPartitions})
	if stage := shuffled.driver.stage; stage != nil {
		stage.Unrepeatable = true // Where an element goes depends on the order in which it comes.
	}
	return by.merge(r.context, dealing[T]{}, shuffled)
}

type dealing[T any] struct{ partitions int }

func (d dealing[T]) start(budget *memory.Budget) recordSink[T] {
	return keyed.NewDealer[T](d.partitions, budget)
}

func (dealing[T]) merge(p keyed.Partition, emit func([]T) error) error {
	return keyed.Scan(p, converting(emit, func(e *keyed.Entry[none, T]) T { return e.Value }))
}

package rdd

import "slices"

// Union returns the partitions of r and then of the others.
func (r *RDD[T]) Union(others ...*RDD[T]) *RDD[T] { return Union(r, others...) }

// Union returns the partitions of all the RDDs, one after the other.
func Union[T any](first *RDD[T], rest ...*RDD[T]) *RDD[T] {
	if len(rest) == 0 {
		return first
	}
	u := &union[T]{parents: append([]*RDD[T]{first}, rest...), starts: []int{0}}
	for i, parent := range u.parents {
		u.starts = append(u.starts, u.starts[i]+parent.NumPartitions())
	}
	return New(first.context, u)
}

type union[T any] struct {
	parents []*RDD[T]
	starts  []int // each parent's first partition, and then the total
}

func (u *union[T]) NumPartitions() int { return u.starts[len(u.parents)] }

func (u *union[T]) Dependencies() []Dependency {
	dependencies := make([]Dependency, len(u.parents))
	for i, parent := range u.parents {
		dependencies[i] = parent.Reads()
	}
	return dependencies
}

func (u *union[T]) locate(partition int) (*RDD[T], int) {
	next, _ := slices.BinarySearch(u.starts, partition+1)
	return u.parents[next-1], partition - u.starts[next-1]
}

func (u *union[T]) PreferredLocations(partition int) []string {
	parent, partition := u.locate(partition)
	return parent.PreferredLocations(partition)
}

func (u *union[T]) Open(task *Task) (Reader[T], error) {
	return &unionReader[T]{union: u, task: task}, nil
}

// unionReader keeps one parent open at a time.
type unionReader[T any] struct {
	union  *union[T]
	task   *Task
	parent *RDD[T]
	reader Reader[T]
}

func (r *unionReader[T]) Compute(partition int, emit func([]T) error) error {
	parent, partition := r.union.locate(partition)
	if parent != r.parent {
		if err := r.Close(); err != nil {
			return err
		}
		reader, err := parent.Open(r.task)
		if err != nil {
			return err
		}
		r.parent, r.reader = parent, reader
	}
	return r.reader.Compute(partition, emit)
}

func (r *unionReader[T]) Close() error {
	reader := r.reader
	if reader == nil {
		return nil
	}
	r.parent, r.reader = nil, nil
	return reader.Close()
}

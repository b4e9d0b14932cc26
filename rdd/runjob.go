package rdd

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
)

// Partition is one partition of an RDD, in the task that computes it.
type Partition[T any] struct {
	Index int
	Task  *Task

	reader Reader[T]
	err    error // that ended a loop over All
}

var errLoopEnded = errors.New("the loop over a partition has ended")

// All computes the elements. If that fails, the loop ends and the task fails, whatever its function returns.
func (p *Partition[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		err := p.chunks(func(chunk []T) error {
			for _, x := range chunk {
				if !yield(x) {
					return errLoopEnded
				}
			}
			return nil
		})
		if p.err == nil && !errors.Is(err, errLoopEnded) {
			p.err = err
		}
	}
}

func (p *Partition[T]) chunks(emit func([]T) error) error {
	return p.reader.Compute(p.Index, unlessCancelled(p.Task, emit))
}

// copies passes on chunks that use may keep or change. A source may reuse what its
// elements point to, and one short string would keep the whole block around it in memory.
func (p *Partition[T]) copies(use func([]T) error) error {
	if codec.For[T]().Flat() {
		return p.chunks(func(chunk []T) error { return use(slices.Clone(chunk)) })
	}
	copier := codec.NewCopier[[]T]()
	return p.chunks(func(chunk []T) error {
		if err := copier.Copy(&chunk, &chunk); err != nil {
			return err
		}
		return use(chunk)
	})
}

// RunJob calls f on some partitions of r, or on all if partitions is nil, and returns its results in that order.
func (c *Context) RunJob[T, R any](ctx context.Context, r *RDD[T], partitions []int, f func(*Partition[T]) (R, error)) ([]R, error) {
	if r.context != c {
		return nil, errOtherContext
	}
	return runEach(ctx, r, partitions, userAction[T, R]{userFunction(f)})
}

// action makes one result of each partition, empty ones too. It is plain data.
type action[T, R any] interface {
	run(p *Partition[T]) (R, error)
}

type userAction[T, R any] struct {
	f function[func(*Partition[T]) (R, error)]
}

func (a userAction[T, R]) run(p *Partition[T]) (R, error) { return a.f.call(p) }

func runEach[T, R any](ctx context.Context, r *RDD[T], partitions []int, a action[T, R]) ([]R, error) {
	byTask, err := runStage[[]Pair[int, R]](ctx, r, partitions, &eachWork[T, R]{input: r, action: a})
	if err != nil {
		return nil, err
	}
	count, positions := len(partitions), map[int]int{}
	if partitions == nil {
		count = r.NumPartitions()
	}
	for position, partition := range partitions {
		positions[partition] = position
	}
	results := make([]R, count)
	for _, computed := range byTask {
		for _, result := range computed {
			position := result.Key
			if partitions != nil {
				position = positions[position]
			}
			results[position] = result.Value
		}
	}
	return results, nil
}

type eachWork[T, R any] struct {
	input  *RDD[T]
	action action[T, R]
}

func (w *eachWork[T, R]) Run(run *scheduler.Task) (any, error) {
	task := &Task{run}
	var results []Pair[int, R]
	err := w.input.read(task, func(reader Reader[T]) error {
		for index := range task.partitions() {
			p := &Partition[T]{Index: index, Task: task, reader: reader}
			result, err := w.action.run(p)
			if err = cmp.Or(p.err, err); err != nil {
				return err
			}
			results = append(results, Pair[int, R]{index, result})
		}
		return nil
	})
	return results, err
}

package rdd

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"

	"github.com/gosql/gosql/internal/scheduler"
)

// Partition is one partition of an RDD, in the task that computes it.
type Partition[T any] struct {
	Index int
	Task  *Task

	spans *spans
	err   error // that ended a loop over All
}

var errLoopEnded = errors.New("the loop over a partition has ended")

// All computes the elements. If that fails, the loop ends and the task fails, whatever its function returns.
func (p *Partition[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		err := p.spans.each(func(chunk span) error {
			for _, x := range typed[T](chunk) {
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

// RunJob calls f on some partitions of r, or on all if partitions is nil, and returns its results in that order.
func (c *Context) RunJob[T, R any](ctx context.Context, r *RDD[T], partitions []int, f func(*Partition[T]) (R, error)) ([]R, error) {
	if r.context != c {
		return nil, errOtherContext
	}
	return resultsOf[R](runEach(ctx, erase(r), partitions, userAction[T, R]{userFunction(f)}))
}

// action makes one result of each partition, empty ones too. It is plain data.
type action interface {
	run(p *spans) (any, error)
}

type userAction[T, R any] struct {
	f function[func(*Partition[T]) (R, error)]
}

func (a userAction[T, R]) run(p *spans) (result any, err error) {
	err = asPartition(p, func(p *Partition[T]) (err error) {
		result, err = a.f.call(p)
		return err
	})
	return result, err
}

// asPartition lends a partition to a user's function.
func asPartition[T any](p *spans, use func(*Partition[T]) error) error {
	lent := &Partition[T]{Index: p.Index, Task: p.Task, spans: p}
	err := use(lent)
	return cmp.Or(lent.err, err)
}

// runEach returns an action's results for some partitions in their order, or for all if that is nil.
func runEach(ctx context.Context, r *RDD[span], partitions []int, a action) ([]any, error) {
	byTask, err := runStage(ctx, r, partitions, &eachWork{input: r, action: a})
	if err != nil {
		return nil, err
	}
	byPartition := map[int]any{}
	for _, computed := range byTask {
		maps.Copy(byPartition, computed.(map[int]any))
	}
	if partitions == nil {
		partitions = between(0, r.NumPartitions())
	}
	results := make([]any, len(partitions))
	for i, partition := range partitions {
		results[i] = byPartition[partition]
	}
	return results, nil
}

type eachWork struct {
	input  *RDD[span]
	action action
}

func (w *eachWork) Run(run *scheduler.Task) (any, error) {
	task, results := &Task{run}, map[int]any{}
	err := read(w.input, task, func(reader Reader[span]) (err error) {
		for index := range task.partitions() {
			if results[index], err = w.action.run(&spans{Index: index, Task: task, reader: reader}); err != nil {
				break
			}
		}
		return err
	})
	return results, err
}

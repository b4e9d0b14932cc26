package rdd

import (
	"context"
	"iter"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
)

// PanicError is the error of a job in which a function panicked. It holds the stack.
type PanicError = scheduler.PanicError

// Task is one attempt at some partitions of a stage. It runs on one goroutine.
type Task struct{ run *scheduler.Task }

// Context returns a context that is cancelled when the task should stop.
func (t *Task) Context() context.Context { return t.run.Context }

// Budget returns the memory budget of the process in which the task runs.
func (t *Task) Budget() *memory.Budget { return t.run.Budget }

// ID returns a number that no other task or attempt of the application has.
func (t *Task) ID() int64 { return t.run.ID }

// partitions claims partitions, one after the other.
func (t *Task) partitions() iter.Seq[int] {
	return func(yield func(int) bool) {
		for partition, ok := t.run.First, true; ok && yield(partition); {
			partition, ok = t.run.Claim()
		}
	}
}

// read opens r, lets use compute its partitions, and closes it again however use ends.
func read[T any](r *RDD[T], task *Task, use func(Reader[T]) error) (err error) {
	reader, err := r.Open(task)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := reader.Close(); err == nil {
			err = closeErr
		}
	}()
	return use(reader)
}

// unlessCancelled returns an emit that fails once the task is cancelled.
func unlessCancelled[T any](task *Task, emit func([]T) error) func([]T) error {
	ctx := task.Context()
	return func(chunk []T) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return emit(chunk)
	}
}

// compute passes on one partition, from a reader of its own.
func compute[T any](r *RDD[T], task *Task, partition int, emit func([]T) error) error {
	return read(r, task, func(reader Reader[T]) error { return reader.Compute(partition, unlessCancelled(task, emit)) })
}

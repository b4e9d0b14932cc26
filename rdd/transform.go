package rdd

import "github.com/gosql/gosql/internal/memory"

// Map returns the results of f for each element.
func (r *RDD[T]) Map[U any](f func(T) U) *RDD[U] {
	return transform(r, mapStep[T, U]{userFunction(f)})
}

// FlatMap returns all the results of f for each element.
func (r *RDD[T]) FlatMap[U any](f func(T) []U) *RDD[U] {
	return transform(r, flatMapStep[T, U]{userFunction(f)})
}

// Filter returns the elements for which keep is true.
func (r *RDD[T]) Filter(keep func(T) bool) *RDD[T] {
	return transform(r, filterStep[T]{userFunction(keep)})
}

// step is a transformation that needs one chunk at a time. It is plain data.
type step[T, U any] interface {
	// apply passes on what becomes of a chunk. The task's buffer is its to reuse.
	apply(chunk []T, buffer *[]U, emit func([]U) error) error
}

func transform[T, U any](parent *RDD[T], s step[T, U]) *RDD[U] {
	return New(parent.context, &transformed[T, U]{parent, s})
}

type transformed[T, U any] struct {
	parent *RDD[T]
	step   step[T, U]
}

func (t *transformed[T, U]) NumPartitions() int         { return t.parent.NumPartitions() }
func (t *transformed[T, U]) Dependencies() []Dependency { return []Dependency{t.parent.Narrow()} }

func (t *transformed[T, U]) Open(task *Task) (Reader[U], error) {
	input, err := t.parent.Open(task)
	if err != nil {
		return nil, err
	}
	return &stepReader[T, U]{input: input, step: t.step, task: task}, nil
}

type stepReader[T, U any] struct {
	input  Reader[T]
	step   step[T, U]
	task   *Task
	buffer []U
}

func (r *stepReader[T, U]) Compute(partition int, emit func([]U) error) error {
	// A filter may emit nothing for long, so the sink alone cannot notice cancellation.
	return r.input.Compute(partition, unlessCancelled(r.task, func(chunk []T) error {
		return r.step.apply(chunk, &r.buffer, emit)
	}))
}

func (r *stepReader[T, U]) Close() error { return r.input.Close() }

func emitUnlessEmpty[T any](chunk []T, emit func([]T) error) error {
	if len(chunk) == 0 {
		return nil
	}
	return emit(chunk)
}

type mapStep[T, U any] struct{ f function[func(T) U] }

func (s mapStep[T, U]) apply(chunk []T, buffer *[]U, emit func([]U) error) error {
	out := memory.Resize(*buffer, len(chunk))
	for i, x := range chunk {
		out[i] = s.f.call(x)
	}
	*buffer = out
	return emit(out)
}

type flatMapStep[T, U any] struct{ f function[func(T) []U] }

func (s flatMapStep[T, U]) apply(chunk []T, buffer *[]U, emit func([]U) error) error {
	out := (*buffer)[:0]
	for _, x := range chunk {
		for results := s.f.call(x); len(results) > 0; {
			n := min(len(results), chunkSize-len(out))
			if out, results = append(out, results[:n]...), results[n:]; len(out) == chunkSize {
				if err := emit(out); err != nil {
					return err
				}
				out = out[:0]
			}
		}
	}
	*buffer = out
	return emitUnlessEmpty(out, emit)
}

type filterStep[T any] struct{ keep function[func(T) bool] }

func (s filterStep[T]) apply(chunk []T, buffer *[]T, emit func([]T) error) error {
	out := (*buffer)[:0]
	for _, x := range chunk {
		if s.keep.call(x) {
			out = append(out, x)
		}
	}
	*buffer = out
	return emitUnlessEmpty(out, emit)
}

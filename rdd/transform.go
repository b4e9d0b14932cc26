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
	return transform(r, filterStep[T]{userFunction(keep)}).partitionedBy(r.partitioner)
}

// TryMap is Map for a function whose error fails the job.
func (r *RDD[T]) TryMap[U any](f func(T) (U, error)) *RDD[U] {
	return transform(r, tryMapStep[T, U]{userFunction(f)})
}

// TryFlatMap is FlatMap for a function whose error fails the job.
func (r *RDD[T]) TryFlatMap[U any](f func(T) ([]U, error)) *RDD[U] {
	return transform(r, tryFlatMapStep[T, U]{userFunction(f)})
}

// TryFilter is Filter for a function whose error fails the job.
func (r *RDD[T]) TryFilter(keep func(T) (bool, error)) *RDD[T] {
	return transform(r, tryFilterStep[T]{userFunction(keep)}).partitionedBy(r.partitioner)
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
	var buffer []U
	return readerOver(t.parent, task, func(input Reader[T], partition int, emit func([]U) error) error {
		// A filter may emit nothing for long, so the sink alone cannot notice cancellation.
		return input.Compute(partition, unlessCancelled(task, func(chunk []T) error { return t.step.apply(chunk, &buffer, emit) }))
	})
}

// readerOver returns a reader that computes its partitions from a parent's reader, and closes that.
func readerOver[T, U any](parent *RDD[T], task *Task, compute func(input Reader[T], partition int, emit func([]U) error) error) (Reader[U], error) {
	input, err := parent.Open(task)
	if err != nil {
		return nil, err
	}
	return &derivedReader[T, U]{input, compute}, nil
}

type derivedReader[T, U any] struct {
	input   Reader[T]
	compute func(input Reader[T], partition int, emit func([]U) error) error
}

func (r *derivedReader[T, U]) Compute(partition int, emit func([]U) error) error {
	return r.compute(r.input, partition, emit)
}

func (r *derivedReader[T, U]) Close() error { return r.input.Close() }

func emitUnlessEmpty[T any](chunk []T, emit func([]T) error) error {
	if len(chunk) == 0 {
		return nil
	}
	return emit(chunk)
}

// convert passes on what f makes of each element of a chunk.
func convert[T, U any](chunk []T, buffer *[]U, emit func([]U) error, f func(*T) U) error {
	out := memory.Resize(*buffer, len(chunk))
	for i := range chunk {
		out[i] = f(&chunk[i])
	}
	*buffer = out
	return emit(out)
}

// converting returns an emit that converts.
func converting[T, U any](emit func([]U) error, f func(*T) U) func([]T) error {
	var buffer []U
	return func(chunk []T) error { return convert(chunk, &buffer, emit, f) }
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

type tryMapStep[T, U any] struct{ f function[func(T) (U, error)] }

func (s tryMapStep[T, U]) apply(chunk []T, buffer *[]U, emit func([]U) error) (err error) {
	out := memory.Resize(*buffer, len(chunk))
	for i, x := range chunk {
		if out[i], err = s.f.call(x); err != nil {
			return err
		}
	}
	*buffer = out
	return emit(out)
}

// appendInChunks appends to out, and emits it whenever it is full.
func appendInChunks[T any](out, more []T, emit func([]T) error) ([]T, error) {
	for len(out)+len(more) >= chunkSize {
		n := chunkSize - len(out)
		out, more = append(out, more[:n]...), more[n:]
		if err := emit(out); err != nil {
			return nil, err
		}
		out = out[:0]
	}
	return append(out, more...), nil
}

type flatMapStep[T, U any] struct{ f function[func(T) []U] }

func (s flatMapStep[T, U]) apply(chunk []T, buffer *[]U, emit func([]U) error) (err error) {
	out := (*buffer)[:0]
	for _, x := range chunk {
		if out, err = appendInChunks(out, s.f.call(x), emit); err != nil {
			return err
		}
	}
	*buffer = out
	return emitUnlessEmpty(out, emit)
}

type tryFlatMapStep[T, U any] struct {
	f function[func(T) ([]U, error)]
}

func (s tryFlatMapStep[T, U]) apply(chunk []T, buffer *[]U, emit func([]U) error) error {
	out := (*buffer)[:0]
	for _, x := range chunk {
		results, err := s.f.call(x)
		if err == nil {
			out, err = appendInChunks(out, results, emit)
		}
		if err != nil {
			return err
		}
	}
	*buffer = out
	return emitUnlessEmpty(out, emit)
}

type tryFilterStep[T any] struct {
	keep function[func(T) (bool, error)]
}

func (s tryFilterStep[T]) apply(chunk []T, buffer *[]T, emit func([]T) error) error {
	out := (*buffer)[:0]
	for _, x := range chunk {
		if keep, err := s.keep.call(x); err != nil {
			return err
		} else if keep {
			out = append(out, x)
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

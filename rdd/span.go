package rdd

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/codec"
)

// span is a chunk of any element type: a []T. An RDD of spans emits them one at a time.
//
// Go compiles every method of RDD[T], and all the generic code behind it, for
// each T that a package mentions. So whatever need not know T works on spans,
// and is compiled once: without that, each T adds seconds to a user's build.
type span = reflect.Value

func typed[T any](chunk span) []T { return unsafe.Slice((*T)(chunk.UnsafePointer()), chunk.Len()) }

// addresses yields where each element lies.
func addresses(chunk span) iter.Seq[unsafe.Pointer] {
	return func(yield func(unsafe.Pointer) bool) {
		first, size := chunk.UnsafePointer(), chunk.Type().Elem().Size()
		for i := range uintptr(chunk.Len()) {
			if !yield(unsafe.Add(first, i*size)) {
				return
			}
		}
	}
}

func erasing[T any](emit func(span) error) func([]T) error {
	return func(chunk []T) error { return emit(reflect.ValueOf(chunk)) }
}

func oneByOne(emit func([]span) error) func(span) error {
	one := make([]span, 1)
	return func(chunk span) error {
		one[0] = chunk
		return emit(one)
	}
}

// erase returns the chunks of r as spans.
func erase[T any](r *RDD[T]) *RDD[span] { return newErased(r, erasedSource[T]{r}) }

// opener is an RDD[T] or a Source[T].
type opener[T any] interface {
	Open(task *Task) (Reader[T], error)
}

type erasedSource[T any] struct{ opener[T] }

func (s erasedSource[T]) open(task *Task) (Reader[span], error) {
	reader, err := s.Open(task)
	return erasedReader[T]{reader}, err
}

type erasedReader[T any] struct{ Reader[T] }

func (r erasedReader[T]) Compute(partition int, emit func([]span) error) error {
	return r.Reader.Compute(partition, erasing[T](oneByOne(emit)))
}

type spanOpener interface {
	open(task *Task) (Reader[span], error)
}

type erased struct {
	sameAs
	chunks spanOpener
}

func newErased(parent node, chunks spanOpener) *RDD[span] {
	return New(parent.Context(), erased{sameAs{parent}, chunks})
}

func (e erased) Open(task *Task) (Reader[span], error) { return e.chunks.open(task) }

// sameAs has the partitions of a parent.
type sameAs struct{ parent node }

func (s sameAs) NumPartitions() int         { return s.parent.NumPartitions() }
func (s sameAs) Dependencies() []Dependency { return []Dependency{{parent: s.parent, oneToOne: true}} }

// restore is the inverse of erase.
func restore[T any](r *RDD[span]) *RDD[T] { return New(r.context, restored[T]{sameAs{r}}) }

type restored[T any] struct{ sameAs }

func (r restored[T]) Open(task *Task) (Reader[T], error) {
	reader, err := r.parent.(*RDD[span]).Open(task)
	return typedReader[T]{reader}, err
}

type typedReader[T any] struct{ Reader[span] }

func (r typedReader[T]) Compute(partition int, emit func([]T) error) error {
	return r.Reader.Compute(partition, func(one []span) error { return emit(typed[T](one[0])) })
}

// spans is one partition of an RDD of spans, in the task that computes it.
type spans struct {
	Index  int
	Task   *Task
	reader Reader[span]
}

func (p *spans) each(use func(span) error) error {
	return p.reader.Compute(p.Index, unlessCancelled(p.Task, func(one []span) error { return use(one[0]) }))
}

// copies passes on chunks that use may keep or change. A source may reuse what its
// elements point to, and one short string would keep the whole block around it in memory.
func (p *spans) copies(use func(span) error) error {
	copier := codec.NewCopier[any]()
	return p.each(func(chunk span) error {
		chunk, err := copySpan(copier, chunk)
		if err != nil {
			return err
		}
		return use(chunk)
	})
}

func copySpan(copier *codec.Copier[any], chunk span) (span, error) {
	slice := chunk.Interface()
	err := copier.Copy(&slice, &slice)
	return reflect.ValueOf(slice), err
}

// newSpan returns an empty span that can grow.
func newSpan(element reflect.Type) span { return reflect.New(reflect.SliceOf(element)).Elem() }

// resize gives a span from newSpan a length, and keeps the elements that it has.
func resize(chunk span, length int) {
	chunk.Grow(max(0, length-chunk.Len()))
	chunk.SetLen(length)
}

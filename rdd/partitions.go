package rdd

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
)

// MapPartitions returns what f yields for each partition, empty ones too. Once yield has returned
// false, nothing more is wanted. Elements are passed on in chunks, so f must not change one that it has yielded.
func (r *RDD[T]) MapPartitions[U any](f func(p *Partition[T], yield func(U) bool) error) *RDD[U] {
	return restore[U](overSpans(erase(r), userPass[T, U]{userFunction(f)}))
}

// pass is a transformation that takes a whole partition. It is plain data.
type pass interface {
	run(p *spans, emit func(span) error) error
}

func overSpans(parent *RDD[span], p pass) *RDD[span] { return New(parent.context, &passed{parent, p}) }

type passed struct {
	parent *RDD[span]
	pass   pass
}

func (s *passed) NumPartitions() int         { return s.parent.NumPartitions() }
func (s *passed) Dependencies() []Dependency { return []Dependency{s.parent.Narrow()} }

func (s *passed) needs() *survey {
	if pass, ok := s.pass.(surveyed); ok {
		return pass.needs()
	}
	return nil
}

func (s *passed) Open(task *Task) (Reader[span], error) {
	return readerOver(s.parent, task, func(input Reader[span], partition int, emit func([]span) error) error {
		return s.pass.run(&spans{Index: partition, Task: task, reader: input}, oneByOne(unlessCancelled(task, emit)))
	})
}

// gatherer makes chunks of single elements, until emit fails.
type gatherer[T any] struct {
	chunk []T
	emit  func([]T) error
	err   error
}

func (g *gatherer[T]) add(x T) bool {
	if g.chunk = append(g.chunk, x); len(g.chunk) == chunkSize {
		return g.flush() == nil
	}
	return g.err == nil
}

func (g *gatherer[T]) flush() error {
	if g.err == nil {
		g.err = emitUnlessEmpty(g.chunk, g.emit)
	}
	g.chunk = g.chunk[:0]
	return g.err
}

type userPass[T, U any] struct {
	f function[func(*Partition[T], func(U) bool) error]
}

func (u userPass[T, U]) run(p *spans, emit func(span) error) error {
	out := &gatherer[U]{emit: erasing[U](emit)}
	input := p.reader
	// What was made of a chunk goes on before its source may reuse it.
	p.reader = ComputeFunc[span](func(partition int, use func([]span) error) error {
		return input.Compute(partition, func(one []span) error {
			err := use(one)
			return cmp.Or(out.flush(), err)
		})
	})
	err := asPartition(p, func(p *Partition[T]) error { return u.f.call(p, out.add) })
	if err = cmp.Or(out.err, err); err != nil {
		return err
	}
	return out.flush()
}

// Glom returns each partition as one element, which must fit in memory.
func Glom[T any](r *RDD[T]) *RDD[[]T] { return restore[[]T](overSpans(erase(r), glom[T]{})) }

type glom[T any] struct{}

func (glom[T]) run(p *spans, emit func(span) error) error {
	var all []T
	err := p.copies(func(chunk span) error {
		all = append(all, typed[T](chunk)...)
		return nil
	})
	if err != nil {
		return err
	}
	return emit(reflect.ValueOf([][]T{all}))
}

// ZipWithIndex pairs each element with its place, from 0. The first action also runs a job to count r's partitions.
func ZipWithIndex[T any](r *RDD[T]) *RDD[Pair[T, int64]] {
	pass := &indexing[T]{}
	pass.count = newSurvey(func(ctx context.Context) error {
		counts, err := runEach(ctx, erase(r), between(0, max(r.NumPartitions()-1, 0)), count{})
		pass.starts = []int64{0}
		for i, n := range counts {
			pass.starts = append(pass.starts, pass.starts[i]+n.(int64))
		}
		return err
	})
	return restore[Pair[T, int64]](overSpans(erase(r), pass))
}

type indexing[T any] struct {
	starts []int64
	count  *survey `codec:"-"`
}

func (z *indexing[T]) needs() *survey { return z.count }

func (z *indexing[T]) run(p *spans, emit func(span) error) error {
	next := z.starts[p.Index]
	number := converting(erasing[Pair[T, int64]](emit), func(x *T) Pair[T, int64] {
		next++
		return Pair[T, int64]{*x, next - 1}
	})
	err := p.each(func(chunk span) error { return number(typed[T](chunk)) })
	if following := p.Index + 1; err == nil && following < len(z.starts) && next != z.starts[following] {
		return fmt.Errorf("ZipWithIndex found another number of elements in partition %d than it had counted; persist or checkpoint its input", p.Index)
	}
	return err
}

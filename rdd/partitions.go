package rdd

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// MapPartitions returns what f yields for each partition, empty ones too. Once yield has returned
// false, nothing more is wanted. Elements are passed on in chunks, so f must not change one that it has yielded.
func (r *RDD[T]) MapPartitions[U any](f func(p *Partition[T], yield func(U) bool) error) *RDD[U] {
	return byPartition(r, userPass[T, U]{userFunction(f)})
}

// pass is a transformation that takes a whole partition. It is plain data.
type pass[T, U any] interface {
	run(p *Partition[T], emit func([]U) error) error
}

func byPartition[T, U any](parent *RDD[T], p pass[T, U]) *RDD[U] {
	return New(parent.context, &passed[T, U]{parent, p})
}

type passed[T, U any] struct {
	parent *RDD[T]
	pass   pass[T, U]
}

func (s *passed[T, U]) NumPartitions() int         { return s.parent.NumPartitions() }
func (s *passed[T, U]) Dependencies() []Dependency { return []Dependency{s.parent.Narrow()} }

func (s *passed[T, U]) needs() *survey {
	if pass, ok := s.pass.(surveyed); ok {
		return pass.needs()
	}
	return nil
}

func (s *passed[T, U]) Open(task *Task) (Reader[U], error) {
	return readerOver(s.parent, task, func(input Reader[T], partition int, emit func([]U) error) error {
		return s.pass.run(&Partition[T]{Index: partition, Task: task, reader: input}, unlessCancelled(task, emit))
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

func (u userPass[T, U]) run(p *Partition[T], emit func([]U) error) error {
	out, input := &gatherer[U]{emit: emit}, p.reader
	// What was made of a chunk goes on before its source may reuse it.
	p.reader = ComputeFunc[T](func(partition int, use func([]T) error) error {
		return input.Compute(partition, func(chunk []T) error {
			err := use(chunk)
			return cmp.Or(out.flush(), err)
		})
	})
	err := u.f.call(p, out.add)
	if err = cmp.Or(out.err, p.err, err); err != nil {
		return err
	}
	return out.flush()
}

// Glom returns each partition as one element, which must fit in memory.
func Glom[T any](r *RDD[T]) *RDD[[]T] { return byPartition(r, glom[T]{}) }

type glom[T any] struct{}

func (glom[T]) run(p *Partition[T], emit func([][]T) error) error {
	chunks, err := collect[T]{}.run(p)
	if err != nil {
		return err
	}
	return emit([][]T{slices.Concat(chunks...)})
}

// ZipWithIndex pairs each element with its place, from 0. The first action also runs a job to count r's partitions.
func ZipWithIndex[T any](r *RDD[T]) *RDD[Pair[T, int64]] {
	pass := &indexing[T]{}
	pass.count = newSurvey(func(ctx context.Context) error {
		counts, err := runEach(ctx, r, between(0, max(r.NumPartitions()-1, 0)), count[T]{})
		pass.starts = []int64{0}
		for i, n := range counts {
			pass.starts = append(pass.starts, pass.starts[i]+n)
		}
		return err
	})
	return byPartition(r, pass)
}

type indexing[T any] struct {
	starts []int64
	count  *survey `codec:"-"`
}

func (z *indexing[T]) needs() *survey { return z.count }

func (z *indexing[T]) run(p *Partition[T], emit func([]Pair[T, int64]) error) error {
	next := z.starts[p.Index]
	err := p.chunks(converting(emit, func(x *T) Pair[T, int64] {
		next++
		return Pair[T, int64]{*x, next - 1}
	}))
	if following := p.Index + 1; err == nil && following < len(z.starts) && next != z.starts[following] {
		return fmt.Errorf("ZipWithIndex found another number of elements in partition %d than it had counted; persist or checkpoint its input", p.Index)
	}
	return err
}

// Sample keeps each element with a probability. A seed gives the same sample of the same partitions.
func (r *RDD[T]) Sample(fraction float64, seed uint64) *RDD[T] {
	if !(fraction >= 0 && fraction <= 1) {
		return failed[T](r.context, fmt.Errorf("Sample takes a fraction from 0 to 1, not %v", fraction))
	}
	return byPartition(r, sampling[T]{rate: -math.Log1p(-fraction), seed: seed}).partitionedBy(r.partitioner)
}

// SampleWithReplacement is Sample that gives each element a number of times, with a Poisson distribution of some mean.
func (r *RDD[T]) SampleWithReplacement(mean float64, seed uint64) *RDD[T] {
	const most = 1 << 30
	if !(mean >= 0 && mean <= most) {
		return failed[T](r.context, fmt.Errorf("SampleWithReplacement takes a mean from 0 to %d, not %v", most, mean))
	}
	return byPartition(r, sampling[T]{rate: mean, seed: seed, repeats: true}).partitionedBy(r.partitioner)
}

// sampling lays the elements on a line, one a unit, and takes those that a Poisson process hits.
type sampling[T any] struct {
	rate    float64
	seed    uint64
	repeats bool
}

func (s sampling[T]) run(p *Partition[T], emit func([]T) error) error {
	var seed [32]byte // Unlike PCG's, the streams of neighbouring seeds have nothing in common.
	binary.LittleEndian.PutUint64(seed[:], s.seed)
	binary.LittleEndian.PutUint64(seed[8:], uint64(p.Index))
	random, out := rand.New(rand.NewChaCha8(seed)), &gatherer[T]{emit: emit}
	gap := func() float64 { return random.ExpFloat64() / math.Abs(s.rate) }
	hit := gap() // from the start of the next element
	return p.chunks(func(chunk []T) error {
		for _, x := range chunk {
			for hit < 1 {
				if !out.add(x) {
					return out.err
				}
				if !s.repeats {
					hit = 1
				}
				hit += gap()
			}
			hit--
		}
		return out.flush()
	})
}

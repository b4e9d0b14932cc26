package rdd

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"reflect"

	"github.com/gosql/gosql/internal/blocks"
	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
)

// All returns copies of the elements in order, without holding them all. It runs a job for the next few
// partitions when the loop reaches them, and spills what the memory budget refuses. An error comes last.
func (r *RDD[T]) All(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := stream(ctx, erase(r), reflect.TypeFor[T](), func(chunk span) error {
			for _, x := range typed[T](chunk) {
				if !yield(x, nil) {
					return errLoopEnded
				}
			}
			return context.Cause(ctx)
		})
		if err != nil && !errors.Is(err, errLoopEnded) {
			var zero T
			yield(zero, err)
		}
	}
}

func stream(ctx context.Context, r *RDD[span], element reflect.Type, emit func(span) error) error {
	use, wave := codec.NewPager(element).Decoding(emit), r.context.parallelism
	r = Pinned(r, &Pin{})
	_, err := needsOf(r)
	for start, all := 0, r.NumPartitions(); start < all && err == nil; start += wave {
		err = readWave(ctx, r, spooling{element}, between(start, min(start+wave, all)), use)
	}
	return err
}

func readWave(ctx context.Context, r *RDD[span], s spooling, partitions []int, use func(page []byte) error) error {
	results, err := r.Consume(ctx, partitions, s)
	if err != nil {
		return err
	}
	for _, result := range results {
		defer result.Release()
	}
	for _, partition := range partitions {
		for _, result := range results {
			if err := result.read(partition, use); err != nil {
				return err
			}
		}
	}
	return nil
}

// spool is the partitions of one task, as pages.
type spool struct {
	store      blocks.Store
	partitions []int
	arrived    map[int][][]byte // in place of those, if the task ran in another process
}

func (s *spool) Release() { s.store.Release() }

func (s *spool) read(partition int, use func(page []byte) error) error {
	for _, page := range s.arrived[partition] {
		if err := use(page); err != nil {
			return err
		}
	}
	_, err := s.store.Read(partition, use)
	return err
}

// sentSpool is a spool as it travels.
type sentSpool struct {
	pages map[int][][]byte
	err   error
}

func (s *spool) Proxy() codec.Proxy {
	sent := sentSpool{pages: map[int][][]byte{}}
	for _, partition := range s.partitions {
		sent.err = errors.Join(sent.err, s.read(partition, func(page []byte) error {
			sent.pages[partition] = append(sent.pages[partition], bytes.Clone(page))
			return nil
		}))
	}
	return sent
}

func (s sentSpool) Restore(context.Context) (any, error) { return &spool{arrived: s.pages}, s.err }

type spooling struct{ element reflect.Type }

func (s spooling) Start(task *Task) (Sink[span, *spool], error) {
	return &spoolSink{spool: &spool{}, block: &blocks.Writer{}, budget: task.Budget(), pager: codec.NewPager(s.element)}, nil
}

type spoolSink struct {
	spool  *spool
	block  *blocks.Writer
	budget *memory.Budget
	pager  *codec.Pager
}

func (s *spoolSink) Write(partition int, chunk []span) error {
	if begun := s.spool.partitions; len(begun) == 0 || begun[len(begun)-1] != partition {
		s.block.Commit()
		s.block = s.spool.store.Begin(partition, memoryAndDisk, s.budget)
		s.spool.partitions = append(s.spool.partitions, partition)
	}
	return s.pager.Encode(chunk[0], s.block.Append)
}

func (s *spoolSink) Finish() (*spool, error) {
	s.block.Commit()
	return s.spool, nil
}

func (s *spoolSink) Abort() {
	s.block.Abort()
	s.spool.Release()
}

package rdd

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/gosql/gosql/internal/blocks"
	"github.com/gosql/gosql/internal/codec"
)

// Zip pairs the elements of two RDDs in order. They must have equally many partitions, and elements in each.
func Zip[T, U any](left *RDD[T], right *RDD[U]) *RDD[Pair[T, U]] {
	return New(left.context, &zipped[T, U]{left, right})
}

type zipped[T, U any] struct {
	left  *RDD[T]
	right *RDD[U]
}

func (z *zipped[T, U]) NumPartitions() int { return z.left.NumPartitions() }

func (z *zipped[T, U]) Dependencies() []Dependency {
	return []Dependency{z.left.Narrow(), z.right.Narrow()}
}

func (z *zipped[T, U]) check() error {
	left, right := z.left.NumPartitions(), z.right.NumPartitions()
	if left == right {
		return nil
	}
	_, leftErr := needsOf(z.left) // A broken RDD has no partitions.
	_, rightErr := needsOf(z.right)
	return cmp.Or(leftErr, rightErr, fmt.Errorf("Zip needs equally many partitions, not %d and %d", left, right))
}

func (z *zipped[T, U]) Open(task *Task) (Reader[Pair[T, U]], error) {
	return readerOver(z.left, task, func(left Reader[T], partition int, emit func([]Pair[T, U]) error) error {
		var rightErr error
		next, stop := iter.Pull(func(yield func([]U) bool) {
			rightErr = compute(z.right, task, partition, func(chunk []U) error {
				if len(chunk) > 0 && !yield(chunk) {
					return errLoopEnded
				}
				return nil
			})
		})
		defer stop()
		var rights []U
		hasRight := func() bool {
			if len(rights) == 0 {
				rights, _ = next()
			}
			return len(rights) > 0
		}
		unequal := func() error {
			return cmp.Or(rightErr, fmt.Errorf("Zip needs equally many elements in each partition, and partition %d differs", partition))
		}
		emitLefts := converting(emit, func(x *T) Pair[T, U] {
			pair := Pair[T, U]{*x, rights[0]}
			rights = rights[1:]
			return pair
		})
		err := left.Compute(partition, func(lefts []T) error {
			for len(lefts) > 0 {
				if !hasRight() {
					return unequal()
				}
				n := min(len(lefts), len(rights))
				if err := emitLefts(lefts[:n]); err != nil {
					return err
				}
				lefts = lefts[n:]
			}
			return nil
		})
		if err == nil && hasRight() {
			return unequal()
		}
		return cmp.Or(err, rightErr)
	})
}

// Cartesian pairs each element of left with each of right, in a partition for each two of theirs.
func Cartesian[T, U any](left *RDD[T], right *RDD[U]) *RDD[Pair[T, U]] {
	return New(left.context, &product[T, U]{left, right})
}

type product[T, U any] struct {
	left  *RDD[T]
	right *RDD[U]
}

func (p *product[T, U]) NumPartitions() int {
	if p.check() != nil {
		return 0
	}
	return p.left.NumPartitions() * p.right.NumPartitions()
}

func (p *product[T, U]) Dependencies() []Dependency {
	return []Dependency{p.left.Reads(), p.right.Reads()}
}

func (p *product[T, U]) check() error {
	if n := p.left.NumPartitions() * p.right.NumPartitions(); n > maxPartitions {
		return fmt.Errorf("Cartesian would have %d partitions, and the most is %d; coalesce its inputs", n, maxPartitions)
	}
	return nil
}

func (p *product[T, U]) PreferredLocations(partition int) []string {
	n := p.right.NumPartitions()
	hosts := slices.Concat(p.left.PreferredLocations(partition/n), p.right.PreferredLocations(partition%n))
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func (p *product[T, U]) Open(task *Task) (Reader[Pair[T, U]], error) {
	n, pager := p.right.NumPartitions(), codec.NewPager(reflect.TypeFor[U]())
	return readerOver(p.left, task, func(left Reader[T], partition int, emit func([]Pair[T, U]) error) error {
		var store blocks.Store
		defer store.Release()
		rights := store.Begin(0, memoryAndDisk, task.Budget())
		defer rights.Abort()
		if err := compute(p.right, task, partition%n, erasing[U](func(chunk span) error { return pager.Encode(chunk, rights.Append) })); err != nil {
			return err
		}
		rights.Commit()
		out := &gatherer[Pair[T, U]]{emit: unlessCancelled(task, emit)}
		var x T
		pairUp := pager.Decoding(func(chunk span) error {
			for _, y := range typed[U](chunk) {
				out.add(Pair[T, U]{x, y})
			}
			return out.err
		})
		return left.Compute(partition/n, func(lefts []T) error {
			for _, x = range lefts {
				if _, err := store.Read(0, pairUp); err != nil {
					return err
				}
			}
			return out.flush()
		})
	})
}

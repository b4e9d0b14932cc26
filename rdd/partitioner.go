package rdd

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/settings"
)

// Partitioner says in which partition a key lies. Operations by key do not shuffle an
// RDD that has theirs: the very same one, or any hash partitioner of as many partitions.
type Partitioner[K any] struct {
	partitions int
	custom     function[func(K) int]
	ranges     *keyRanges
	err        error `codec:"-"`
}

// HashPartitioner spreads keys by a hash that is the same in every process.
func HashPartitioner[K comparable](numPartitions int) *Partitioner[K] {
	return newPartitioner[K]("HashPartitioner", []int{numPartitions}, 0)
}

// CustomPartitioner puts a key where f says, from 0 up to numPartitions.
func CustomPartitioner[K comparable](numPartitions int, f func(K) int) *Partitioner[K] {
	p := newPartitioner[K]("CustomPartitioner", []int{numPartitions}, 0)
	if p.custom = userFunction(f); f == nil {
		p.err = errors.New("CustomPartitioner has no function")
	}
	return p
}

// RangePartitioner cuts keys into ascending ranges that hold about equally many of
// some pairs. The first action that needs it runs a job to sample those.
func RangePartitioner[K comparable, V any](numPartitions int, pairs Pairs[K, V]) *Partitioner[K] {
	p := newPartitioner[K]("RangePartitioner", []int{numPartitions}, 0)
	p.ranges = sampleRanges(pairs.RDD, pairKey[K, V]{}, Ascending, p.partitions)
	return p
}

// newPartitioner returns a hash partitioner for the optional last argument of an operation.
func newPartitioner[K any](operation string, given []int, otherwise int) *Partitioner[K] {
	partitions, err := partitionCount(operation, given, otherwise)
	return &Partitioner[K]{partitions: partitions, err: cmp.Or(err, keyed.CheckKey(reflect.TypeFor[K]()))}
}

// NumPartitions returns the number of partitions.
func (p *Partitioner[K]) NumPartitions() int { return p.partitions }

func (p *Partitioner[K]) hashes() bool { return p.custom.call == nil && p.ranges == nil }

// fits reports whether an RDD's partitioner puts keys where p does.
func (p *Partitioner[K]) fits(partitioner any) bool {
	other, ok := partitioner.(*Partitioner[K])
	return ok && (other == p || other.hashes() && p.hashes() && other.partitions == p.partitions)
}

// layout returns a value for one task.
func (p *Partitioner[K]) layout(bucketsEach int) keyed.Layout[K] {
	layout := keyed.Layout[K]{Partitions: p.partitions, BucketsEach: bucketsEach, Place: p.custom.call}
	if ranges := p.ranges; ranges != nil {
		order := keyed.NewOrder[K](ranges.order == Descending)
		layout.Place = func(key K) int { return ranges.Find(order.SortKey(key)) / ranges.each }
	}
	return layout
}

// defaultPartitions is spark.default.parallelism if that is set, or else the most that an input has.
func defaultPartitions(inputs ...node) (n int) {
	c := inputs[0].Context()
	if _, set := c.conf[settings.ParallelismKey]; set {
		return c.parallelism
	}
	for _, input := range inputs {
		n = max(n, input.NumPartitions())
	}
	return n
}

// partitionerFor chooses as Spark does: by hash if a number is given, or else the
// inputs' partitioner of most partitions, unless that has under a tenth of the default.
func partitionerFor[K any](operation string, given []int, inputs ...node) *Partitioner[K] {
	hash := newPartitioner[K](operation, given, defaultPartitions(inputs...))
	var best *Partitioner[K]
	for _, input := range inputs {
		_, traits := input.parts()
		if p, ok := traits.partitioner.(*Partitioner[K]); ok && (best == nil || p.partitions > best.partitions) {
			best = p
		}
	}
	if len(given) == 0 && best != nil && 10*best.partitions > hash.partitions {
		return best
	}
	return hash
}

// Partitioner returns the partitioner by which the pairs lie, or nil.
func (p Pairs[K, V]) Partitioner() *Partitioner[K] {
	partitioner, _ := p.partitioner.(*Partitioner[K])
	return partitioner
}

// PartitionBy returns the pairs in the partitions that a partitioner gives them.
func (p Pairs[K, V]) PartitionBy(partitioner *Partitioner[K]) Pairs[K, V] {
	if partitioner == nil {
		return AsPairs(failed[Pair[K, V]](p.context, errors.New("PartitionBy has no partitioner")))
	}
	if partitioner.err == nil && partitioner.fits(p.partitioner) {
		return p
	}
	by := exchange[K]{partitioner, 1}
	return AsPairs(by.merge(p.context, pairScan[K, V]{}, by.side(p.RDD, pairWriter[K, V]{})).partitionedBy(partitioner))
}

type pairScan[K, V any] struct{}

func (pairScan[K, V]) merge(p keyed.Partition, emit func([]Pair[K, V]) error) error {
	return keyed.Scan(p, emitEntries(emit))
}

package rdd

import (
	"context"
	"math/rand/v2"
	"strings"
	"unsafe"

	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// Order is the direction of a sort.
type Order bool

// The directions.
const (
	Ascending  Order = false
	Descending Order = true
)

// SortBy returns the elements in the order of their keys, and those of one key as they were. Structs and
// arrays compare part by part, and strings by their bytes. The first action also runs a job to sample r.
func (r *RDD[T]) SortBy[K comparable](key func(T) K, order Order, numPartitions ...int) *RDD[T] {
	sorted, _ := sortBy(r, "SortBy", userKey[T, K]{userFunction(key)}, order, numPartitions)
	return sorted
}

// SortByKey is SortBy for the pairs' own keys. The result has a range partitioner.
func (p Pairs[K, V]) SortByKey(order Order, numPartitions ...int) Pairs[K, V] {
	sorted, partitioner := sortBy(p.RDD, "SortByKey", pairKey[K, V]{}, order, numPartitions)
	return AsPairs(sorted.partitionedBy(partitioner))
}

// keyer finds the key of an element. It is plain data.
type keyer[T, K any] interface{ keyOf(T) K }

type userKey[T, K any] struct{ f function[func(T) K] }

func (k userKey[T, K]) keyOf(x T) K { return k.f.call(x) }

type pairKey[K, V any] struct{}

func (pairKey[K, V]) keyOf(p Pair[K, V]) K { return p.Key }

func sortBy[T, K any](r *RDD[T], operation string, key keyer[T, K], order Order, numPartitions []int) (*RDD[T], *Partitioner[K]) {
	partitioner := newPartitioner[K](operation, numPartitions, r.NumPartitions())
	ranges := sampleRanges(r, key, order, partitioner.partitions)
	partitioner.ranges = ranges
	buckets := partitioner.partitions * ranges.each
	shuffled := newShuffledSide(r, buckets, rangeStart[T, K]{buckets, ranges, key})
	shuffled.after(ranges)
	return exchange[K]{partitioner, ranges.each}.merge(r.context, sorting[T]{}, shuffled), partitioner
}

type rangeStart[T, K any] struct {
	buckets int
	ranges  *keyRanges
	key     keyer[T, K]
}

func (s rangeStart[T, K]) start(budget *memory.Budget) recordSink[T] {
	return keyed.NewRangeWriter(s.buckets, &s.ranges.Ranges, keyed.NewOrder[K](s.ranges.order == Descending), s.key.keyOf, budget)
}

type sorting[T any] struct{}

func (sorting[T]) merge(p keyed.Partition, emit func([]T) error) error { return keyed.Sort(p, emit) }

// keyRanges has a run of ranges for each partition, once its sample has run.
type keyRanges struct {
	keyed.Ranges
	order  Order
	each   int
	sample *survey `codec:"-"`
}

func sampleRanges[T, K any](r *RDD[T], key keyer[T, K], order Order, partitions int) *keyRanges {
	const keysPerRange, mostKeys = 60, 3_000_000
	ranges := &keyRanges{order: order, each: keyed.BucketsEach(partitions)}
	count := partitions * ranges.each
	ranges.sample = newSurvey(func(ctx context.Context) error {
		size := 1 + min(keysPerRange*count, mostKeys)/max(r.NumPartitions(), 1)
		samples, err := resultsOf[keyed.Sample](runEach(ctx, erase(r), nil, sampleKeys[T, K]{key, order, size}))
		ranges.Ranges = keyed.NewRanges(samples, count)
		return err
	})
	return ranges
}

// sampleKeys fills a reservoir.
type sampleKeys[T, K any] struct {
	key   keyer[T, K]
	order Order
	size  int
}

func (s sampleKeys[T, K]) run(p *spans) (any, error) {
	order := keyed.NewOrder[K](s.order == Descending)
	return fillReservoir(p, s.size, func(element unsafe.Pointer) string { return order.SortKey(s.key.keyOf(*(*T)(element))) })
}

func fillReservoir(p *spans, size int, sortKey func(element unsafe.Pointer) string) (sample keyed.Sample, err error) {
	const longest = 512 // The start of a key ends a range as well as the whole.
	random := rand.New(rand.NewPCG(uint64(p.Index), 0))
	err = p.each(func(chunk span) error {
		for element := range addresses(chunk) {
			place := sample.Count
			if sample.Count++; len(sample.Keys) < size {
				sample.Keys = append(sample.Keys, "")
			} else if place = random.Int64N(sample.Count); place >= int64(size) {
				continue
			}
			key := sortKey(element)
			sample.Keys[place] = strings.Clone(key[:min(len(key), longest)])
		}
		return nil
	})
	return sample, err
}

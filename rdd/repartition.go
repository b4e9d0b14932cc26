package rdd

import (
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// Coalesce joins neighbouring partitions into at most numPartitions, without a shuffle.
func (r *RDD[T]) Coalesce(numPartitions int) *RDD[T] {
	return restore[T](coalesce(erase(r), numPartitions))
}

func coalesce(r *RDD[span], numPartitions int) *RDD[span] {
	if _, err := partitionCount("Coalesce", []int{numPartitions}, 0); err != nil {
		return failed[span](r.context, err)
	}
	return New(r.context, &coalesced{r, numPartitions})
}

type coalesced struct {
	parent *RDD[span]
	most   int
}

func (s *coalesced) NumPartitions() int         { return min(s.most, s.parent.NumPartitions()) }
func (s *coalesced) Dependencies() []Dependency { return []Dependency{s.parent.Reads()} }

func (s *coalesced) start(partition int) int {
	return partition * s.parent.NumPartitions() / s.NumPartitions()
}

func (s *coalesced) PreferredLocations(partition int) []string {
	return s.parent.PreferredLocations(s.start(partition))
}

func (s *coalesced) Open(task *Task) (Reader[span], error) {
	return readerOver(s.parent, task, func(input Reader[span], partition int, emit func([]span) error) error {
		for i, end := s.start(partition), s.start(partition+1); i < end; i++ {
			if err := input.Compute(i, emit); err != nil {
				return err
			}
		}
		return nil
	})
}

// Repartition deals the elements out evenly to numPartitions, through a shuffle.
func (r *RDD[T]) Repartition(numPartitions int) *RDD[T] {
	return restore[T](repartition(erase(r), reflect.TypeFor[T](), numPartitions))
}

func repartition(r *RDD[span], element reflect.Type, numPartitions int) *RDD[span] {
	by := exchange[string]{newPartitioner[string]("Repartition", []int{numPartitions}, 0), 1}
	shuffled := newShuffledSide(r, by.partitioner.partitions, dealing{element, numPartitions})
	return by.merge(r.context, dealing{element: element}, shuffled)
}

// dealing shuffles each element as its encoding.
type dealing struct {
	element    reflect.Type
	partitions int
}

func (d dealing) start(budget *memory.Budget) recordSink[span] {
	elements, dealer := codec.Of(d.element), keyed.NewDealer(d.partitions, budget)
	var encoder codec.Encoder
	return &encodingSink{bucketWriter: dealer, write: dealer.Write, encode: func(b []byte, element unsafe.Pointer) ([]byte, error) {
		encoder.Bytes = b
		err := elements.AppendAt(&encoder, element)
		return encoder.Bytes, err
	}}
}

func (d dealing) merge(p keyed.Partition, emit func([]span) error) error {
	elements := codec.Of(d.element)
	var decoder codec.Decoder
	return keyed.Scan(p, decodingEach(d.element, emit, func(e *encoded, element unsafe.Pointer) error {
		decoder.Rest = unsafe.Slice(unsafe.StringData(e.Key), len(e.Key))
		return elements.ReadAt(&decoder, element)
	}))
}

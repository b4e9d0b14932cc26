package keyed

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/gosql/gosql/internal/blocks"
	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
)

// RangeWriter is the map side of a sort. Each range is a bucket.
type RangeWriter[K, V any] struct {
	filling
	ranges *Ranges
	order  *Order[K]
	keyOf  func(V) K
	values valueCodec[V]
}

// NewRangeWriter returns a writer to a number of buckets, which is that of the ranges.
func NewRangeWriter[K, V any](buckets int, ranges *Ranges, order *Order[K], keyOf func(V) K, budget *memory.Budget) *RangeWriter[K, V] {
	return &RangeWriter[K, V]{buckets: newBuckets(buckets, budget), ranges: ranges, order: order, keyOf: keyOf, values: newValueCodec[V]()}
}

// Write takes values of a source partition.
func (w *RangeWriter[K, V]) Write(source int, values []V) error {
	for i := range values {
		key := w.order.SortKey(w.keyOf(values[i]))
		value, err := w.values.encode(&values[i])
		if err == nil {
			err = w.buckets.add(w.ranges.Find(key), uint32(source), key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Sort emits what RangeWriters wrote by key, and equal keys in the order of their source.
func Sort[V any](p Partition, emit func([]V) error) error {
	values, out := newValueCodec[V](), output[V]{emit: emit}
	s := &sorter{space: newWorkspace(p.Budget)}
	defer s.space.Release()
	decode := func(r record) error {
		if err := values.decode(r.value, out.next()); err != nil {
			return err
		}
		return out.done(len(r.value))
	}
	for bucket := range p.Buckets {
		if err := s.sort(p.Sides[0], bucket, decode); err != nil {
			return err
		}
	}
	return out.flush()
}

// sorter sorts a bucket in memory, or else merges sorted runs from disk.
type sorter struct {
	space   workspace
	records []record
	places  []place
	bytes   int64 // of the pages that the records lie in
}

// place stands for a record while it is sorted.
type place struct {
	prefix uint64 // of the key, after what all keys share
	record int
}

func compareRecords(a, b *record) int {
	return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.tag, b.tag))
}

func (s *sorter) sort(side Side, bucket int, use func(record) error) error {
	var runs blocks.Store
	defer runs.Release()
	count := 0
	add := func(r record) error {
		s.records = append(s.records, r)
		return nil
	}
	err := side.each(bucket, func(page Page) error {
		if err := page.lasting().each(add); err != nil {
			return err
		}
		s.bytes += int64(len(page.Records))
		if s.space.fits(s.bytes + int64(len(s.records))*int64(unsafe.Sizeof(record{})+unsafe.Sizeof(place{}))) {
			return nil
		}
		count++
		return s.writeRun(&runs, count-1)
	})
	if err != nil {
		return err
	}
	if count == 0 {
		return s.drain(use)
	}
	if err := s.writeRun(&runs, count); err != nil {
		return err
	}
	return mergeRuns(&runs, count+1, use)
}

// drain passes on the records in order, and forgets them.
func (s *sorter) drain(use func(record) error) error {
	records := s.records
	if s.records, s.bytes = records[:0], 0; len(records) == 0 {
		return nil
	}
	defer clear(records)
	shared := records[0].key
	for i := range records {
		if key := records[i].key; !strings.HasPrefix(key, shared) {
			n := 0
			for n < len(key) && key[n] == shared[n] {
				n++
			}
			shared = shared[:n]
		}
	}
	s.places = memory.Resize(s.places, len(records))
	for i := range records {
		s.places[i] = place{prefixOf(records[i].key[len(shared):]), i}
	}
	slices.SortFunc(s.places, func(a, b place) int {
		if a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return cmp.Or(compareRecords(&records[a.record], &records[b.record]), a.record-b.record)
	})
	for _, at := range s.places {
		if err := use(records[at.record]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) writeRun(runs *blocks.Store, id int) error {
	// A merge holds a page of every run.
	pageSize := int(min(s.bytes/64, maxPage))
	run := runs.Begin(id, blocks.Places{Disk: true}, s.space.budget)
	defer run.Abort()
	var page []byte
	err := s.drain(func(r record) error {
		if len(page) > pageSize {
			if err := run.Append(page); err != nil {
				return err
			}
			page = page[:0]
		}
		page = appendRecord(page, r.tag, r.key, r.value)
		return nil
	})
	if err == nil {
		err = run.Append(page)
	}
	if err == nil {
		run.Commit()
	}
	return err
}

// cursor is the next record of a run.
type cursor struct {
	record
	run      int
	rest     []byte
	nextPage func() ([]byte, error, bool)
}

func (c *cursor) advance() (more bool, err error) {
	for len(c.rest) == 0 {
		if c.rest, err, more = c.nextPage(); !more || err != nil {
			return false, err
		}
	}
	size := c.read(c.rest)
	if c.rest = c.rest[size:]; size == 0 {
		return false, codec.ErrDamaged
	}
	return true, nil
}

var errMergeEnded = errors.New("the merge has ended")

func pagesOf(runs *blocks.Store, run int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		_, err := runs.Read(run, func(page []byte) error {
			if !yield(page, nil) {
				return errMergeEnded
			}
			return nil
		})
		if err != nil && !errors.Is(err, errMergeEnded) {
			yield(nil, err)
		}
	}
}

func mergeRuns(runs *blocks.Store, count int, use func(record) error) error {
	var waiting []*cursor // sorted, the least last
	enqueue := func(c *cursor) error {
		more, err := c.advance()
		if more {
			at, _ := slices.BinarySearchFunc(waiting, c, func(a, b *cursor) int {
				return cmp.Or(compareRecords(&b.record, &a.record), b.run-a.run)
			})
			waiting = slices.Insert(waiting, at, c)
		}
		return err
	}
	for run := range count {
		next, stop := iter.Pull2(pagesOf(runs, run))
		defer stop()
		if err := enqueue(&cursor{run: run, nextPage: next}); err != nil {
			return err
		}
	}
	for len(waiting) > 0 {
		least := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if err := use(least.record); err != nil {
			return err
		}
		if err := enqueue(least); err != nil {
			return err
		}
	}
	return nil
}

package keyed

import (
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/memory"
)

// filling is the Buckets of a writer.
type filling struct{ buckets *Buckets }

// Finish returns all that was written.
func (f filling) Finish() (*Buckets, error) {
	f.buckets.seal()
	return f.buckets, nil
}

// Abort frees what the writer holds.
func (f filling) Abort() { f.buckets.Release() }

// Writer is a map side: it sorts entries into buckets by their keys.
type Writer[K, V any] struct {
	filling
	layout  Layout[K]
	keys    KeyCodec
	values  valueCodec[V]
	scratch []byte
	sample  *keySample // if not nil, it sees the keys
}

// NewWriter returns a writer of keys that have passed CheckKey.
func NewWriter[K, V any](layout Layout[K], budget *memory.Budget) *Writer[K, V] {
	return &Writer[K, V]{
		buckets: newBuckets(layout.Partitions*layout.BucketsEach, budget),
		layout:  layout, keys: NewKeyCodec(reflect.TypeFor[K]()), values: newValueCodec[V](),
	}
}

// Write takes entries, and keeps no reference to them.
func (w *Writer[K, V]) Write(entries []Entry[K, V]) (err error) {
	for i := range entries {
		entry := &entries[i]
		key, value := w.keys.Encode(unsafe.Pointer(&entry.Key), &w.scratch), memoryOf(&entry.Value)
		if !w.values.flat {
			if value, err = w.values.encode(&entry.Value); err != nil {
				return err
			}
		}
		hash := xxh3.HashString(key)
		w.sample.see(hash)
		bucket := w.layout.byHash(hash)
		if w.layout.Place != nil {
			if bucket, err = w.layout.byPlace(entry.Key, hash); err != nil {
				return err
			}
		}
		if err := w.buckets.add(bucket, uint32(hash), key, value); err != nil {
			return err
		}
	}
	return nil
}

// Dealer is a map side that deals strings out to partitions in turn. Scan reads them as keys.
type Dealer struct {
	filling
	source, next int
}

// NewDealer returns a dealer with one bucket a partition.
func NewDealer(partitions int, budget *memory.Budget) *Dealer {
	return &Dealer{buckets: newBuckets(partitions, budget), source: -1}
}

// Write takes keys of a source partition. Each source begins at a bucket of its own.
func (d *Dealer) Write(source int, entries []Entry[string, struct{}]) error {
	count := len(d.buckets.open)
	if source != d.source {
		const goldenRatio = 0x9e3779b9 // Its multiples are evenly spread.
		d.source, d.next = source, int(uint64(uint32(source)*goldenRatio)*uint64(count)>>32)
	}
	for _, entry := range entries {
		if err := d.buckets.add(d.next, 0, entry.Key, nil); err != nil {
			return err
		}
		if d.next++; d.next == count {
			d.next = 0
		}
	}
	return nil
}

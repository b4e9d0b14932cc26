package keyed

import (
	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/memory"
)

const (
	// A table is emptied at this size, which a cache holds, as a larger one costs more than writing records does.
	cachedEntries = 32 << 10
	// Once each key has been written this many times over, the table may grow to hold them all.
	// So the output grows with the number of keys, not of elements.
	maxRepeats = 4
	// If fewer than one element in this many found its key in a table, the next ones skip
	// the table: firstBypass of them, and twice as many each time in a row.
	minHitShare = 4
	firstBypass = 16 * cachedEntries
	maxBypass   = 256 * cachedEntries
)

// Writer is the map side: it combines entries while that pays, and sorts them into buckets.
type Writer[K, V any] struct {
	combiner[K, V]
	buckets *Buckets
	scratch []byte

	combined   int // elements that the table's entries stand for
	bypass     int // elements that are still to skip the table
	nextBypass int
}

// NewWriter returns a writer to a number of buckets.
func NewWriter[K comparable, V any](buckets int, combine func(V, V) V, budget *memory.Budget) (*Writer[K, V], error) {
	c, err := newCombiner[K](combine, budget)
	return &Writer[K, V]{combiner: c, buckets: newBuckets(buckets, budget), nextBypass: firstBypass}, err
}

// Write takes entries. It keeps no reference to them, and never gives combine their own values.
func (w *Writer[K, V]) Write(entries []Entry[K, V]) error {
	if w.bypass > 0 {
		w.bypass -= len(entries)
		return w.writeToBuckets(entries)
	}
	if err := w.writeToTable(entries); err != nil {
		return err
	}
	w.combined += len(entries)
	if len(w.table.keys) < w.entryLimit() && w.tableFits() {
		return nil
	}
	if hits := w.combined - len(w.table.keys); hits*minHitShare < w.combined {
		w.bypass, w.nextBypass = w.nextBypass, min(2*w.nextBypass, maxBypass)
	} else {
		w.nextBypass = firstBypass
	}
	w.combined = 0
	return w.flush(w.buckets, 0)
}

func (w *Writer[K, V]) entryLimit() int {
	if sample := &w.buckets.sample; sample.repeats(maxRepeats) {
		return max(cachedEntries, 2*sample.distinct())
	}
	return cachedEntries
}

func (w *Writer[K, V]) writeToBuckets(entries []Entry[K, V]) error {
	for i := range entries {
		key := w.keys.encode(&entries[i].Key, &w.scratch)
		value := memoryOf(&entries[i].Value)
		if !w.flat {
			var err error
			if value, err = w.encodeValue(&entries[i].Value); err != nil {
				return err
			}
		}
		if err := w.buckets.add(xxh3.HashString(key), key, value); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer[K, V]) writeToTable(entries []Entry[K, V]) error {
	for i := range entries {
		value := &entries[i].Value
		if !w.flat {
			encoded, err := w.encodeValue(value)
			if err == nil {
				_, err = w.decodeValue(encoded)
			}
			if err != nil {
				return err
			}
			value = &w.value
		}
		key := w.keys.encode(&entries[i].Key, &w.scratch)
		hash := uint32(xxh3.HashString(key))
		if held, free := w.table.find(key, hash); held != nil {
			*held = w.combine(*held, *value)
		} else {
			w.table.insert(free, w.table.copyKey(key), hash, *value)
		}
	}
	return nil
}

// Finish returns all that was written. After an error, call Abort.
func (w *Writer[K, V]) Finish() (*Buckets, error) {
	if err := w.flush(w.buckets, 0); err != nil {
		return nil, err
	}
	w.dropTable()
	w.buckets.seal()
	return w.buckets, nil
}

// Abort frees what the writer holds.
func (w *Writer[K, V]) Abort() {
	w.dropTable()
	w.buckets.Release()
}

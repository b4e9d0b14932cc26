package keyed

import (
	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/memory"
)

const (
	// A table that outgrows the cache is judged whenever it has doubled: if fewer than
	// one element in minHitShare found its key since the last time, it costs more than it saves.
	cachedEntries = 32 << 10
	minHitShare   = 4
	// After that, this many elements go straight to the buckets; twice as many each time in a row.
	firstBypass = 16 * cachedEntries
	maxBypass   = 256 * cachedEntries
)

// Writer is the map side: it combines entries while that pays, and sorts them into buckets.
type Writer[K, V any] struct {
	combiner[K, V]
	buckets *Buckets
	scratch []byte

	judgeAt       int // entries in the table
	written, hits int // since the last judgement
	bypass        int // elements that are still to skip the table
	nextBypass    int
}

// NewWriter returns a writer to a number of buckets.
func NewWriter[K comparable, V any](buckets int, combine func(V, V) V, budget *memory.Budget) (*Writer[K, V], error) {
	c, err := newCombiner[K](combine, budget)
	return &Writer[K, V]{combiner: c, buckets: newBuckets(buckets, budget), judgeAt: cachedEntries, nextBypass: firstBypass}, err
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
	if len(w.table.keys) >= w.judgeAt {
		pays := w.hits*minHitShare >= w.written
		w.written, w.hits = 0, 0
		if !pays {
			w.bypass, w.nextBypass = w.nextBypass, min(2*w.nextBypass, maxBypass)
			return w.emptyTable()
		}
		w.judgeAt, w.nextBypass = 2*w.judgeAt, firstBypass
	}
	if !w.tableFits() {
		return w.emptyTable()
	}
	return nil
}

func (w *Writer[K, V]) emptyTable() error {
	w.judgeAt, w.written, w.hits = cachedEntries, 0, 0
	return w.flush(w.buckets, 0)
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
	before := len(w.table.keys)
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
	w.written += len(entries)
	w.hits += len(entries) - (len(w.table.keys) - before)
	return nil
}

// Finish returns all that was written. After an error, call Abort.
func (w *Writer[K, V]) Finish() (*Buckets, error) {
	if err := w.emptyTable(); err != nil {
		return nil, err
	}
	w.buckets.seal()
	return w.buckets, nil
}

// Abort frees what the writer holds.
func (w *Writer[K, V]) Abort() {
	w.dropTable()
	w.buckets.Release()
}

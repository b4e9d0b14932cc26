package keyed

import (
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

const (
	// A bucket whose table does not fit is split this many ways, by a hash of another seed.
	splitWays = 16
	// maxSplits ends the splitting of values that are too large by themselves.
	maxSplits = 6
	chunkSize = 1024
)

// Reducer is the reduce side: it combines all the records of one bucket at a time.
type Reducer[K, V any] struct {
	combiner[K, V]
	chunk []Entry[K, V]
}

// NewReducer returns a reducer, which the caller closes.
func NewReducer[K comparable, V any](combine func(V, V) V, budget *memory.Budget) (*Reducer[K, V], error) {
	c, err := newCombiner[K](combine, budget)
	return &Reducer[K, V]{combiner: c}, err
}

// Reduce emits one entry for each key in the pages that read gives.
func (r *Reducer[K, V]) Reduce(read func(func([]Page) error) error, emit func([]Entry[K, V]) error) error {
	return r.reduce(read, emit, 1)
}

func (r *Reducer[K, V]) reduce(read func(func([]Page) error) error, emit func([]Entry[K, V]) error, seed uint64) error {
	var overflow *Buckets
	defer func() {
		if overflow != nil {
			overflow.Release()
		}
	}()
	r.table.reset()
	err := read(func(pages []Page) error {
		for _, page := range pages {
			if err := r.merge(page); err != nil {
				return err
			}
			if r.tableFits() {
				continue
			}
			if len(r.table.keys) == 1 || seed > maxSplits {
				r.reservation.Resize(r.table.bytes())
				continue
			}
			if overflow == nil {
				overflow = newBuckets(splitWays, r.budget)
			}
			if err := r.flush(overflow, seed); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if overflow == nil {
		return r.emitTable(emit)
	}
	if err := r.flush(overflow, seed); err != nil {
		return err
	}
	overflow.seal()
	for bucket := range splitWays {
		readPart := func(use func([]Page) error) error { return overflow.Read(bucket, use) }
		if err := r.reduce(readPart, emit, seed+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reducer[K, V]) merge(page Page) (err error) {
	value := memoryOf(&r.value)
	for records := page.Records; len(records) > 0; {
		hash, key, rest := nextRecord(records)
		switch {
		case rest == nil || r.flat && len(rest) < len(value):
			return errDamaged
		case r.flat:
			r.value, records = *(*V)(unsafe.Pointer(unsafe.SliceData(rest))), rest[len(value):]
		default:
			if records, err = r.decodeValue(rest); err != nil {
				return err
			}
		}
		if held, free := r.table.find(key, hash); held != nil {
			*held = r.combine(*held, r.value)
		} else if page.Lasting {
			r.table.insert(free, key, hash, r.value)
		} else {
			r.table.insert(free, r.table.copyKey(key), hash, r.value)
		}
	}
	return nil
}

func (r *Reducer[K, V]) emitTable(emit func([]Entry[K, V]) error) error {
	for start := 0; start < len(r.table.keys); start += chunkSize {
		keys, values := r.table.keys[start:], r.table.values[start:]
		r.chunk = memory.Resize(r.chunk, min(len(keys), chunkSize))
		for i := range r.chunk {
			r.keys.decode(keys[i], &r.chunk[i].Key)
			r.chunk[i].Value = values[i]
		}
		if err := emit(r.chunk); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the table.
func (r *Reducer[K, V]) Close() { r.dropTable() }

package keyed

import (
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/codec"
)

// Reduce emits one entry for each key of one side, with its values merged.
func Reduce[K, V any](p Partition, merge func(V, V) V, emit func([]Entry[K, V]) error) error {
	r := &reducer[K, V]{
		merge: merge, emit: emit, keys: NewKeyCodec(reflect.TypeFor[K]()), values: newValueCodec[V](),
		table: newTable[V](), space: newWorkspace(p.Budget),
	}
	defer r.space.Release()
	return r.reduceEach(p.Sides[0], p.Buckets, 1)
}

type reducer[K, V any] struct {
	merge  func(V, V) V
	emit   func([]Entry[K, V]) error
	keys   KeyCodec
	values valueCodec[V]
	table  table[V]
	space  workspace
	value  V // the one being decoded
	chunk  []Entry[K, V]
}

func (r *reducer[K, V]) reduceEach(side Side, buckets int, seed uint64) error {
	for bucket := range buckets {
		if err := r.reduce(side, bucket, seed); err != nil {
			return err
		}
	}
	return nil
}

func (r *reducer[K, V]) reduce(side Side, bucket int, seed uint64) error {
	var overflow *Buckets
	defer func() {
		if overflow != nil {
			overflow.Release()
		}
	}()
	r.table.reset()
	err := side.each(bucket, func(page Page) error {
		if err := r.mergePage(page); err != nil || r.space.fits(r.table.bytes()) {
			return err
		}
		if len(r.table.keys) == 1 || seed > maxSplits {
			r.space.Resize(r.table.bytes())
			return nil
		}
		if overflow == nil {
			overflow = newBuckets(splitWays, r.space.budget)
		}
		return r.flush(overflow, seed)
	})
	if err != nil {
		return err
	}
	if overflow == nil {
		return r.emitTable()
	}
	if err := r.flush(overflow, seed); err != nil {
		return err
	}
	overflow.seal()
	return r.reduceEach(overflow.Read, splitWays, seed+1)
}

func (r *reducer[K, V]) mergePage(page Page) error {
	for rest := page.Records; len(rest) > 0; {
		var next record
		size := next.read(rest)
		if rest = rest[size:]; size == 0 {
			return codec.ErrDamaged
		}
		if err := r.values.decode(next.value, &r.value); err != nil {
			return err
		}
		if !r.values.flat {
			r.table.extra += heldBytes(len(next.value))
		}
		probe := next.probe()
		if held, free := r.table.find(next.key, probe); held != nil {
			*held = r.merge(*held, r.value)
		} else if page.Lasting {
			r.table.insert(free, next.key, probe, r.value)
		} else {
			r.table.insert(free, r.table.copyKey(next.key), probe, r.value)
		}
	}
	return nil
}

// flush empties the table into buckets, by the hash of a seed.
func (r *reducer[K, V]) flush(to *Buckets, seed uint64) error {
	for i, key := range r.table.keys {
		value, err := r.values.encode(&r.table.entries[i].value)
		if hash := xxh3.HashStringSeed(key, seed); err == nil {
			err = to.add(splitOf(hash), uint32(hash), key, value)
		}
		if err != nil {
			return err
		}
	}
	r.table.reset()
	r.space.fitOrDrop(&r.table)
	return nil
}

func (r *reducer[K, V]) emitTable() error {
	for start := 0; start < len(r.table.keys); start += chunkSize {
		r.chunk = entriesOf(&r.table, start, &r.keys, r.chunk)
		if err := r.emit(r.chunk); err != nil {
			return err
		}
	}
	return nil
}

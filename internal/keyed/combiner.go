// Package keyed combines the values of equal keys across a shuffle, within a memory budget.
//
// Keys become strings of bytes, hashed with XXH3, which is the same in every
// process. A Writer combines what it can and leaves records in Buckets, pages
// that hold no pointers. There are many more buckets than partitions, so that a
// Reducer's table for one bucket stays in cache. Reading a record decodes its
// value anew, so a function that combines in place cannot harm a map output.
package keyed

import (
	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
)

// Entry has the layout of a key and value pair.
type Entry[K, V any] struct {
	Key   K
	Value V
}

// combiner is what both sides of the shuffle have: a table, and a way to empty it into buckets.
type combiner[K, V any] struct {
	keys    keyCodec[K]
	values  codec.Codec[V]
	flat    bool
	combine func(V, V) V

	table       table[V]
	budget      *memory.Budget
	reservation *memory.Reservation
	encoder     codec.Encoder
	decoder     codec.Decoder
	value       V // the one being decoded
}

func newCombiner[K, V any](combine func(V, V) V, budget *memory.Budget) (combiner[K, V], error) {
	keys, err := newKeyCodec[K]()
	values := codec.For[V]()
	return combiner[K, V]{
		keys: keys, values: values, flat: values.Flat(), combine: combine,
		table: newTable[V](), budget: budget, reservation: budget.Reserve(),
	}, err
}

// encodeValue returns bytes that are valid until the next call.
func (c *combiner[K, V]) encodeValue(value *V) ([]byte, error) {
	if c.flat {
		return memoryOf(value), nil
	}
	c.encoder.Bytes = c.encoder.Bytes[:0]
	err := c.values.Append(&c.encoder, value)
	return c.encoder.Bytes, err
}

// decodeValue sets c.value from the start of data, and charges the table for what that allocates.
func (c *combiner[K, V]) decodeValue(data []byte) (rest []byte, err error) {
	c.decoder.Rest = data
	err = c.values.Read(&c.decoder, &c.value)
	// Combining may keep all of it, in a slice with room to grow.
	c.table.extra += 2*int64(len(data)-len(c.decoder.Rest)) + 16
	return c.decoder.Rest, err
}

// tableFits reserves the table's memory, and reports false if the table should be emptied.
func (c *combiner[K, V]) tableFits() bool {
	size := c.table.bytes()
	if size <= floor(c.budget) {
		c.reservation.Resize(size)
		return true
	}
	// A table cannot be spilled by others, so one must not take all there is.
	return len(c.table.keys) < maxEntries && size <= c.budget.Limit()/4 && c.reservation.TryResize(size)
}

// flush empties the table into buckets, by the hash of a seed.
func (c *combiner[K, V]) flush(to *Buckets, seed uint64) error {
	for i, key := range c.table.keys {
		value, err := c.encodeValue(&c.table.values[i])
		if err == nil {
			err = to.add(xxh3.HashStringSeed(key, seed), key, value)
		}
		if err != nil {
			return err
		}
	}
	if c.table.reset(); c.table.bytes() > floor(c.budget) {
		c.dropTable()
	}
	return nil
}

func (c *combiner[K, V]) dropTable() {
	c.table = newTable[V]()
	c.reservation.Release()
}

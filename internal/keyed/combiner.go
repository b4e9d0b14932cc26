package keyed

import (
	"slices"
	"unsafe"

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

// Combiner is a map side that combines the values V of a key into a C while that pays.
type Combiner[K, V, C any] struct {
	out    *Writer[K, C]
	create func(V) C
	add    func(C, V) C

	table   table[C]
	space   workspace
	values  valueCodec[V]
	value   V // a copy, for the functions to keep or change
	pending []Entry[K, C]

	combined   int // elements that the table's entries stand for
	bypass     int // elements that are still to skip the table
	nextBypass int
}

// NewCombiner returns a combiner. A nil create says that C is V, and that a key's first value is taken as it is.
func NewCombiner[K, V, C any](layout Layout[K], create func(V) C, add func(C, V) C, budget *memory.Budget) *Combiner[K, V, C] {
	out := NewWriter[K, C](layout, budget)
	out.sample = &keySample{}
	return &Combiner[K, V, C]{
		out: out, create: create, add: add,
		table: newTable[C](), space: newWorkspace(budget), values: newValueCodec[V](), nextBypass: firstBypass,
	}
}

// Write takes entries. It keeps no reference to them, and never gives the functions their own values.
func (c *Combiner[K, V, C]) Write(entries []Entry[K, V]) error {
	if c.bypass > 0 {
		c.bypass -= len(entries)
		return c.writeToBuckets(entries)
	}
	for batch := range slices.Chunk(entries, warmBatch) {
		if err := c.writeToTable(batch); err != nil {
			return err
		}
	}
	c.combined += len(entries)
	if len(c.table.keys) < c.entryLimit() && c.space.fits(c.table.bytes()) {
		return nil
	}
	if hits := c.combined - len(c.table.keys); hits*minHitShare < c.combined {
		c.bypass, c.nextBypass = c.nextBypass, min(2*c.nextBypass, maxBypass)
	} else {
		c.nextBypass = firstBypass
	}
	c.combined = 0
	return c.flush()
}

func (c *Combiner[K, V, C]) entryLimit() int {
	if sample := c.out.sample; sample.repeats(maxRepeats) {
		return max(cachedEntries, 2*sample.distinct())
	}
	return cachedEntries
}

// copyValue sets c.value, and returns its encoded size.
func (c *Combiner[K, V, C]) copyValue(value *V) (int, error) {
	encoded, err := c.values.encode(value)
	if err != nil {
		return 0, err
	}
	return len(encoded), c.values.decode(encoded, &c.value)
}

func (c *Combiner[K, V, C]) writeToBuckets(entries []Entry[K, V]) error {
	if c.create == nil {
		return c.out.Write(any(entries).([]Entry[K, C]))
	}
	c.pending = memory.Resize(c.pending, 1)
	for i := range entries {
		if _, err := c.copyValue(&entries[i].Value); err != nil {
			return err
		}
		c.pending[0] = Entry[K, C]{entries[i].Key, c.create(c.value)}
		if err := c.out.Write(c.pending); err != nil {
			return err
		}
	}
	return nil
}

func (c *Combiner[K, V, C]) writeToTable(entries []Entry[K, V]) error {
	var probes [warmBatch]probe
	for i := range entries {
		probes[i] = quickProbe(c.out.keys.Encode(unsafe.Pointer(&entries[i].Key), &c.out.scratch))
	}
	c.table.warm(probes[:len(entries)])
	flat := c.values.flat && c.out.values.flat
	for i := range entries {
		value := &entries[i].Value
		if !flat {
			size, err := c.copyValue(value)
			if err != nil {
				return err
			}
			if value = &c.value; !c.out.values.flat {
				c.table.extra += heldBytes(size)
			}
		}
		key := c.out.keys.Encode(unsafe.Pointer(&entries[i].Key), &c.out.scratch)
		switch held, free := c.table.find(key, probes[i]); {
		case held != nil:
			*held = c.add(*held, *value)
		case c.create == nil:
			c.table.insert(free, c.table.copyKey(key), probes[i], *(*C)(unsafe.Pointer(value)))
		default:
			created := c.table.insert(free, c.table.copyKey(key), probes[i], c.create(*value))
			if !c.out.values.flat { // It may be far larger than the value.
				encoded, err := c.out.values.encode(created)
				if err != nil {
					return err
				}
				c.table.extra += heldBytes(len(encoded))
			}
		}
	}
	return nil
}

// flush empties the table into the buckets.
func (c *Combiner[K, V, C]) flush() error {
	for start := 0; start < len(c.table.keys); start += chunkSize {
		c.pending = entriesOf(&c.table, start, &c.out.keys, c.pending)
		if err := c.out.Write(c.pending); err != nil {
			return err
		}
	}
	clear(c.pending[:cap(c.pending)])
	c.table.reset()
	c.space.fitOrDrop(&c.table)
	return nil
}

// Finish returns all that was written. After an error, call Abort.
func (c *Combiner[K, V, C]) Finish() (*Buckets, error) {
	if err := c.flush(); err != nil {
		return nil, err
	}
	c.space.Release()
	return c.out.Finish()
}

// Abort frees what the combiner holds.
func (c *Combiner[K, V, C]) Abort() {
	c.space.Release()
	c.out.Abort()
}

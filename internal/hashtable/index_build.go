package hashtable

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/parallel"
	"github.com/gosql/gosql/internal/vector"
)

// NewIndex indexes a flat batch of keys, which it may keep, made to suit the expected number of lookups.
// NULL equals NULL in the columns that nullSafe marks, and nothing in the others.
// Without columns, all rows have the same key.
func NewIndex(keys *vector.Batch, nullSafe []bool, lookups float64, crew parallel.Crew) *Index {
	b := indexBuilder{Index: &Index{}, crew: crew}
	if b.findDense(keys, nullSafe, lookups) {
		b.indexDense(keys.Columns[0])
	} else if repeated := b.hashKeys(keys, nullSafe); repeated {
		b.listRows(keys.Len)
	}
	return b.Index
}

// NewIndexOfKeys is NewIndex for a Prober that only asks which keys are there, by Find.
func NewIndexOfKeys(keys *vector.Batch, nullSafe []bool, lookups float64, crew parallel.Crew) *Index {
	b := indexBuilder{Index: &Index{}, crew: crew}
	if !b.findDense(keys, nullSafe, lookups) {
		b.hashKeys(keys, nullSafe)
	}
	return b.Index
}

type indexBuilder struct {
	*Index
	crew   parallel.Crew
	ids    []int32      // the number of each row's key, or absent
	listed atomic.Int64 // how many are not absent
}

func (b *indexBuilder) zeros[T int32 | uint64](n int) []T {
	values := memory.Uncleared[T](n)
	b.crew.Split(n, func(start, end int) { clear(values[start:end]) })
	return values
}

func (b *indexBuilder) findDense(keys *vector.Batch, nullSafe []bool, lookups float64) bool {
	if len(keys.Columns) == 1 && (!nullSafe[0] || keys.Columns[0].Valid == nil) {
		if set := newDenseSet(keys.Columns[0], lookups); set.bitmap != nil {
			b.dense = set
		}
	}
	return b.dense != nil
}

func (b *indexBuilder) indexDense(key *vector.Vector) {
	b.ids = memory.Uncleared[int32](key.Len)
	distinct := 0
	b.ranks = memory.Uncleared[int32](len(b.dense.bitmap))
	for i, word := range b.dense.bitmap {
		b.ranks[i] = int32(distinct)
		distinct += bits.OnesCount64(word)
	}
	b.gapless = int64(distinct) == b.dense.greatest-b.dense.least+1
	b.crew.Ranges(key.Len, vector.BatchRows, func() func(int, int) {
		var slice vector.Vector
		var scratch []int64
		return func(start, end int) {
			ranks, bitmap, least, ids, listed := b.ranks, b.dense.bitmap, b.dense.least, b.ids[start:end], 0
			for row, value := range slice.Slice(key, start, end).Int64s(&scratch) {
				if ids[row] = absent; slice.Valid.Allows(int32(row)) {
					ids[row], listed = rank(ranks, bitmap, value-least), listed+1
				}
			}
			b.listed.Add(int64(listed))
		}
	})
	switch {
	case int(b.listed.Load()) > distinct:
		b.listRows(distinct)
	case !b.inOrder():
		b.rows = memory.Uncleared[int32](distinct)
		b.crew.Split(key.Len, func(start, end int) {
			for row, id := range b.ids[start:end] {
				if id != absent {
					b.rows[id] = int32(start + row)
				}
			}
		})
	}
}

func (b *indexBuilder) inOrder() bool {
	return int(b.listed.Load()) == len(b.ids) && slices.IsSorted(b.ids)
}

// hashKeys numbers each key by one of its rows, so that the table needs no copy of it. It reports whether a key has several.
func (b *indexBuilder) hashKeys(keys *vector.Batch, nullSafe []bool) bool {
	b.ids = memory.Uncleared[int32](keys.Len)
	b.table = table{keys: keys, slots: b.zeros[uint64](slotsFor(keys.Len))}
	var repeated atomic.Bool
	b.crew.Ranges(keys.Len, vector.BatchRows, func() func(int, int) {
		var f finder
		var chunk vector.Batch
		var rows []int32
		return func(start, end int) {
			ids := b.ids[start:end]
			rows = append(rows[:0], vector.AllRows(len(ids))...)
			for i, key := range chunk.Slice(keys, start, end).Columns {
				if !nullSafe[i] {
					rows = vector.SelectValid(rows, key)
				}
			}
			memory.Fill(ids, absent)
			if f.enter(&b.table, chunk.Columns, rows, ids, int32(start)) < len(rows) {
				repeated.Store(true)
			}
			b.listed.Add(int64(len(rows)))
		}
	})
	return repeated.Load()
}

// enter is find for a table that holds its keys already, the given ones from row first on, and that other goroutines
// fill too. It numbers the pending rows, and returns how many of them had a new key.
func (f *finder) enter(t *table, keys []*vector.Vector, pending, ids []int32, first int32) (fresh int) {
	f.begin(t, keys, len(ids))
	slots, mask, hashes, places := t.slots, uint32(len(t.slots)-1), f.hashes, f.places
	for ; len(pending) > 0; pending = f.verify(t, keys, f.tagged, ids) {
		tagged := f.tagged[:0]
		for some := range slices.Chunk(pending, loadedAtOnce) {
			for _, row := range some {
				atomic.LoadUint64(&slots[places[row]&mask]) // The cache misses overlap.
			}
			for _, row := range some {
				tag := hashes[row] & tagMask
				for at := places[row] & mask; ; at = (at + 1) & mask {
					if atomic.LoadUint64(&slots[at]) == 0 && atomic.CompareAndSwapUint64(&slots[at], 0, tag|uint64(first+row+1)) {
						ids[row], fresh = first+row, fresh+1
						break
					}
					if slot := atomic.LoadUint64(&slots[at]); slot&tagMask == tag {
						ids[row], places[row], tagged = int32(uint32(slot))-1, at+1, append(tagged, row)
						break
					}
				}
			}
		}
		f.tagged = tagged
	}
	return fresh
}

// listRows sorts the rows by the numbers of their keys, which are below count. Those of one key keep their order.
func (b *indexBuilder) listRows(count int) {
	starts := b.zeros[int32](count + 2)
	if b.starts = starts[:count+1]; b.inOrder() {
		for row, id := range b.ids {
			starts[id+1] = int32(row + 1)
		}
		end := int32(0)
		for i, start := range starts {
			end = max(end, start)
			starts[i] = end
		}
		return
	}
	b.byOwner(func(_, ids []int32) {
		for _, id := range ids {
			starts[id+2]++
		}
	})
	total := int32(0)
	for i, n := range starts {
		total += n
		starts[i] = total
	}
	listed := memory.Uncleared[int32](int(total))
	b.byOwner(func(rows, ids []int32) {
		for i, id := range ids {
			ids[i] = starts[id+1]
			starts[id+1]++
		}
		for i, place := range ids {
			listed[place] = rows[i]
		}
	})
	b.rows = listed
}

// byOwner gives take the listed rows in order with a copy of their numbers, all rows of a key on one goroutine.
func (b *indexBuilder) byOwner(take func(rows, ids []int32)) {
	// Every owner reads all the numbers, so many would gain little. Each owns whole pages of an array that they index.
	const mostOwners, leastRows, pageBits = 4, 1 << 16, 10
	owners := int32(1) << (bits.Len(uint(max(min(int(b.crew), mostOwners, len(b.ids)/leastRows), 1))) - 1)
	b.crew.Each(int(owners), func(owner int) {
		size := min(len(b.ids), vector.BatchRows)
		rows, ids := make([]int32, size), make([]int32, size)
		for start := 0; start < len(b.ids); start += size {
			n := 0
			for i, id := range b.ids[start:min(start+size, len(b.ids))] {
				rows[n], ids[n] = int32(start+i), id
				n += vector.Bit(id>>pageBits&(owners-1)|id>>31 == int32(owner))
			}
			take(rows[:n], ids[:n])
		}
	})
}

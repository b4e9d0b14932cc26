// Package hashtable finds rows by key, a batch at a time.
//
// A Grouper numbers the distinct keys of an aggregation. An Index lists the rows
// of a join's build side by key, and a KeySet tells a scan which keys can match.
// All three index an array instead of hashing when the keys are dense integers.
package hashtable

import (
	"math/bits"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	fewestSlots = 256
	// cachedSlots is the size up to which a table stays in the CPU's cache without help.
	cachedSlots = 1 << 15
	tagMask     = 0xffffffff_00000000
	absent      = -1
)

// table numbers distinct keys, about in order of arrival. NULL is a key like any other.
type table struct {
	keys *vector.Batch
	// A slot holds the upper half of a hash and the key's number plus one. The hash's
	// top bits choose the slot, which leaves its low bits for shuffles to partition by.
	slots  []uint64
	hashed int // how many of the keys are in slots; an owner may append more
}

func newTable(keys []types.Type) table { return table{keys: vector.NewBatch(keys)} }

func (t *table) clear() {
	t.keys.Clear()
	if t.hashed > 0 {
		if 16*t.hashed < len(t.slots) {
			t.slots = t.slots[:max(len(t.slots)/4, fewestSlots)]
		}
		clear(t.slots)
	}
	t.hashed = 0
}

func (t *table) size() int64 { return t.keys.Size() + 8*int64(cap(t.slots)) }

func (t *table) shift() uint { return uint(bits.LeadingZeros64(uint64(len(t.slots))) + 1) }

// reserve keeps the table at most half full with n keys.
func (t *table) reserve(n int) {
	if 2*n <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots = memory.Make[uint64](max(1<<bits.Len(uint(2*n-1)), fewestSlots))
	for _, slot := range old {
		if slot != 0 {
			t.place(slot)
		}
	}
}

func (t *table) place(slot uint64) {
	at, mask := slot>>(t.shift()&63), uint64(len(t.slots)-1)
	for t.slots[at] != 0 {
		at = (at + 1) & mask
	}
	t.slots[at] = slot
}

// finder is one goroutine's scratch space for searching tables.
type finder struct {
	hashes                 []uint64
	places                 []uint32
	fresh, tagged, numbers []int32
	retry                  []int32
	equal                  []bool
	appended               vector.Batch
	touched                uint64
}

// catchUp enters the keys that were appended to the table directly.
func (f *finder) catchUp(t *table) {
	for t.hashed < t.keys.Len {
		start, end := t.hashed&^63, min(t.hashed+vector.BatchRows, t.keys.Len)
		f.hashes = memory.Resize(f.hashes, end-start)
		vector.Hash(f.appended.Slice(t.keys, start, end).Columns, f.hashes)
		for _, hash := range f.hashes[t.hashed-start:] {
			t.hashed++
			t.place(hash&tagMask | uint64(t.hashed))
		}
	}
}

// find sets ids[i] to the number of row i of the flat keys. A new key is added if insert is set, and otherwise absent.
func (f *finder) find(t *table, keys []*vector.Vector, ids []int32, insert bool) {
	n := len(ids)
	if insert {
		t.reserve(t.keys.Len + n)
		f.catchUp(t)
	}
	f.hashes, f.places = memory.Resize(f.hashes, n), memory.Resize(f.places, n)
	f.fresh, f.tagged, f.retry = memory.Resize(f.fresh, n), memory.Resize(f.tagged, n), memory.Resize(f.retry, n)
	vector.Hash(keys, f.hashes)
	shift := t.shift() & 63
	for i, hash := range f.hashes {
		f.places[i] = uint32(hash >> shift)
	}
	if len(t.slots) > cachedSlots {
		// Loads that no branch waits for overlap their cache misses.
		var touched uint64
		for _, at := range f.places {
			touched |= t.slots[at]
		}
		f.touched = touched
	}
	for pending := vector.AllRows(n); len(pending) > 0; {
		fresh, tagged := f.walk(t, pending, ids, insert)
		if len(fresh) > 0 {
			t.keys.Append(&vector.Batch{Len: n, Columns: keys}, fresh)
		}
		pending = f.verify(t, keys, tagged, ids)
	}
}

// walk moves each pending row to an empty slot, or to one with its hash's tag.
func (f *finder) walk(t *table, pending, ids []int32, insert bool) (fresh, tagged []int32) {
	slots, mask := t.slots, uint32(len(t.slots)-1)
	hashes, places := f.hashes, f.places
	fresh, tagged = f.fresh[:0], f.tagged[:0]
	for _, row := range pending {
		tag, at := hashes[row]&tagMask, places[row]&mask
		slot := slots[at]
		for slot != 0 && slot&tagMask != tag {
			at = (at + 1) & mask
			slot = slots[at]
		}
		ids[row] = int32(uint32(slot)) - 1
		if slot != 0 {
			places[row], tagged = at+1, append(tagged, row)
		} else if insert {
			ids[row], fresh = int32(t.hashed), append(fresh, row)
			t.hashed++
			slots[at] = tag | uint64(t.hashed)
		}
	}
	return fresh, tagged
}

// verify compares the tagged rows with the keys they found, and returns those that differ.
func (f *finder) verify(t *table, keys []*vector.Vector, tagged, ids []int32) []int32 {
	f.numbers, f.equal = memory.Resize(f.numbers, len(tagged)), memory.Resize(f.equal, len(tagged))
	vector.Take(f.numbers, ids, tagged)
	for i := range f.equal {
		f.equal[i] = true
	}
	for i, key := range keys {
		vector.Match(key, tagged, t.keys.Columns[i], f.numbers, f.equal)
	}
	retry := f.retry[:0]
	for i, equal := range f.equal {
		if !equal {
			retry = append(retry, tagged[i])
		}
	}
	return retry
}

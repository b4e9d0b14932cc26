// Package hashtable finds rows by key, a batch at a time.
//
// A Grouper numbers the distinct keys of an aggregation. An Index lists the rows
// of a join's build side by key, and a KeySet tells a scan which keys can match.
// All three index an array instead of hashing when the keys are dense integers.
package hashtable

import (
	"math/bits"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	fewestSlots = 256
	// cachedSlots is the size up to which a table stays in the CPU's cache without help.
	cachedSlots = 1 << 15
	// loadedAtOnce is how many scattered slots stay within reach of the CPU's nearest cache and its TLB.
	loadedAtOnce = 256
	tagMask      = 0xffffffff_00000000
	absent       = -1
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

// slotsFor returns the size of a table that is at most half full with some keys.
func slotsFor(keys int) int { return 1 << bits.Len(uint(max(2*keys, fewestSlots)-1)) }

// reserve makes room for n keys.
func (t *table) reserve(n int) {
	if 2*n <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots = memory.Make[uint64](slotsFor(n))
	taken := 0
	for _, slot := range old {
		old[taken] = slot
		taken += vector.Bit(slot != 0)
	}
	for _, slot := range old[:taken] {
		t.place(slot)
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
	hashes, loaded         []uint64
	places                 []uint32
	fresh, tagged, numbers []int32
	retry                  []int32
	equal                  []bool
	appended               vector.Batch
	mostlyKnown            bool // Many keys of the last batch were in the table.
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
	f.begin(t, keys, n)
	for pending := vector.AllRows(n); len(pending) > 0; pending = f.verify(t, keys, f.tagged, ids) {
		f.tagged = f.tagged[:0]
		if insert {
			f.walk(t, pending, keys, ids)
			continue
		}
		for len(pending) > 0 {
			pending = f.step(t, pending, ids, 0)
		}
	}
}

// begin hashes n rows, and puts each at its first place.
func (f *finder) begin(t *table, keys []*vector.Vector, n int) {
	f.hashes, f.loaded, f.places = memory.Resize(f.hashes, n), memory.Resize(f.loaded, n), memory.Resize(f.places, n)
	f.fresh, f.tagged, f.retry = memory.Resize(f.fresh, n), memory.Resize(f.tagged, n), memory.Resize(f.retry, n)
	vector.Hash(keys, f.hashes)
	shift, places := t.shift()&63, f.places[:len(f.hashes)]
	for i, hash := range f.hashes {
		places[i] = uint32(hash >> shift)
	}
}

// load returns the slot at each row's place. Nothing in its loop waits for one, so their cache misses overlap.
func (f *finder) load(t *table, rows []int32) []uint64 {
	loaded, slots, places, mask := f.loaded[:len(rows)], t.slots, f.places, uint32(len(t.slots)-1)
	for i, row := range rows {
		loaded[i] = slots[places[row]&mask]
	}
	return loaded
}

// step tries one slot for each pending row, with no branch to mispredict. It adds to tagged those that
// find their hash's tag, and returns the rest; those that find an empty slot only if keepEmpty is 1.
func (f *finder) step(t *table, pending, ids []int32, keepEmpty int) []int32 {
	slots := f.load(t, pending)
	hashes, places, tagged, rest := f.hashes[:len(ids)], f.places[:len(ids)], f.tagged[:len(ids)], f.retry
	found, left := len(f.tagged), 0
	for i, row := range pending {
		slot := slots[i]
		taken := vector.Bit(slot != 0)
		same := vector.Bit((slot^hashes[row])>>32 == 0) & taken
		ids[row], places[row] = int32(uint32(slot))-1, places[row]+uint32(taken)
		tagged[found], rest[left] = row, row
		found, left = found+same, left+(taken|keepEmpty)-same
	}
	f.tagged = tagged[:found]
	return rest[:left]
}

// walk moves each pending row to a slot with its hash's tag, or else to an empty one, where it adds its key.
func (f *finder) walk(t *table, pending []int32, keys []*vector.Vector, ids []int32) {
	all := len(pending)
	if f.mostlyKnown {
		pending = f.step(t, pending, ids, 1)
	}
	slots, mask := t.slots, uint32(len(t.slots)-1)
	hashes, places := f.hashes, f.places
	fresh, tagged := f.fresh[:0], f.tagged
	for i, row := range pending {
		if i%loadedAtOnce == 0 && len(slots) > cachedSlots {
			f.load(t, pending[i:min(i+loadedAtOnce, len(pending))])
		}
		tag, at := hashes[row]&tagMask, places[row]&mask
		slot := slots[at]
		for slot != 0 && slot&tagMask != tag {
			at = (at + 1) & mask
			slot = slots[at]
		}
		if slot != 0 {
			ids[row], places[row], tagged = int32(uint32(slot))-1, at+1, append(tagged, row)
		} else {
			ids[row], fresh = int32(t.hashed), append(fresh, row)
			t.hashed++
			slots[at] = tag | uint64(t.hashed)
		}
	}
	if f.tagged = tagged; all == len(ids) {
		f.mostlyKnown = 3*len(tagged) > all
	}
	if len(fresh) > 0 {
		t.keys.Append(&vector.Batch{Len: len(ids), Columns: keys}, fresh)
	}
}

// verify compares the tagged rows with the keys they found, and returns those that differ.
func (f *finder) verify(t *table, keys []*vector.Vector, tagged, ids []int32) []int32 {
	f.numbers, f.equal = memory.Resize(f.numbers, len(tagged)), memory.Resize(f.equal, len(tagged))
	vector.Take(f.numbers, ids, tagged)
	memory.Fill(f.equal, true)
	for i, key := range keys {
		vector.Match(key, tagged, t.keys.Columns[i], f.numbers, f.equal)
	}
	retry := f.retry[:0]
	if simd.AllTrue(f.equal) {
		return retry
	}
	for i, equal := range f.equal {
		if !equal {
			retry = append(retry, tagged[i])
		}
	}
	return retry
}

package keyed

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/memory"
)

const (
	minSlots = 64
	// maxTableBytes keeps an entry's number, and the count of slots, within 32 bits.
	maxTableBytes = 8 << 30
	warmBatch     = 128
	maxKeyBlock   = 64 << 10
)

// table is an open-addressing hash table whose entries are dense, in order of insertion.
type table[V any] struct {
	slots   []slot // a power of two, at most half of them used
	entries []entry[V]
	keys    []string // of the entries

	keyRoom []byte // unused room for copies of keys
	extra   int64  // bytes behind the keys and values
	warmed  uint64 // keeps the loads of warm from being optimized away
}

// slot is the low half of a key's hash, and the number of its entry plus one.
type slot struct{ hash, entry uint32 }

func newTable[V any]() table[V] { return table[V]{slots: make([]slot, minSlots)} }

type entry[V any] struct {
	head  head
	value V
}

// head is all of a short key, so that finding one reads no other memory.
// Of a long key it has the length and the end.
type head struct{ low, high uint64 }

const longKey = 0xff << 56

func headOf(key string) head {
	b, n := unsafe.Slice(unsafe.StringData(key), len(key)), uint64(len(key))
	switch {
	case n >= 16:
		return head{binary.LittleEndian.Uint64(b[n-8:]), longKey | n}
	case n >= 8:
		return head{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])>>8 | n<<56}
	case n >= 4:
		return head{uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<32, n << 56}
	case n > 0:
		return head{uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16, n << 56}
	}
	return head{}
}

func (h head) isWhole() bool { return h.high < longKey }

// probe is what a table needs to look for a key, but for a long one's bytes.
type probe struct {
	head head
	hash uint32
}

// quickProbe is for a table whose hashes go into no record.
func quickProbe(key string) probe {
	h := headOf(key)
	if !h.isWhole() {
		return probe{h, uint32(xxh3.HashString(key))}
	}
	high, low := bits.Mul64(h.low^0xa0761d6478bd642f, h.high^0xe7037ed1a0b428db)
	return probe{h, uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)}
}

func (r *record) probe() probe { return probe{headOf(r.key), r.tag} }

// find returns a key's value, or else the slot at which to insert it.
func (t *table[V]) find(key string, p probe) (value *V, free uint32) {
	mask := uint32(len(t.slots) - 1)
	for i := p.hash & mask; ; i = (i + 1) & mask {
		s := t.slots[i]
		if s.entry == 0 {
			return nil, i
		}
		if s.hash == p.hash {
			if e := &t.entries[s.entry-1]; e.head == p.head && (p.head.isWhole() || t.keys[s.entry-1] == key) {
				return &e.value, 0
			}
		}
	}
}

// warm brings what some probes will read into the cache. Its loads wait
// for memory side by side, where those of find would wait in turn.
func (t *table[V]) warm(probes []probe) {
	const cached = 4 << 10
	if len(t.entries) < cached {
		return
	}
	var found [warmBatch]uint32
	mask, sum := uint32(len(t.slots)-1), uint64(0)
	for i := range probes {
		found[i] = t.slots[probes[i].hash&mask].entry
	}
	for i := range probes {
		at := max(found[i], 1) - 1
		if sum += t.entries[at].head.low; !probes[i].head.isWhole() && t.keys[at] != "" {
			sum += uint64(t.keys[at][0])
		}
	}
	t.warmed = sum
}

// insert adds a key, whose bytes must never change, at the slot that find returned.
func (t *table[V]) insert(free uint32, key string, p probe, value V) *V {
	t.keys, t.entries = append(t.keys, key), append(t.entries, entry[V]{p.head, value})
	t.slots[free] = slot{p.hash, uint32(len(t.keys))}
	if 2*len(t.keys) > len(t.slots) {
		t.grow()
	}
	return &t.entries[len(t.entries)-1].value
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots = memory.Make[slot](4 * len(old))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s.entry != 0 {
			i := s.hash & mask
			for t.slots[i].entry != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = s
		}
	}
}

// copyKey returns a copy that never changes: keys that were handed out outlive a reset.
func (t *table[V]) copyKey(key string) string {
	if len(key) > len(t.keyRoom) {
		t.keyRoom = make([]byte, max(len(key), int(min(t.extra+256, maxKeyBlock))))
		t.extra += int64(len(t.keyRoom))
	}
	copied := view(t.keyRoom[:copy(t.keyRoom, key)])
	t.keyRoom = t.keyRoom[len(key):]
	return copied
}

// bytes returns the memory that the table holds.
func (t *table[V]) bytes() int64 {
	return int64(len(t.slots))*int64(unsafe.Sizeof(slot{})) +
		int64(cap(t.keys))*int64(unsafe.Sizeof("")+unsafe.Sizeof(entry[V]{})) + t.extra
}

// reset empties the table. It keeps its arrays unless they are far larger than was needed.
func (t *table[V]) reset() {
	if len(t.slots) > 32*max(len(t.keys), minSlots) {
		*t = newTable[V]()
		return
	}
	clear(t.slots)
	clear(t.keys)
	clear(t.entries)
	t.keys, t.entries, t.extra = t.keys[:0], t.entries[:0], 0
}

// fitOrDrop gives up the arrays of an empty table, unless they are small.
func (w workspace) fitOrDrop[V any](t *table[V]) {
	if t.bytes() > floor(w.budget) {
		*t = newTable[V]()
		w.Release()
	}
}

// entriesOf returns a chunk of a table's entries, in buffer if that has room.
func entriesOf[K, V any](t *table[V], start int, keys *KeyCodec, buffer []Entry[K, V]) []Entry[K, V] {
	chunk := memory.Resize(buffer, min(len(t.keys)-start, chunkSize))
	for i := range chunk {
		keys.Decode(t.keys[start+i], unsafe.Pointer(&chunk[i].Key))
		chunk[i].Value = t.entries[start+i].value
	}
	return chunk
}

package keyed

import (
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

const (
	minSlots = 64
	// maxTableBytes keeps an entry's number, and the count of slots, within 32 bits.
	maxTableBytes = 8 << 30
	maxKeyBlock   = 64 << 10
)

// table is an open-addressing hash table whose entries are dense, in order of insertion.
type table[V any] struct {
	slots  []slot // a power of two, at most half of them used
	keys   []string
	values []V

	keyRoom []byte // unused room for copies of keys
	extra   int64  // bytes behind the keys and values
}

// slot is the low half of a key's hash, and the number of its entry plus one.
type slot struct{ hash, entry uint32 }

func newTable[V any]() table[V] { return table[V]{slots: make([]slot, minSlots)} }

// find returns a key's value, or else the slot at which to insert it.
func (t *table[V]) find(key string, hash uint32) (value *V, free uint32) {
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := t.slots[i]
		if s.entry == 0 {
			return nil, i
		}
		if s.hash == hash && t.keys[s.entry-1] == key {
			return &t.values[s.entry-1], 0
		}
	}
}

// insert adds a key, whose bytes must never change, at the slot that find returned.
func (t *table[V]) insert(free uint32, key string, hash uint32, value V) {
	t.keys, t.values = append(t.keys, key), append(t.values, value)
	t.slots[free] = slot{hash, uint32(len(t.keys))}
	if 2*len(t.keys) > len(t.slots) {
		t.grow()
	}
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots = make([]slot, 4*len(old))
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
	var value V
	return int64(len(t.slots))*int64(unsafe.Sizeof(slot{})) +
		int64(cap(t.keys))*int64(unsafe.Sizeof("")+unsafe.Sizeof(value)) + t.extra
}

// reset empties the table. It keeps its arrays unless they are far larger than was needed.
func (t *table[V]) reset() {
	if len(t.slots) > 32*max(len(t.keys), minSlots) {
		*t = newTable[V]()
		return
	}
	clear(t.slots)
	clear(t.keys)
	clear(t.values)
	t.keys, t.values, t.extra = t.keys[:0], t.values[:0], 0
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
		chunk[i].Value = t.values[start+i]
	}
	return chunk
}

package hashtable

import (
	"math"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	// widestWindow bounds the array that an integer key indexes, and windowPerRow is how much of it each row pays for.
	widestWindow = 1 << 23
	windowPerRow = 16
)

// Grouper numbers distinct keys from 0. NULL is a key like any other.
// It belongs to one goroutine.
type Grouper struct {
	table   table
	finder  finder
	window  window
	byCodes combinations

	ids, missed, missedIDs []int32
	integers               []int64
	missedKeys             vector.Batch
	flattener              vector.Flattener
}

// NewGrouper returns an empty Grouper for keys of at least one column.
func NewGrouper(keys []types.Type) *Grouper {
	g := &Grouper{table: newTable(keys)}
	g.Clear()
	return g
}

// Keys returns the distinct keys so far, flat and by number.
func (g *Grouper) Keys() *vector.Batch { return g.table.keys }

// Size returns the bytes held.
func (g *Grouper) Size() int64 {
	return g.table.size() + 4*int64(cap(g.window.ids)+cap(g.byCodes.ids)) + 16*int64(cap(g.byCodes.recent.entries))
}

// Clear forgets all keys, and keeps the storage.
func (g *Grouper) Clear() {
	g.table.clear()
	g.window = window{ids: g.window.ids[:0], least: math.MaxInt64, greatest: math.MinInt64}
	g.byCodes.dictionaries = g.byCodes.dictionaries[:0]
}

// Assign returns the number of each row's key, valid until the next call. The keys have at least one row.
func (g *Grouper) Assign(keys []*vector.Vector) []int32 { return g.assign(keys, math.MaxInt) }

// AssignCheaply is Assign, but returns nil if many keys that an array has found so far would have to be hashed.
func (g *Grouper) AssignCheaply(keys []*vector.Vector) []int32 { return g.assign(keys, cachedSlots) }

func (g *Grouper) assign(keys []*vector.Vector, mostRehashed int) []int32 {
	g.ids = memory.Resize(g.ids, keys[0].Len)
	coded := g.byCodes.follow(keys)
	if coded && g.assignByCodes(keys) || len(keys) == 1 && g.assignByWindow(keys[0]) {
		return g.ids
	}
	if g.table.keys.Len-g.table.hashed > mostRehashed {
		return nil
	}
	if !coded || !g.assignByRecent(keys) {
		g.finder.find(&g.table, g.flattener.Flatten(keys), g.ids, true)
	}
	return g.ids
}

// Hashed returns how many of the keys are in a hash table.
func (g *Grouper) Hashed() int { return g.table.hashed }

func (g *Grouper) assignByCodes(keys []*vector.Vector) bool {
	codes := g.byCodes.combine(keys)
	if codes == nil {
		return false
	}
	known := g.byCodes.ids
	vector.Take(g.ids, known, codes)
	if !simd.AnyNegative(g.ids) {
		return true
	}
	const claimed = absent - 1
	g.missed = g.missed[:0]
	for row, code := range codes {
		if known[code] == absent {
			known[code], g.missed = claimed, append(g.missed, int32(row))
		}
	}
	for i, group := range g.findMissed(keys) {
		known[codes[g.missed[i]]] = group
	}
	vector.Take(g.ids, known, codes)
	return true
}

// findMissed returns the groups of the missed rows.
func (g *Grouper) findMissed(keys []*vector.Vector) []int32 {
	if g.missedIDs = memory.Resize(g.missedIDs, len(g.missed)); len(g.missed) > 0 {
		g.missedKeys.Gather(vector.BatchOf(keys...), g.missed)
		g.finder.find(&g.table, g.flattener.Flatten(g.missedKeys.Columns), g.missedIDs, true)
	}
	return g.missedIDs
}

// window maps a range of integer keys to their groups.
type window struct {
	low             int64
	ids             []int32 // a group's number plus one, for each key from low on
	nullID          int32   // likewise
	mapped          int     // how many of the table's keys are in ids
	least, greatest int64   // of all keys that it has been shown
	rows            int
}

// cover makes room for the keys from least to greatest, if the rows so far justify that.
func (w *window) cover(least, greatest int64, rows int) bool {
	w.least, w.greatest, w.rows = min(w.least, least), max(w.greatest, greatest), w.rows+rows
	span := uint64(w.greatest - w.least)
	if w.least >= w.low && uint64(w.greatest-w.low) < uint64(len(w.ids)) {
		return true
	}
	if span >= uint64(min(windowPerRow*w.rows, widestWindow)) || w.least < math.MinInt64+widestWindow {
		return false
	}
	if length := int(min(2*span+2, widestWindow)); len(w.ids) > 0 && w.least >= w.low && uint64(w.greatest-w.low) < uint64(length) {
		w.ids = memory.Extend(w.ids, length)
	} else {
		w.low, w.mapped = w.least-int64(uint64(length)-span-1)/4, 0
		w.ids = memory.Extend(w.ids[:0], length)
	}
	return true
}

// catchUp maps the keys that were found by other means, and reports whether they fit.
func (w *window) catchUp(keys *vector.Vector) bool {
	for ; w.mapped < keys.Len; w.mapped++ {
		if keys.IsNull(w.mapped) {
			w.nullID = int32(w.mapped + 1)
		} else if key := keys.Int(w.mapped); uint64(key-w.low) < uint64(len(w.ids)) {
			w.ids[key-w.low] = int32(w.mapped + 1)
		} else {
			w.least, w.greatest = min(w.least, key), max(w.greatest, key)
			return false
		}
	}
	return true
}

func (g *Grouper) assignByWindow(key *vector.Vector) bool {
	known, w := g.table.keys, &g.window
	if !key.Base().Layout.IsInteger() || !known.Columns[0].Layout.IsInteger() {
		return false
	}
	values, nullable := key.Int64s(&g.integers), key.Base().Valid != nil
	if least, greatest := bounds(key, values); !w.cover(least, greatest, len(values)) || !w.catchUp(known.Columns[0]) {
		return false
	}
	g.missed = memory.Resize(g.missed, len(values))
	count, ids, missed := int32(known.Len), g.ids[:len(values)], g.missed
	first, slots, low := count, w.ids, w.low
	for row, value := range values {
		slot := &w.nullID
		if !nullable || !key.IsNull(row) {
			slot = &slots[value-low]
		}
		// Without a branch, since new keys come at random.
		id := *slot
		isNew := int32(vector.Bit(id == 0))
		missed[count-first] = int32(row)
		count += isNew
		id |= count & -isNew
		*slot, ids[row] = id, id-1
	}
	known.Append(vector.BatchOf(key), missed[:count-first])
	w.mapped = known.Len
	return true
}

// bounds returns the least and greatest of the values of key that are not NULL, or 0 twice if all are.
func bounds(key *vector.Vector, values []int64) (least, greatest int64) {
	if key.Base().Valid == nil && len(values) > 0 {
		return simd.MinMax(values)
	}
	least, greatest = math.MaxInt64, math.MinInt64
	for row, value := range values {
		if !key.IsNull(row) {
			least, greatest = min(least, value), max(greatest, value)
		}
	}
	if least > greatest {
		return 0, 0
	}
	return least, greatest
}

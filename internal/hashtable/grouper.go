package hashtable

import (
	"math"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Grouper numbers distinct keys from 0. NULL is a key like any other.
// It belongs to one goroutine.
type Grouper struct {
	table   table
	finder  finder
	window  window
	ascent  ascent
	preset  preset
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
	return g.table.size() + 4*int64(cap(g.window.ids)+cap(g.byCodes.ids)) + 16*int64(cap(g.byCodes.recent.entries)) + 8*int64(cap(g.preset.used))
}

// Clear forgets all keys, and keeps the storage.
func (g *Grouper) Clear() {
	g.table.clear()
	g.window = window{ids: g.window.ids[:0], least: math.MaxInt64, greatest: math.MinInt64}
	g.ascent.keys, g.preset.used = 0, g.preset.used[:0]
	g.byCodes.dictionaries = g.byCodes.dictionaries[:0]
}

// Assign returns the number of each row's key, valid until the next call. The keys have at least one row.
func (g *Grouper) Assign(keys []*vector.Vector) []int32 { return g.assign(keys, math.MaxInt) }

// AssignCheaply is Assign, but returns nil if many keys that an array has found so far would have to be hashed, or if one is not preset.
func (g *Grouper) AssignCheaply(keys []*vector.Vector) []int32 {
	if len(g.preset.used) > 0 {
		return g.assignPreset(keys[0])
	}
	return g.assign(keys, cachedSlots)
}

func (g *Grouper) assign(keys []*vector.Vector, mostRehashed int) []int32 {
	g.ids = memory.Resize(g.ids, keys[0].Len)
	coded := g.byCodes.follow(keys)
	if coded && g.assignByCodes(keys) || len(keys) == 1 && g.assignIntegers(keys[0]) {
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

// assignIntegers finds the groups of a key without hashing, if it can.
func (g *Grouper) assignIntegers(key *vector.Vector) bool {
	if !key.Base().Layout.IsInteger() || !g.table.keys.Columns[0].Layout.IsInteger() {
		return false
	}
	values := key.Int64s(&g.integers)
	g.missed = memory.Resize(g.missed, len(values))
	return g.assignAscending(key, values) || g.assignByWindow(key, values)
}

package hashtable

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// KeyRange is some consecutive integers.
type KeyRange struct {
	Low   int64
	Count int
}

// preset numbers each key of a range by its place in that, and NULL after them. No row then waits for a table.
type preset struct {
	KeyRange
	used vector.Bitmap // empty unless there is a range
}

// Range returns the range of the keys so far with a margin, if they are integers and at most so many lie within it.
func (g *Grouper) Range(most int) (_ KeyRange, ok bool) {
	const marginShare = 32
	w, layout := &g.window, g.table.keys.Columns[0].Layout
	span := uint64(w.greatest - w.least)
	if w.rows == 0 || span >= uint64(most) || layout != vector.Int32s && layout != vector.Int64s {
		return KeyRange{}, false
	}
	margin := int(span / marginShare)
	return KeyRange{w.least - int64(margin), int(span) + 1 + 2*margin}, true
}

// Preset gives an empty Grouper all keys of a range, until it is cleared. Only AssignCheaply may be called meanwhile.
func (g *Grouper) Preset(r KeyRange) {
	g.preset = preset{r, memory.Extend(g.preset.used[:0], vector.Words(r.Count+1))}
	keys := g.table.keys.Columns[0]
	if keys.Grow(r.Count); keys.Layout == vector.Int32s {
		countFrom(keys.Values[int32](), r.Low)
	} else {
		countFrom(keys.Values[int64](), r.Low)
	}
	g.table.keys.Len = r.Count
}

func countFrom[T int32 | int64](values []T, low int64) {
	for i := range values {
		values[i] = T(low + int64(i))
	}
}

// Used marks the preset keys that a row has had. It is empty if the keys are not preset.
func (g *Grouper) Used() vector.Bitmap { return g.preset.used }

// assignPreset returns nil if a key lies outside the range.
func (g *Grouper) assignPreset(key *vector.Vector) []int32 {
	if !key.Base().Layout.IsInteger() {
		return nil
	}
	values, p, nullable := key.Int64s(&g.integers), g.preset, key.Base().Valid != nil
	ids := memory.Resize(g.ids, len(values))
	for row, value := range values {
		place := uint64(value - p.Low)
		if nullable && key.IsNull(row) {
			place = uint64(p.Count)
		} else if place >= uint64(p.Count) {
			return nil
		}
		ids[row] = int32(place)
	}
	for _, id := range ids {
		p.used[id>>6] |= 1 << (id & 63)
	}
	if keys := g.table.keys; keys.Len == p.Count && p.used.Has(p.Count) {
		keys.Columns[0].AppendNulls(1)
		keys.Len++
	}
	g.ids = ids
	return ids
}

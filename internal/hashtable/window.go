package hashtable

import (
	"math"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/vector"
)

const (
	// widestWindow bounds the array that an integer key indexes, and windowPerRow is how much of it each row pays for.
	widestWindow = 1 << 23
	windowPerRow = 16
	// CachedWindow is a range of integer keys whose array stays in the CPU's cache.
	CachedWindow = 1 << 17
)

// window maps a range of integer keys to their groups.
type window struct {
	low             int64
	ids             []int32 // a group's number plus one, for each key from low on
	nullID          int32   // likewise
	mapped          int     // how many of the table's keys are in ids
	least, greatest int64   // of all keys that it has been shown
	rows            int
}

func (w *window) see(least, greatest int64, rows int) {
	w.least, w.greatest, w.rows = min(w.least, least), max(w.greatest, greatest), w.rows+rows
}

// cover makes room for the keys from least to greatest, if the rows so far justify that.
func (w *window) cover(least, greatest int64, rows int) bool {
	w.see(least, greatest, rows)
	span := uint64(w.greatest - w.least)
	if w.least >= w.low && uint64(w.greatest-w.low) < uint64(len(w.ids)) {
		return true
	}
	paidFor := max(min(windowPerRow*w.rows, widestWindow), min(cap(w.ids), CachedWindow))
	if span >= uint64(paidFor) || w.least < math.MinInt64+widestWindow {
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

// lookUp sets the groups of some values, and reports whether all have one. Nothing in its loop waits for a load, so their cache misses overlap.
func (w *window) lookUp(values []int64, ids []int32) bool {
	slots, low := w.ids, w.low
	ids = ids[:len(values)]
	for row, value := range values {
		ids[row] = slots[value-low] - 1
	}
	return !simd.AnyNegative(ids)
}

func (g *Grouper) assignByWindow(key *vector.Vector, values []int64) bool {
	known, w, nullable := g.table.keys, &g.window, key.Base().Valid != nil
	if least, greatest := bounds(key, values); !w.cover(least, greatest, len(values)) || !w.catchUp(known.Columns[0]) {
		return false
	}
	if !nullable && w.lookUp(values, g.ids) {
		return true
	}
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

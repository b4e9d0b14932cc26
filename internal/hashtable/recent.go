package hashtable

import (
	"math"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

const (
	recentBits = 14
	// A cache that has missed most rows of so many batches in a row rests for restBatches.
	trialBatches = 3
	restBatches  = 64
)

// recent is a cache of the groups of some combinations of codes, for when an array of them all would be too large.
// It pays where keys are skewed.
type recent struct {
	entries        []recentEntry // empty if they are for other dictionaries
	codes          []uint64
	failed, rested int // in batches
}

// recentEntry has a combination plus one, and its group.
type recentEntry struct {
	code  uint64
	group int32
}

func (r *recent) entry(code uint64) *recentEntry {
	return &(*[1 << recentBits]recentEntry)(r.entries)[code*0x9e3779b97f4a7c15>>(64-recentBits)]
}

// combine gives each row its combination, unless the cache rests or there are too many to number.
func (r *recent) combine(families []family, keys []*vector.Vector) bool {
	if r.failed >= trialBatches {
		if r.rested++; r.rested < restBatches {
			return false
		}
		r.failed, r.rested = 0, 0
	}
	r.codes = memory.Resize(r.codes, keys[0].Len)
	memory.Fill(r.codes, 1)
	stride := uint64(1)
	for _, f := range families {
		key, codes := keys[f.leader], r.codes
		if stride > math.MaxInt64/uint64(key.Dict.Len) {
			return false
		}
		for row, code := range key.Codes[:len(codes)] {
			codes[row] += uint64(code) * stride
		}
		stride *= uint64(key.Dict.Len)
	}
	r.entries = memory.Extend(r.entries, 1<<recentBits)
	return true
}

// lookUp sets the ids that it knows, and returns the other rows in the room of missed.
func (r *recent) lookUp(ids, missed []int32) []int32 {
	n := 0
	for row, code := range r.codes {
		entry := r.entry(code)
		ids[row], missed[n] = entry.group, int32(row)
		n += vector.Bit(entry.code != code)
	}
	r.failed = (r.failed + 1) * vector.Bit(2*n > len(ids))
	return missed[:n]
}

func (g *Grouper) assignByRecent(keys []*vector.Vector) bool {
	r := &g.byCodes.recent
	if !r.combine(g.byCodes.families, keys) {
		return false
	}
	g.missed = r.lookUp(g.ids, memory.Resize(g.missed, len(g.ids)))
	for i, group := range g.findMissed(keys) {
		row := g.missed[i]
		g.ids[row], *r.entry(r.codes[row]) = group, recentEntry{r.codes[row], group}
	}
	return true
}

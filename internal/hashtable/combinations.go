package hashtable

import (
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// mostCombinations bounds the array that dictionary codes index.
const mostCombinations = 1 << 20

// combinations remembers the group of each combination of codes, while the dictionaries stay the same.
type combinations struct {
	// dictionaries has, for each key, the ID of its dictionary and whose codes it shares.
	dictionaries, latest []uint64
	rows                 int // how many have come with those
	families             []family
	ids                  []int32
	codes, ranked        []int32
	recent               recent
}

// family is the keys that share their codes, as the columns of a join's table do.
type family struct {
	leader int     // the first of them
	ranks  []int32 // for each code, a smaller one that equal entries share; or nil
	size   int     // how many codes or ranks there are
}

// follow reports whether all keys have lasting dictionaries, and forgets what it knew of others.
func (c *combinations) follow(keys []*vector.Vector) bool {
	c.latest = c.latest[:0]
	for _, key := range keys {
		if key.Dict == nil || key.Dict.ID == 0 {
			return false
		}
		c.latest = append(c.latest, key.Dict.ID, uint64(slices.IndexFunc(keys, key.SharesCodes)))
	}
	if !slices.Equal(c.latest, c.dictionaries) {
		c.dictionaries, c.rows, c.ids = append(c.dictionaries[:0], c.latest...), 0, c.ids[:0]
		c.recent.entries = c.recent.entries[:0]
		c.findFamilies(keys)
	}
	return true
}

// combine returns one code a row, or nil unless there have been enough rows to pay for an array of all.
func (c *combinations) combine(keys []*vector.Vector) []int32 {
	if c.rows += keys[0].Len; len(c.ids) == 0 {
		if !c.shrink(keys) {
			return nil
		}
		c.ids = memory.Resize(c.ids, c.count())
		memory.Fill(c.ids, absent)
	}
	c.codes, c.ranked = memory.Resize(c.codes, keys[0].Len), memory.Resize(c.ranked, keys[0].Len)
	if len(c.families) == 0 {
		clear(c.codes)
		return c.codes
	}
	combined := c.families[0].codesOf(keys, c.codes)
	for _, f := range c.families[1:] {
		simd.MultiplyAdd(c.codes, combined, int32(f.size), f.codesOf(keys, c.ranked))
		combined = c.codes
	}
	return combined
}

func (c *combinations) findFamilies(keys []*vector.Vector) {
	c.families = c.families[:0]
	for i, key := range keys {
		if slices.IndexFunc(keys, key.SharesCodes) == i {
			c.families = append(c.families, family{leader: i, size: key.Dict.Len})
		}
	}
}

// shrink reports whether the rows so far pay for an array of all combinations. To get there, it ranks
// the dictionaries that they pay for: a join's table may have hundreds of rows, and only two years among them.
func (c *combinations) shrink(keys []*vector.Vector) bool {
	most := min(mostCombinations, windowPerRow*c.rows)
	for i := 0; len(c.families) > 1 && i < len(c.families) && c.count() > most; i++ {
		if f := &c.families[i]; f.ranks == nil && f.size <= min(c.rows, cachedSlots) {
			f.rank(keys)
		}
	}
	return c.count() <= most
}

// count stops growing past mostCombinations.
func (c *combinations) count() int {
	count := 1
	for _, f := range c.families {
		count = min(count*f.size, mostCombinations+1)
	}
	return count
}

func (f *family) rank(keys []*vector.Vector) {
	var entries []*vector.Vector
	var entryTypes []types.Type
	for _, key := range keys {
		if key.SharesCodes(keys[f.leader]) {
			if key.Dict.Len != f.size {
				return
			}
			entries, entryTypes = append(entries, key.Dict), append(entryTypes, key.Type)
		}
	}
	distinct := newTable(entryTypes)
	f.ranks = make([]int32, f.size)
	new(finder).find(&distinct, entries, f.ranks, true)
	f.size = distinct.keys.Len
}

func (f *family) codesOf(keys []*vector.Vector, scratch []int32) []int32 {
	if f.ranks == nil {
		return keys[f.leader].Codes
	}
	vector.Take(scratch, f.ranks, keys[f.leader].Codes)
	return scratch
}

package hashtable

import (
	"math/bits"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

const (
	// A bitmap may take this many bits for each key in it, and for each lookup that is expected.
	bitsPerKey    = 64
	bitsPerLookup = 4
	widestBitmap  = 1 << 30
	bloomBits     = 12 // at least, for each key
)

// KeySet holds the values of one column, but NULL, and perhaps a few more.
// It is immutable, plain data.
type KeySet struct {
	integers        bool
	least, greatest int64
	bitmap          vector.Bitmap // exactly the keys, from least on; nil if they are not dense integers
	bloom           []uint64
}

// NewKeySet returns the set of a flat vector's values, made to suit the expected number of lookups.
func NewKeySet(key *vector.Vector, lookups float64) *KeySet {
	s := newDenseSet(key, lookups)
	if s.bitmap != nil {
		return s
	}
	s.bloom = memory.Make[uint64](1 << bits.Len(uint(key.Len*bloomBits/64)))
	hashes := make([]uint64, min(key.Len, vector.BatchRows))
	_ = vector.BatchOf(key).Chunks(func(chunk *vector.Batch) error {
		vector.Hash(chunk.Columns, hashes[:chunk.Len])
		for _, hash := range hashes[:chunk.Len] {
			s.bloom[s.bloomWord(hash)] |= bloomMask(hash)
		}
		return nil
	})
	return s
}

// newDenseSet returns a set with bounds if the keys are integers, and a bitmap if they are dense too.
func newDenseSet(key *vector.Vector, lookups float64) *KeySet {
	s := &KeySet{integers: key.Layout.IsInteger()}
	if !s.integers {
		return s
	}
	values := key.Int64s(new([]int64))
	s.least, s.greatest = bounds(key, values)
	span := uint64(s.greatest - s.least)
	if float64(span) > min(bitsPerKey*float64(key.Len+1)+bitsPerLookup*lookups, widestBitmap) {
		return s
	}
	bitmap := vector.Bitmap(memory.Make[uint64](vector.Words(int(span) + 2)))
	for row, value := range values {
		if key.Valid.Allows(int32(row)) {
			bitmap.Set(int(value - s.least))
		}
	}
	s.bitmap = bitmap
	return s
}

func (s *KeySet) bloomWord(hash uint64) uint64 { return hash >> 32 & uint64(len(s.bloom)-1) }

func bloomMask(hash uint64) uint64 {
	return 1<<(hash>>8&63) | 1<<(hash>>14&63) | 1<<(hash>>20&63) | 1<<(hash>>26&63)
}

// Size returns the bytes held.
func (s *KeySet) Size() int64 { return 8 * int64(len(s.bitmap)+len(s.bloom)) }

// Excludes reports whether the set has surely no key between row i of two flat vectors.
func (s *KeySet) Excludes(least, greatest *vector.Vector, i int) bool {
	if !s.integers || !least.Layout.IsInteger() || !greatest.Layout.IsInteger() {
		return false
	}
	low, high := max(least.Int(i), s.least), min(greatest.Int(i), s.greatest)
	if low > high || s.bitmap == nil {
		return low > high
	}
	words := s.bitmap[(low-s.least)>>6 : (high-s.least)>>6+1]
	const longestSearch = 1 << 14
	for _, word := range words[:min(len(words), longestSearch)] {
		if word != 0 {
			return false
		}
	}
	return len(words) <= longestSearch
}

package hashtable

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/vector"
)

// Sieve is one goroutine's scratch space for testing keys against sets.
type Sieve struct {
	rows     []int32
	integers []int64 // the keys of the last search of a bitmap, or nil if their codes were searched
	scratch  []int64
	hashes   []uint64
	flags    []bool
	flat     vector.Vector

	memo    entryMemo[KeySet]
	entries vector.Bitmap // those that may be in the set
}

// Select returns the rows of key that may be in the set, valid until the next call.
func (v *Sieve) Select(s *KeySet, key *vector.Vector) []int32 {
	if !v.knowsEntries(s, key) {
		return v.selectByValue(s, key)
	}
	v.rows, v.integers = memory.Resize(v.rows, key.Len), nil
	return simd.SelectByCode(v.rows, v.entries, key.Codes)
}

func (v *Sieve) knowsEntries(s *KeySet, key *vector.Vector) bool {
	const entriesPerRow = 4
	return v.memo.knows(s, key, entriesPerRow, func(start int, entries *vector.Vector) {
		if start == 0 {
			v.entries = memory.Extend(v.entries[:0], max(vector.Words(key.Dict.Len), simd.RegisterWords))
		}
		for _, entry := range v.selectByValue(s, entries) {
			v.entries.Set(start + int(entry))
		}
	})
}

func (v *Sieve) selectByValue(s *KeySet, key *vector.Vector) []int32 {
	v.rows = memory.Resize(v.rows, key.Len)
	if s.bitmap == nil {
		return vector.SelectValid(v.selectInBloom(s, key), key)
	}
	v.integers = v.asIntegers(s, key)
	return vector.SelectValid(simd.SelectInBitmap(v.rows, s.bitmap, s.least, v.integers), key)
}

// asIntegers gives a decimal that is too wide a value that is not in the set.
func (v *Sieve) asIntegers(s *KeySet, key *vector.Vector) []int64 {
	if key.Base().Layout != vector.Int128s {
		return key.Int64s(&v.scratch)
	}
	v.scratch = memory.Resize(v.scratch, key.Len)
	for i := range v.scratch {
		flat, row := key.At(i)
		value, fits := flat.Decimal(row).Int64()
		if v.scratch[i] = value; !fits {
			v.scratch[i] = s.least - 1
		}
	}
	return v.scratch
}

func (v *Sieve) selectInBloom(s *KeySet, key *vector.Vector) []int32 {
	v.hashes = memory.Resize(v.hashes, key.Len)
	vector.Hash([]*vector.Vector{key.Flat(&v.flat)}, v.hashes)
	v.flags = memory.Resize(v.flags, key.Len)
	flags := v.flags[:len(v.hashes)]
	for row, hash := range v.hashes {
		flags[row] = bloomMask(hash)&^s.bloom[s.bloomWord(hash)] == 0
	}
	return simd.SelectTrue(v.rows, flags)
}

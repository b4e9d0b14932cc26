package exec

import (
	"math/bits"

	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// keyRanges deals the ranges of a dense integer key to partitions in turn. A partition's keys
// then index a small array, and the groups of a sorted input need no scattering.
type keyRanges struct {
	partitions int // a power of two
	widthBits  int
}

// newKeyRanges returns nil unless the keys are many, and expected to fill much of their span.
func newKeyRanges(keys []types.Type, size Estimate, partitions int) *keyRanges {
	const sparsest = 8
	if len(keys) != 1 || !keys[0].IsIntegral() || size.Groups <= groupsPerPartition || size.KeySpan == 0 || size.KeySpan > sparsest*size.Groups {
		return nil
	}
	r := &keyRanges{partitions: 1 << bits.Len(uint(partitions-1))}
	// The width has a bound, since a stray key may have stretched the span.
	r.widthBits = bits.Len(uint(min(size.KeySpan/float64(r.partitions-1), hashtable.CachedWindow-1)))
	return r
}

func (r *keyRanges) partition(key int64) int { return int(key>>(r.widthBits&63)) & (r.partitions - 1) }

type rangeScatterer struct {
	*scatterer
	*keyRanges
	integers []int64
}

func (r *keyRanges) newScatterer(budget *memory.Budget, columns []types.Type, out *spool) *rangeScatterer {
	s := &rangeScatterer{keyRanges: r}
	s.scatterer = newScatterer(budget, columns, r.partitions, out, func(batch *vector.Batch, partitions []int32) {
		key := batch.Columns[0]
		for row, value := range key.Int64s(&s.integers) {
			if partitions[row] = 0; key.Valid.Allows(int32(row)) {
				partitions[row] = int32(r.partition(value))
			}
		}
	})
	return s
}

func (s *rangeScatterer) write(from int, batch *vector.Batch) error {
	if key := batch.Columns[0]; batch.Len >= vector.BatchRows/2 && key.Base().Valid == nil {
		if least, greatest := simd.MinMax(key.Int64s(&s.integers)); least>>s.widthBits == greatest>>s.widthBits {
			return s.out.add(s.partition(least), batch.Clone(nil))
		}
	}
	return s.scatterer.write(from, batch)
}

package exec

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/vector"
)

// progress follows the integer keys that have ascended from batch to batch so far.
type progress struct {
	ascending []ascendingKey
	started   bool
	integers  []int64
}

type ascendingKey struct {
	column   int
	greatest int64
}

// advances reports whether such a key has grown, so that the groups of earlier batches are unlikely to come again.
func (p *progress) advances(keys []*vector.Vector) (grown bool) {
	for i := 0; !p.started && i < len(keys); i++ {
		p.ascending = append(p.ascending, ascendingKey{i, math.MinInt64})
	}
	p.started = true
	for i, followed := range slices.Backward(p.ascending) {
		if key := keys[followed.column]; key.Base().Layout.IsInteger() && key.Base().Valid == nil {
			if least, greatest := simd.MinMax(key.Int64s(&p.integers)); least >= followed.greatest {
				grown, p.ascending[i].greatest = grown || greatest > followed.greatest, greatest
				continue
			}
		}
		p.ascending = slices.Delete(p.ascending, i, i+1)
	}
	return grown
}

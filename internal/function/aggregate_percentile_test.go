package function

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectNthAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		keys, spread := make([]uint64, 1+random.IntN(2000)), uint64(1)<<random.IntN(20)
		items := make([]weighted, len(keys))
		for i := range keys {
			keys[i] = math.MaxUint64 - random.Uint64N(spread)
			items[i] = weighted{keys[i], int32(i)}
		}
		n := random.IntN(len(keys))
		once, twice := selectNth(items, int64(n), nil), selectNth(items, int64(2*n), func(int32) int64 { return 2 })
		if want := slices.Sorted(slices.Values(keys))[n]; keys[once] != want || keys[twice] != want {
			t.Fatalf("place %d of %d holds %d and %d, want %d", n, len(keys), keys[once], keys[twice], want)
		}
	}
}

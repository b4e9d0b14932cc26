package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortIsStable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for turn := range 300 {
		entries, mask, base := make([]Entry, r.IntN(1<<r.IntN(14))), r.Uint64()&r.Uint64()>>r.IntN(64), r.Uint64()
		for i := range entries {
			entries[i] = Entry{Word: base + r.Uint64()&mask>>(turn%2*r.IntN(64)), Row: int32(i)}
		}
		want := slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Compare(a.Word, b.Word) })
		if Sort(entries, make([]Entry, len(entries))); !slices.Equal(entries, want) {
			t.Fatalf("turn %d: %d entries are out of order", turn, len(entries))
		}
	}
}

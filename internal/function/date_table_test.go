package function

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDayTableGivesWhatItsFunctionDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, center := range []int32{0, 20_000, math.MinInt32, math.MaxInt32} {
		for _, spread := range []int32{1, 400, 30_000, math.MaxInt32} {
			computed := 0
			table := dayTable[int64]{compute: func(days int32) int64 { computed++; return 3 * int64(days) }}
			dates, got := make([]int32, 4096), make([]int64, 4096)
			for range 50 {
				for i := range dates {
					dates[i] = center + r.Int32N(spread) - spread/2
				}
				table.lookUp(got, dates)
				for i, days := range dates {
					if got[i] != 3*int64(days) {
						t.Fatalf("day %d gives %d", days, got[i])
					}
				}
			}
			if center == 0 && spread == 400 && computed > len(dates) {
				t.Errorf("%d results were computed for %d days", computed, spread)
			}
		}
	}
}

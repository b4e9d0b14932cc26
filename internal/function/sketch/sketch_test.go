package sketch

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestQuantilesStayWithinTheTolerance(t *testing.T) {
	const count, tolerance = 200_000, 0.001
	random := rand.New(rand.NewPCG(1, 2))
	var parts [3]Quantiles
	for _, rank := range random.Perm(count) {
		parts[rank%7%3].Add(float64(rank), tolerance)
	}
	var all Quantiles
	for i := range parts {
		all.Merge(parts[i].Append(nil, tolerance), tolerance)
	}
	for fraction := 0.0; fraction <= 1; fraction += 0.01 {
		if got := all.At(fraction, tolerance); math.Abs(got-fraction*count) > tolerance*count+1 {
			t.Errorf("the value at %.2f is %v", fraction, got)
		}
	}
	if all.Size() > count {
		t.Errorf("it takes %d bytes", all.Size())
	}
}

func TestDistinctHasNoBias(t *testing.T) {
	const precision, trials = 9, 50
	random := rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{10, 400, 700, 1500, 3000, 50_000} {
		var total int64
		for range trials {
			var halves [2]Distinct
			for i := range count {
				halves[i%2].Add(random.Uint64(), precision)
			}
			halves[0].Merge(halves[1].Append(nil))
			total += halves[0].Count()
		}
		if mean := float64(total) / trials; math.Abs(mean/float64(count)-1) > 0.025 {
			t.Errorf("%d values count as %.1f on average", count, mean)
		}
	}
}

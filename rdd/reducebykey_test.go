package rdd_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func TestReduceByKeyMatchesAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, distinct := range []int{1, 300, 60_000, 1 << 40} {
		keys, want := make([]string, 150_000), map[string]int{}
		for i := range keys {
			n := random.IntN(distinct)
			if keys[i] = strings.Repeat(fmt.Sprint(n), n%5); n%10_000 == 77 {
				keys[i] = strings.Repeat(keys[i], 10_000)
			}
			want[keys[i]]++
		}
		for _, memory := range []string{"1g", "200k"} {
			t.Run(fmt.Sprint(distinct, " keys in ", memory), func(t *testing.T) {
				c := start(t, "local[3]", "spark.driver.memory", memory)
				counts := c.Parallelize(keys, 5).MapToPair(func(key string) (string, int) { return key, 1 })
				wantPairs(t, counts.ReduceByKey(add, 1+random.IntN(400)), want)
				if spilled := c.Budget().Spilled() > 0; spilled != (memory == "200k") && distinct > 300 {
					t.Errorf("spilled: %v", spilled)
				}
			})
		}
	}
}

func TestStructKeys(t *testing.T) {
	type key struct {
		flag bool // followed by padding
		id   int64
		text [2]string
	}
	keyOf := func(n int) (key, int) { return key{n%2 == 0, int64(n % 3), [2]string{"ab"[:n%5%3], "ab"[n%5%3:]}}, n }
	want := map[key]int{}
	for n := range 1000 {
		k, v := keyOf(n)
		want[k] += v
	}
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		wantPairs(t, c.Parallelize(upTo(1000), 4).MapToPair(keyOf).ReduceByKey(add), want)
		wantPairs(t, c.Parallelize(upTo(9)).MapToPair(func(int) (struct{}, int) { return struct{}{}, 1 }).ReduceByKey(add),
			map[struct{}]int{{}: 9})
	})
}

func TestFloatKeysAreEqualAsInSpark(t *testing.T) {
	keys := []float64{math.NaN(), -math.NaN(), 0, math.Copysign(0, -1), 0}
	got := collect(t, start(t, "local[2]").Parallelize(keys).
		MapToPair(func(f float64) (float64, int) { return f, 1 }).ReduceByKey(add).
		Map(func(p rdd.Pair[float64, int]) string { return fmt.Sprint(p) }))
	if slices.Sort(got); fmt.Sprint(got) != "[{-0 1} {0 2} {NaN 2}]" {
		t.Error(got)
	}
}

var sharedOnes = []int{1, 1}

func TestCombiningInPlaceHarmsNothing(t *testing.T) {
	for _, memory := range []string{"1g", "100k"} {
		onEachMaster(t, func(t *testing.T, c *rdd.Context) {
			sums := c.Parallelize(upTo(30_000), 4).
				MapToPair(func(n int) (int, []int) { return n % 3000, sharedOnes }).
				ReduceByKey(func(a, b []int) []int { b[0], b[1] = a[0]+b[0], a[1]+b[1]; return b }, 2).
				MapToPair(func(p rdd.Pair[int, []int]) ([2]int, int) { p.Value[0]++; return [2]int(p.Value), 1 })
			for range 2 { // The second job reads the first one's shuffle again.
				wantPairs(t, sums.ReduceByKey(add), map[[2]int]int{{11, 10}: 3000})
			}
		}, "spark.driver.memory", memory)
	}
}

func TestAFailedSpillFailsTheJob(t *testing.T) {
	scratch := t.TempDir() + "/scratch"
	c := start(t, "local[2]", "spark.driver.memory", "100k", "spark.local.dir", scratch)
	if err := os.Remove(scratch); err != nil {
		t.Fatal(err)
	}
	_, err := c.Parallelize(upTo(100_000)).MapToPair(func(n int) (int, int) { return n, n }).ReduceByKey(add).Count(t.Context())
	if err == nil || !strings.Contains(err.Error(), "cannot spill") || c.Budget().Used() != 0 {
		t.Errorf("got %v, with %d bytes reserved", err, c.Budget().Used())
	}
}

package rdd_test

import (
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

// skewed gives the key 0 to nine in ten of n numbers, and the others keys of their own.
func skewed(c *rdd.Context, n int64) rdd.Pairs[int64, int64] {
	return c.Range(0, n, 1, 4).MapToPair(func(i int64) (int64, int64) { return i * (1 - min(i%10, 1)), i })
}

func TestAJoinTakesAKeyThatOutgrowsMemory(t *testing.T) {
	const n = 100_000
	c := start(t, "local[2]", "spark.driver.memory", "256k")
	type row = rdd.Pair[int64, rdd.Both[rdd.Optional[int64], rdd.Optional[int64]]]
	few := func(keys ...int64) rdd.Pairs[int64, int64] {
		return c.Parallelize(keys).MapToPair(func(key int64) (int64, int64) { return key, 1 })
	}
	const hot, hotSum, sum = n - n/10 + 1, n*(n-1)/2 - n*(n/10-1)/2, n * (n - 1) / 2
	for _, want := range []struct {
		keys      []int64
		rows, sum int64
	}{{[]int64{0, 0, 10, 11}, n + hot + 1, sum + hotSum}, {[]int64{11}, n + 1, sum}} {
		joined := few(want.keys...).FullOuterJoin(skewed(c, n))
		got := outcome(joined.Count(t.Context())) + outcome(joined.Map(func(r row) int64 { return r.Value.Right.Or(0) }).Reduce(t.Context(), func(a, b int64) int64 { return a + b }))
		if want := outcome(want.rows, nil) + outcome(want.sum, nil); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAGroupThatOutgrowsMemoryIsRefused(t *testing.T) {
	c := start(t, "local[2]", "spark.driver.memory", "1m")
	wantFailure(t, skewed(c, 50_000).MapValues(func(int64) string { return strings.Repeat("x", 1000) }).GroupByKey(), "no room for the values of one key")
}

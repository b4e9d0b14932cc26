package rdd_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/rdd"
)

type sortKey struct {
	text  string
	small int8
	flag  bool
	sizes [2]uint16
	ratio float32
}

func compareSortKeys(a, b sortKey) int {
	return cmp.Or(strings.Compare(a.text, b.text), cmp.Compare(a.small, b.small), strings.Compare(fmt.Sprint(a.flag), fmt.Sprint(b.flag)),
		slices.Compare(a.sizes[:], b.sizes[:]), cmp.Compare(a.ratio, b.ratio))
}

func TestSortByIsAStableSort(t *testing.T) {
	type row = rdd.Pair[sortKey, int]
	random := rand.New(rand.NewPCG(3, 4))
	texts := []string{"", "a", "a\x00", "a\x00\x00", "a\x01", "ab", "\xff", "a long text that others begin with"}
	// Keys that differ only after a long start all fall into one range, which is then merged from disk.
	for _, shared := range []string{"", strings.Repeat("=", 600)} {
		rows := make([]row, 6000)
		for i := range rows {
			rows[i] = row{sortKey{
				shared + texts[random.IntN(len(texts))], int8(random.IntN(3)*127 - 128), random.IntN(2) == 0,
				[2]uint16{uint16(255 + random.IntN(2)), uint16(random.IntN(2)) << 15}, float32(random.IntN(5))*1.5 - 3.5,
			}, i}
		}
		for order, sign := range map[rdd.Order]int{rdd.Ascending: 1, rdd.Descending: -1} {
			want := slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return sign * compareSortKeys(a.Key, b.Key) })
			for master, memory := range map[string]string{"local[3]": "1g", "local[2]": "100k", rddtest.Master: "1m"} {
				sorted := start(t, master, "spark.driver.memory", memory).Parallelize(rows, 7).SortBy(func(r row) sortKey { return r.Key }, order, 1+random.IntN(5))
				if !slices.Equal(collect(t, sorted), want) {
					t.Errorf("%s, descending %v, after %d bytes: the order is wrong", master, order, len(shared))
				}
			}
		}
	}
}

func TestNumbersSortAsInSpark(t *testing.T) {
	c := start(t, "local[2]")
	floats := c.Parallelize([]float64{math.NaN(), 0, math.Inf(1), -math.NaN(), math.Copysign(0, -1), -1e-300, math.Inf(-1), 2})
	wantText(t, floats.SortBy(func(f float64) float64 { return f }, rdd.Ascending), "[-Inf -1e-300 -0 0 2 +Inf NaN NaN]")
	ints := c.Parallelize([]int64{0, math.MaxInt64, -1, math.MinInt64})
	wantText(t, ints.SortBy(func(n int64) int64 { return n }, rdd.Descending), "[9223372036854775807 0 -1 -9223372036854775808]")
}

func TestSortsAreLazyAndBalanced(t *testing.T) {
	c := start(t, "local[2]")
	seen := c.Counter()
	skewed := c.Range(0, 1000, 1, 5).Union(c.Range(0, 99_000, 1, 1)).Map(func(n int64) int64 { seen.Add(1); return n * n })
	sorted := skewed.SortBy(func(n int64) int64 { return n }, rdd.Ascending, 4)
	if seen.Value() != 0 {
		t.Error("a job ran before any action")
	}
	for _, partition := range collect(t, rdd.Glom(sorted)) {
		if len(partition) < 22_000 || len(partition) > 28_000 {
			t.Errorf("a partition has %d of 100,000 elements", len(partition))
		}
	}
}

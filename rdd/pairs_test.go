package rdd_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func byDigit(c *rdd.Context, n, partitions int) rdd.Pairs[int, int] {
	return rdd.KeyBy(c.Parallelize(upTo(n), partitions), func(n int) int { return n % 10 })
}

// stagesOf returns the number of stages that counting r runs.
func stagesOf[T any](t *testing.T, r *rdd.RDD[T]) (stages int) {
	t.Helper()
	stop := r.Context().Listen(func(e rdd.Event) {
		if e.Kind == rdd.StageStarted {
			stages++
		}
	})
	if _, err := r.Count(t.Context()); err != nil {
		t.Fatal(err)
	}
	stop()
	return stages
}

func TestNoShuffleWhereThePartitionerFits(t *testing.T) {
	c := start(t, "local[2]")
	checkpoint, err := byDigit(c, 50, 2).ReduceByKey(add, 3).Checkpoint(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, laidOut := range []rdd.Pairs[int, int]{
		byDigit(c, 100, 2).PartitionBy(rdd.HashPartitioner[int](3)),
		byDigit(c, 100, 2).PartitionBy(rdd.CustomPartitioner(3, func(key int) int { return key % 3 })),
		byDigit(c, 100, 2).SortByKey(rdd.Descending, 3),
		rdd.AsPairs(checkpoint),
	} {
		stagesOf(t, laidOut.RDD)
		kept := laidOut.MapValues(func(n int) int { return -n }).Filter(func(rdd.Pair[int, int]) bool { return true }).ReduceByKey(add)
		grouped := rdd.AsPairs(rdd.AsPairs(kept.Sample(1, 0)).GroupByKey()).PartitionBy(laidOut.Partitioner())
		got := []int{
			stagesOf(t, rdd.AsPairs(laidOut.Join(grouped)).CoGroup(kept)),
			stagesOf(t, byDigit(c, 5, 4).Join(laidOut)),
			stagesOf(t, laidOut.ReduceByKey(add, 4).RDD),
			stagesOf(t, laidOut.MapToPair(func(p rdd.Pair[int, int]) (int, int) { return p.Value, p.Key }).GroupByKey()),
		}
		if !slices.Equal(got, []int{1, 2, 2, 2}) {
			t.Errorf("ran %v stages after\n%s", got, laidOut.Lineage())
		}
	}
	if got := stagesOf(t, rdd.AsPairs(checkpoint).GroupByKey(3)); got != 1 {
		t.Errorf("an equal hash partitioner ran %d stages", got)
	}
}

func TestPartitionersPlaceKeys(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		pairs := byDigit(c, 10, 1)
		wantText(t, rdd.Glom(pairs.PartitionBy(rdd.CustomPartitioner(4, func(key int) int { return key % 3 })).Keys()), "[[0 3 6 9] [1 4 7] [2 5 8] []]")
		wantText(t, rdd.Glom(pairs.PartitionBy(rdd.RangePartitioner(2, pairs)).Values()), "[[0 1 2 3 4] [5 6 7 8 9]]")
	})
}

func TestPairActions(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		counts, err := byDigit(c, 12, 3).Filter(func(p rdd.Pair[int, int]) bool { return p.Key < 3 }).CountByKey(t.Context())
		if err != nil || !maps.Equal(counts, map[int]int64{0: 2, 1: 2, 2: 1}) {
			t.Error(counts, err)
		}
	})
}

func TestJoinsPrintAsInSpark(t *testing.T) {
	c, out := start(t, "local"), t.TempDir()+"/out"
	left := rdd.AsPairs(c.Parallelize([]rdd.Pair[string, float64]{{"a", 1e7}, {"b", 2}}))
	right := rdd.AsPairs(c.Parallelize([]rdd.Pair[string, []int]{{"a", []int{1, 2}}}))
	if err := rdd.AsPairs(left.LeftOuterJoin(right)).SortByKey(rdd.Ascending).SaveAsTextFile(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	wantText(t, c.TextFile(out), "[(a,(1.0E7,Some(List(1, 2)))) (b,(2.0,None))]")
}

func TestValuesThatAreHandedOutAreCopies(t *testing.T) {
	c := start(t, "local[2]")
	ones := byDigit(c, 20, 2).MapValues(func(int) []int { return sharedOnes })
	bumped := ones.Join(ones).Map(func(p rdd.Pair[int, rdd.Both[[]int, []int]]) int {
		p.Value.Left[0]++
		p.Value.Right[0]++
		return p.Value.Left[0] + p.Value.Right[0]
	})
	for range 2 {
		wantText(t, bumped.Distinct(), "[4]")
	}
}

// With 300 partitions each is one bucket, which these keys alone fill many times past the budget.
func TestLargeBucketsStayWithinTheBudget(t *testing.T) {
	const size, limit = 60_000, 256 << 10
	c := start(t, "local", "spark.driver.memory", fmt.Sprint(limit, "b"))
	crowded := rdd.CustomPartitioner(300, func(int64) int { return 7 })
	pairs := rdd.KeyBy(c.Range(0, size, 1, 3), func(n int64) int64 { return n / 2 }).PartitionBy(crowded)
	var peak int64
	watch := func(n int64) int64 {
		peak = max(peak, c.Budget().Used())
		return n
	}
	for name, r := range map[string]*rdd.RDD[int64]{
		"GroupByKey": pairs.GroupByKey().Map(func(p rdd.Pair[int64, []int64]) int64 { return p.Value[0] + p.Value[1] }),
		"Join": pairs.FullOuterJoin(pairs).Map(func(p rdd.Pair[int64, rdd.Both[rdd.Optional[int64], rdd.Optional[int64]]]) int64 {
			return p.Value.Left.Value * (p.Value.Right.Value % 2)
		}),
		"AggregateByKey": pairs.AggregateByKey([]int64{0}, func(a []int64, n int64) []int64 { return []int64{a[0] + n} },
			func(a, b []int64) []int64 { return []int64{a[0] + b[0]} }).MapValues(func(a []int64) int64 { return a[0] }).Values(),
	} {
		peak = 0
		sum, err := r.Map(watch).Reduce(t.Context(), func(a, b int64) int64 { return a + b })
		if err != nil || sum != size*(size-1)/2 || peak > 2*limit {
			t.Errorf("%s: got %d, %v, with %d bytes reserved at most", name, sum, err, peak)
		}
	}
	oneKey := rdd.KeyBy(c.Range(0, size, 1, 3), func(int64) bool { return true })
	wantText(t, rdd.AsPairs(oneKey.GroupByKey()).MapValues(func(all []int64) int { return len(all) }).RDD, "[{true 60000}]")
}

func TestLineage(t *testing.T) {
	c := start(t, "local[2]")
	_, _, line, _ := runtime.Caller(0)
	sums := c.Parallelize(upTo(9), 4).SetName("digits").MapToPair(func(n int) (int, int) { return n, n }).ReduceByKey(add, 3).Cache()
	other := rdd.KeyBy(rdd.New(c, batches{2}), func(*batch) int { return 0 })
	got := rdd.AsPairs(sums.Join(other)).CoGroup(sums).Lineage()
	want := strings.NewReplacer("@1", fmt.Sprint("at pairs_test.go:", line+1), "@2", fmt.Sprint("at pairs_test.go:", line+2), "@3", fmt.Sprint("at pairs_test.go:", line+3)).Replace(
		`(3) CoGroup @3
|- (3) Join @3
|  |- (3) ReduceByKey @1 [MEMORY_ONLY]
|  |  +- (4) MapToPair @1
|  |     (4) Parallelize @1 "digits"
|  +- (2) KeyBy @2
|     (2) rdd_test.batches @2
|- (3) ReduceByKey @1 [MEMORY_ONLY], as above
`)
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

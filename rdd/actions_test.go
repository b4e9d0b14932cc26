package rdd_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func byTens(a, b int) int { return a/10 - b/10 }

func TestActionsMatchLoops(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		ctx, random := t.Context(), rand.New(rand.NewPCG(7, 8))
		for _, size := range []int{1, 3, 50, 9000} {
			numbers, n := random.Perm(size), random.IntN(size+3)
			r, texts := c.Parallelize(numbers, 1+random.IntN(12)), make([]string, size)
			for i, number := range numbers {
				texts[i] = strconv.Itoa(number)
			}
			check := func(action, got string, want any) {
				if got != outcome(want, nil) {
					t.Errorf("%s of %d elements: got %.80s", action, size, got)
				}
			}
			check("Take", outcome(r.Take(ctx, n)), numbers[:min(n, size)])
			check("First", outcome(r.First(ctx)), numbers[0])
			check("TakeOrdered", outcome(r.TakeOrdered(ctx, n, byTens)), slices.SortedStableFunc(slices.Values(numbers), byTens)[:min(n, size)])
			check("Top", outcome(r.Top(ctx, 2, cmp.Compare)), []int{size - 1, size - 2}[:min(2, size)])
			check("Reduce", outcome(r.Map(strconv.Itoa).Reduce(ctx, func(a, b string) string { return a + " " + b })), strings.Join(texts, " "))
			check("Fold", outcome(r.Fold(ctx, 1, add)), size*(size-1)/2+r.NumPartitions()+1)
			gather := func(all []int, n int) []int { return append(all, n) }
			check("Aggregate", outcome(r.Aggregate(ctx, make([]int, 0, 9), gather, func(a, b []int) []int { return append(a, b...) })), numbers)
			var streamed []int
			for number, err := range r.All(ctx) {
				if streamed = append(streamed, number); err != nil {
					t.Fatal(err)
				}
			}
			check("All", outcome(streamed, nil), numbers)
		}
	}, "spark.driver.memory", "20k")
}

func TestActionsOnNothing(t *testing.T) {
	c, ctx := start(t, "local[2]"), t.Context()
	for _, empty := range []*rdd.RDD[string]{c.Parallelize([]string{}), c.TextFile(t.TempDir()).Distinct().SortBy(strings.ToLower, rdd.Ascending)} {
		got := []string{
			outcome(empty.First(ctx)), outcome(empty.Reduce(ctx, greater)), outcome(empty.Fold(ctx, "zero", greater)),
			outcome(empty.Take(ctx, 1)), outcome(empty.Top(ctx, 1, strings.Compare)), outcome(rdd.ZipWithIndex(empty.Repartition(2)).Count(ctx)),
		}
		if want := " the RDD is empty| the RDD is empty|zero <nil>|[] <nil>|[] <nil>|0 <nil>"; strings.Join(got, "|") != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestActionsKeepNoReusedElement(t *testing.T) {
	source := rdd.New(start(t, "local"), batches{5}).Coalesce(1)
	first := func(b *batch) int { return b.columns[0][0] }
	reduced, reduceErr := source.Reduce(t.Context(), func(a, _ *batch) *batch { return a })
	least, topErr := source.TakeOrdered(t.Context(), 1, func(a, b *batch) int { return first(a) - first(b) })
	if reduceErr != nil || topErr != nil || first(reduced) != 0 || first(least[0]) != 0 {
		t.Error(reduced, reduceErr, least, topErr)
	}
	passed := source.MapPartitions(func(p *rdd.Partition[*batch], yield func(*batch) bool) error {
		p.All()(yield)
		return nil
	})
	wantText(t, passed.Map(first), "[0 1 2 3 4]")
}

func TestTakeAndAllComputeOnlyWhatTheyNeed(t *testing.T) {
	c := start(t, "local[2]")
	failing := c.Parallelize(upTo(100), 10).Map(func(n int) int { return n + 0*explodeAt77(n) })
	if got := outcome(failing.Take(t.Context(), 12)); got != outcome(upTo(12), nil) {
		t.Error(got)
	}
	for n, err := range failing.All(t.Context()) {
		if err != nil {
			t.Fatal(err)
		} else if n == 25 {
			break
		}
	}
	var last error
	for _, last = range failing.All(t.Context()) {
	}
	if _, ok := errors.AsType[*rdd.PanicError](last); !ok || c.Budget().Used() != 0 {
		t.Errorf("got %v, with %d bytes reserved", last, c.Budget().Used())
	}
}

func TestAPanicOnTheDriverIsAnError(t *testing.T) {
	_, err := start(t, "local").Parallelize(upTo(2), 2).Reduce(t.Context(), func(a, b int) int { return b / a })
	if _, ok := errors.AsType[*rdd.PanicError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestForeach(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		type counter = *rdd.Accumulator[int64]
		numbers, sum, partitions := c.Range(0, 5, 1, 8), c.Counter(), c.Counter()
		eachErr := numbers.Foreach(t.Context(), rdd.With(sum, func(sum counter, n int64) error { sum.Add(n); return nil }))
		partitionErr := numbers.ForeachPartition(t.Context(), rdd.With(partitions, func(all counter, _ *rdd.Partition[int64]) error { all.Add(1); return nil }))
		if got := fmt.Sprint(sum.Value(), partitions.Value(), eachErr, partitionErr); got != "10 8 <nil> <nil>" {
			t.Error(got)
		}
		if err := numbers.Foreach(t.Context(), func(int64) error { return errSink }); !errors.Is(err, errSink) {
			t.Errorf("got %v", err)
		}
	})
}

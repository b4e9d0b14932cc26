package rdd_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func TestTransformationsKeepOrder(t *testing.T) {
	var want []string
	for n := 0; n < 5000; n += 7 {
		want = append(want, slices.Repeat([]string{fmt.Sprint(n)}, n%2000)...)
	}
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		got := c.Parallelize(upTo(5000), 7).
			Filter(func(n int) bool { return n%7 == 0 }).
			Map(func(n int) rdd.Pair[string, int] { return rdd.Pair[string, int]{Key: fmt.Sprint(n), Value: n % 2000} }).
			FlatMap(func(p rdd.Pair[string, int]) []string { return slices.Repeat([]string{p.Key}, p.Value) })
		if !slices.Equal(collect(t, got), want) {
			t.Error("the elements differ")
		}
		if n, err := got.Count(t.Context()); n != int64(len(want)) || err != nil {
			t.Errorf("Count = %d, %v; want %d", n, err, len(want))
		}
	})
}

func TestUnion(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		a, none := c.Parallelize([]string{"a", "b"}, 3), c.TextFile(t.TempDir())
		all := rdd.Union(none, a, none, a.Map(strings.ToUpper), a)
		if got := strings.Join(collect(t, all), ""); got != "abABab" || all.NumPartitions() != 9 {
			t.Errorf("got %q in %d partitions", got, all.NumPartitions())
		}
	})
}

func TestChangingAnElementHarmsNoSource(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		rows := [][]int{{1}, {2}}
		doubled := c.Parallelize(rows).Map(func(row []int) []int { row[0] *= 2; return row })
		rows[0][0] = 100
		for range 2 {
			if got := collect(t, doubled); !reflect.DeepEqual(got, [][]int{{2}, {4}}) {
				t.Errorf("got %v", got)
			}
		}
	})
}

func TestRunJobOnChosenPartitions(t *testing.T) {
	first := func(p *rdd.Partition[int]) (string, error) {
		for n := range p.All() {
			return fmt.Sprint(p.Index, ":", n), nil
		}
		return "empty", nil
	}
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		r := c.Parallelize([]int{10, 20, 30}, 4)
		if got, err := c.RunJob(t.Context(), r, []int{3, 0, 1}, first); fmt.Sprint(got, err) != "[3:30 empty 1:10] <nil>" {
			t.Error(got, err)
		}
		if got, err := c.RunJob(t.Context(), r, []int{}, first); len(got) != 0 || err != nil {
			t.Error(got, err)
		}
		for _, wrong := range [][]int{{4}, {-1}, {1, 1}} {
			if _, err := c.RunJob(t.Context(), r, wrong, first); err == nil {
				t.Errorf("partitions %v are accepted", wrong)
			}
		}
	})
}

func TestWrongArgumentsFailTheAction(t *testing.T) {
	c, other := start(t, "local"), start(t, "local")
	one := c.Parallelize([]int{1})
	type withPointer struct{ P *int }
	for want, r := range map[string]*rdd.RDD[int]{
		"Parallelize takes one number of partitions": c.Parallelize([]int{1}, 0),
		"another context": rdd.Union(one, other.Parallelize([]int{2})),
		"Path does not exist": c.TextFile(t.TempDir() + "/none").
			MapToPair(func(string) (int, int) { return 0, 0 }).ReduceByKey(add).
			Map(func(p rdd.Pair[int, int]) int { return p.Value }),
		"cannot be a key": one.MapToPair(func(int) (withPointer, int) { return withPointer{}, 1 }).ReduceByKey(add).
			Map(func(p rdd.Pair[withPointer, int]) int { return p.Value }),
	} {
		if _, err := r.Count(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDeepLineage(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		r := c.Parallelize([]int{0}, 1)
		for range 10_000 {
			r = r.Map(func(n int) int { return n + 1 })
		}
		if got := collect(t, r); got[0] != 10_000 {
			t.Error(got)
		}
	})
}

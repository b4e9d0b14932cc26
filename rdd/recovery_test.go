package rdd_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gosql/gosql/rdd"
)

func startCluster(t *testing.T, settings ...string) *rdd.Context {
	return start(t, "local-cluster[3,1,256]", append([]string{"spark.task.maxFailures", "4"}, settings...)...)
}

// slowly gives every executor a share of the partitions.
func slowly(c *rdd.Context, n, partitions int) *rdd.RDD[int] {
	return c.Parallelize(upTo(n), partitions).MapPartitions(func(p *rdd.Partition[int], yield func(int) bool) error {
		time.Sleep(5 * time.Millisecond)
		p.All()(yield)
		return nil
	})
}

// killOne has an executor killed, and returns once the driver knows.
func killOne(t *testing.T, c *rdd.Context) {
	t.Helper()
	_, err := c.Parallelize(upTo(1), 1).Filter(rdd.With(t.TempDir()+"/died", func(marker string, _ int) bool {
		return !once(marker) || syscall.Kill(os.Getpid(), syscall.SIGKILL) == nil
	})).Count(t.Context())
	if err != nil {
		t.Fatal(err)
	}
}

// computedBy returns the partitions that each stage of some work has had to compute.
func computedBy(c *rdd.Context, work func()) (counts []int) {
	stop := c.Listen(func(e rdd.Event) {
		if e.Kind == rdd.StageStarted {
			counts = append(counts, e.Partitions)
		}
	})
	work()
	stop()
	return counts
}

func TestOnlyWhatALostExecutorHeldIsComputedAgain(t *testing.T) {
	c := startCluster(t)
	sums := countByDigit(slowly(c, 3000, 30))
	before := collect(t, sums.RDD)
	killOne(t, c)
	var after []rdd.Pair[int, int]
	counts := computedBy(c, func() { after = collect(t, sums.RDD) })
	byKey := func(a, b rdd.Pair[int, int]) int { return a.Key - b.Key }
	if !slices.Equal(slices.SortedFunc(slices.Values(before), byKey), slices.SortedFunc(slices.Values(after), byKey)) || len(counts) != 2 || counts[0] >= 30 {
		t.Errorf("got %v after %v, from stages of %v partitions", after, before, counts)
	}
}

func TestUnrepeatableShufflesLoseAndDoubleNothing(t *testing.T) {
	const n = 3000
	byChance := func(r *rdd.RDD[int]) *rdd.RDD[int] {
		return r.MapToPair(func(n int) (int, int) { return rand.IntN(1000), n }).PartitionBy(rdd.HashPartitioner[int](12)).Values()
	}
	dealt := func(r *rdd.RDD[int]) *rdd.RDD[int] { return r.Repartition(7) }
	for name, mix := range map[string]func(*rdd.RDD[int]) *rdd.RDD[int]{"by chance": byChance, "dealt": dealt} {
		for after, keep := range map[string]func(*rdd.RDD[int]) *rdd.RDD[int]{
			"cached": (*rdd.RDD[int]).Cache,
			"shuffled": func(r *rdd.RDD[int]) *rdd.RDD[int] {
				return r.MapToPair(func(n int) (int, bool) { return n, true }).PartitionBy(rdd.HashPartitioner[int](5)).Keys()
			},
		} {
			c := startCluster(t)
			numbers := keep(mix(slowly(c, n, 31)))
			for losses := range 3 {
				if got := slices.Sorted(slices.Values(collect(t, numbers))); !slices.Equal(got, upTo(n)) {
					t.Fatalf("%s and %s: %d elements, %d of them distinct, after %d losses", name, after, len(got), len(slices.Compact(got)), losses)
				}
				killOne(t, c)
			}
			c.Stop()
		}
	}
}

func TestALoopOverAChangedShuffleFails(t *testing.T) {
	c := startCluster(t)
	var failure error
	seen := 0
	for _, err := range slowly(c, 3000, 31).Repartition(12).All(t.Context()) {
		if failure, seen = err, seen+1; seen == 1 {
			killOne(t, c)
		}
	}
	if !errors.Is(failure, rdd.ErrInputChanged) {
		t.Errorf("got %v after %d elements", failure, seen)
	}
}

func TestPersistedPartitionsAreReadWhereTheyLie(t *testing.T) {
	c := startCluster(t, "spark.locality.wait", "1h")
	computed := c.Counter()
	numbers := slowly(c, 300, 30).Filter(rdd.With(computed, func(computed *rdd.Accumulator[int64], _ int) bool {
		computed.Add(1)
		return true
	})).Cache()
	for range 3 {
		collect(t, numbers.Map(func(n int) int { return -n }))
	}
	if kept := c.Persisted(); computed.Value() != 300 || kept[0].Partitions != 30 || kept[0].ExecutorBytes == 0 {
		t.Errorf("%d elements were computed, and %+v is kept", computed.Value(), kept)
	}
	killOne(t, c)
	if got := collect(t, numbers); len(got) != 300 || computed.Value() == 300 || computed.Value() >= 600 {
		t.Errorf("got %d elements of %d computed", len(got), computed.Value())
	}
}

func TestAPartitionThatKillsItsExecutorsFailsWithTheirLog(t *testing.T) {
	c := startCluster(t)
	wantFailure(t, c.Parallelize(upTo(1), 1).Filter(func(int) bool {
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(7)
		return true
	}), "exit status 7\n    last words")
	wantText(t, c.Parallelize(upTo(3)), "[0 1 2]")
}

func TestASilentExecutorIsReplaced(t *testing.T) {
	c := startCluster(t, "spark.executor.heartbeatInterval", "1s", "spark.network.timeout", "1s")
	wantText(t, c.Parallelize(upTo(3), 3).Filter(rdd.With(t.TempDir()+"/stopped", func(marker string, _ int) bool {
		if once(marker) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
			time.Sleep(time.Hour)
		}
		return true
	})), "[0 1 2]")
}

func TestOnlyOneOfTwoAttemptsCommits(t *testing.T) {
	c, out := startCluster(t, "spark.speculation", "true"), t.TempDir()+"/out"
	hanging := slowly(c, 200, 20).Filter(rdd.With(t.TempDir()+"/hung", func(marker string, n int) bool {
		if n == 155 && once(marker) {
			time.Sleep(time.Hour)
		}
		return true
	}))
	if err := hanging.SaveAsTextFile(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(collect(t, c.TextFile(out)), " "), strings.Trim(fmt.Sprint(upTo(200)), "[]"); got != want {
		t.Errorf("got %s", got)
	}
}

package rdd_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/rdd"
)

// counted returns some numbers, and how many of them have been computed.
func counted(c *rdd.Context, n, partitions int) (*rdd.RDD[int], *rdd.Accumulator[int64]) {
	computed := c.Counter()
	return c.Range(0, int64(n), 1, partitions).Map(func(n int64) int { return int(n) }).Map(rdd.With(computed, func(computed *rdd.Accumulator[int64], n int) int {
		computed.Add(1)
		return n
	})), computed
}

// once reports true to the first caller in any process.
func once(marker string) bool { return os.Mkdir(marker, 0o700) == nil }

func TestARetriedTaskCountsOnce(t *testing.T) {
	for _, master := range []string{"local[2,2]", rddtest.Master} {
		numbers, computed := counted(start(t, master, "spark.task.maxFailures", "2"), 1000, 20)
		flaky := numbers.Filter(rdd.With(t.TempDir()+"/failed", func(marker string, n int) bool {
			if n == 640 && once(marker) {
				panic("flaky")
			}
			return true
		}))
		if got := outcome(flaky.Count(t.Context())); got != "1000 <nil>" || computed.Value() != 1000 {
			t.Errorf("%s: got %s, and counted %d", master, got, computed.Value())
		}
	}
}

func TestAStageThatIsComputedAgainCountsOnce(t *testing.T) {
	numbers, computed := counted(start(t, rddtest.Master, "spark.task.maxFailures", "2"), 1000, 9)
	dying := countByDigit(numbers).Filter(rdd.With(t.TempDir()+"/died", func(marker string, _ rdd.Pair[int, int]) bool {
		if once(marker) {
			os.Exit(1)
		}
		return true
	}))
	if got := outcome(dying.Count(t.Context())); got != "10 <nil>" || computed.Value() != 1000 {
		t.Errorf("got %s, and counted %d", got, computed.Value())
	}
}

func mergeCounts(a, b map[string]int) map[string]int {
	for key, n := range b {
		a[key] += n
	}
	return a
}

func TestAccumulatorsOfAnyType(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		type tally = *rdd.Accumulator[map[string]int]
		words := c.Accumulator(map[string]int{}, mergeCounts)
		words.Add(map[string]int{"driver": 1})
		err := c.Parallelize([]string{"a b", "b c b"}).Foreach(t.Context(), rdd.With(words, func(words tally, line string) error {
			var helpers sync.WaitGroup
			for word := range strings.FieldsSeq(line) {
				helpers.Go(func() { words.Add(map[string]int{word: 1}) })
			}
			helpers.Wait()
			return nil
		}))
		words.Value()["a"] = 99
		if got := words.Value(); err != nil || !maps.Equal(got, map[string]int{"driver": 1, "a": 1, "b": 3, "c": 1}) {
			t.Error(got, err)
		}
		wantFailure(t, c.Range(0, 1, 1).Map(rdd.With(words, func(words tally, _ int64) int { return len(words.Value()) })), "only the driver")
	})
}

func TestListenersSeeEachStep(t *testing.T) {
	c := start(t, "local")
	var got []string
	var partitions int
	var written, read int64
	stop := c.Listen(func(e rdd.Event) {
		if written, read = written+e.ShuffleWritten, read+e.ShuffleRead*(2-e.Job); e.Kind == rdd.PartitionEnded {
			partitions++
			return
		}
		got = append(got, strings.TrimSpace(fmt.Sprint(e.Job, " ", e.Kind, " ", e.Partitions, e.Err != nil, " ", e.Name)))
	})
	counts := byDigit(c, 100, 4).ReduceByKey(add, 3)
	collect(t, counts.RDD)
	wantFailure(t, counts.Map(func(rdd.Pair[int, int]) int { panic("no") }), "no")
	stop()
	collect(t, counts.RDD)
	c.Stop()
	if partitions != 4+3 || written == 0 || read != written {
		t.Errorf("%d partitions ended, and the first job wrote %d bytes and read %d", partitions, written, read)
	}
	want := `1 job started 0 false ReduceByKey → Collect
1 stage started 4 false Parallelize → KeyBy → ReduceByKey
1 task started 0 false
1 task ended 4 false
1 stage ended 4 false
1 stage started 3 false ReduceByKey → Collect
1 task started 0 false
1 task ended 3 false
1 stage ended 3 false
1 job ended 0 false
2 job started 0 false ReduceByKey → Map → Count
2 stage started 3 false ReduceByKey → Map → Count
2 task started 0 false
2 task ended 1 true
2 stage ended 0 true
2 job ended 0 true`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

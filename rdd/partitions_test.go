package rdd_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func TestRange(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		wantText(t, rdd.Glom(c.Range(1, 11, 2, 2)), "[[1 3] [5 7 9]]")
		wantText(t, c.Range(5, -4, -3), "[5 2 -1]")
		wantText(t, c.Range(5, 5, 1).Union(c.Range(5, 9, -1)), "[]")
		wantText(t, c.Range(math.MinInt64, math.MaxInt64, math.MaxInt64), "[-9223372036854775808 -1 9223372036854775806]")
		wantText(t, c.Range(math.MaxInt64, math.MinInt64, math.MinInt64), "[9223372036854775807 -1]")
	})
}

func TestMapPartitions(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		sums := c.Parallelize([]int{1, 2, 3}, 4).MapPartitions(func(p *rdd.Partition[int], yield func(string) bool) error {
			yield(fmt.Sprint(p.Index, slices.Collect(p.All())))
			return p.Task.Context().Err()
		})
		wantText(t, sums, "[0 [] 1 [1] 2 [2] 3 [3]]")

		endless := c.Range(0, math.MaxInt64, 1, 1)
		careless := endless.MapPartitions(func(p *rdd.Partition[int64], yield func(int64) bool) error {
			for n := range p.All() {
				yield(2 * n)
			}
			for yield(-1) {
			}
			return nil
		})
		if got := outcome(careless.Take(t.Context(), 3)); got != "[0 2 4] <nil>" {
			t.Error(got)
		}
	})
}

func TestErrorsOfFunctionsFailTheJob(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		digits := func(text string) ([]int, error) {
			n, err := strconv.Atoi(text)
			return []int{n / 10, n % 10}, err
		}
		good, bad := c.Parallelize([]string{"10", "01"}), c.Parallelize([]string{"1", "x"})
		wantText(t, good.TryMap(strconv.Atoi), "[10 1]")
		wantText(t, good.TryFlatMap(digits), "[1 0 0 1]")
		wantText(t, c.Parallelize([]string{"true", "0", "1"}).TryFilter(strconv.ParseBool), "[true 1]")
		ignoring := bad.TryMap(strconv.Atoi).MapPartitions(func(p *rdd.Partition[int], yield func(int) bool) error {
			yield(len(slices.Collect(p.All())))
			return nil
		})
		for i, r := range []*rdd.RDD[int]{
			bad.TryMap(strconv.Atoi).Distinct(), bad.TryFlatMap(digits).Cache(), ignoring,
			bad.TryFilter(strconv.ParseBool).Map(func(string) int { return 0 }).SortBy(func(n int) int { return n }, rdd.Ascending),
			good.MapPartitions(func(*rdd.Partition[string], func(int) bool) error { return strconv.ErrSyntax }),
			rdd.Zip(good, bad.TryMap(strconv.Atoi)).Map(func(p rdd.Pair[string, int]) int { return p.Value }),
		} {
			if _, err := r.Count(t.Context()); !errors.Is(err, strconv.ErrSyntax) {
				t.Errorf("RDD %d: got %v", i, err)
			}
		}
	})
}

func TestCoalesceAndRepartition(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		numbers := c.Parallelize(upTo(5), 5)
		wantText(t, rdd.Glom(numbers.Coalesce(2)), "[[0 1] [2 3 4]]")
		wantText(t, rdd.Glom(numbers.Coalesce(9)), "[[0] [1] [2] [3] [4]]")
		// Partitions of one element each must not all begin at the same place.
		for _, partition := range collect(t, rdd.Glom(c.Parallelize(upTo(40), 40).Union(c.Parallelize(upTo(4000), 1)).Repartition(4))) {
			if len(partition) < 1008 || len(partition) > 1012 {
				t.Errorf("a partition has %d of 4,040 elements", len(partition))
			}
		}
	})
}

func TestZips(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		wantText(t, rdd.ZipWithIndex(c.Parallelize([]string{"a", "b", "c"}, 5).SortBy(strings.ToUpper, rdd.Descending)), "[{c 0} {b 1} {a 2}]")
		wantText(t, rdd.Cartesian(c.Range(0, 2, 1, 1), c.Parallelize([]string{"a", "b", "c"}, 2)), "[{0 a} {1 a} {0 b} {0 c} {1 b} {1 c}]")

		// The chunks of the two sides have other lengths.
		thirds := c.Range(0, 15_000, 1, 2).Filter(func(n int64) bool { return n%3 == 0 })
		zipped := collect(t, rdd.ZipWithIndex(rdd.Zip(c.Parallelize(upTo(5000), 2), thirds)))
		for i := range 5000 {
			if got := zipped[i]; got.Key.Key != i || got.Key.Value != int64(3*i) || got.Value != int64(i) {
				t.Fatalf("element %d is %v", i, got)
			}
		}
		wantFailure(t, rdd.Zip(c.Range(0, 2, 1, 1), c.Range(0, 3, 1, 1)), "equally many elements")
		wantFailure(t, rdd.Zip(c.Range(0, 3, 1, 1), c.Range(0, 2, 1, 1)), "equally many elements")

		large := rdd.Cartesian(c.Range(0, 3, 1, 1), c.Range(0, 50_000, 1, 1)).Map(func(p rdd.Pair[int64, int64]) int { return int(p.Key * p.Value) })
		if got := outcome(large.Reduce(t.Context(), add)); got != "3749925000 <nil>" {
			t.Error(got)
		}
	}, "spark.driver.memory", "200k")
}

func TestSamples(t *testing.T) {
	const size = 40_000
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		numbers := c.Parallelize(upTo(size), 4)
		near := func(got int, want float64) bool { return math.Abs(float64(got)-want) <= 4*math.Sqrt(want) }
		for _, fraction := range []float64{0, 0.01, 0.6} {
			got := collect(t, numbers.Sample(fraction, 7))
			if !near(len(got), fraction*size) || len(slices.Compact(slices.Clone(got))) != len(got) || !slices.Equal(got, collect(t, numbers.Sample(fraction, 7))) {
				t.Errorf("a fraction of %v gives %d elements, or repeats some, or changes", fraction, len(got))
			}
			if fraction > 0 && slices.Equal(got, collect(t, numbers.Sample(fraction, 8))) {
				t.Error("the seed makes no difference")
			}
		}
		if !slices.Equal(collect(t, numbers.Sample(1, 7)), upTo(size)) {
			t.Error("a fraction of 1 leaves something out")
		}
		got := collect(t, numbers.SampleWithReplacement(2, 7))
		if all, distinct := len(got), len(slices.Compact(got)); !near(all, 2*size) || !near(size-distinct, size*math.Exp(-2)) {
			t.Errorf("got %d elements, %d of them distinct", all, distinct)
		}
	})
}

func TestPipe(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		wantText(t, byDigit(c, 3, 2).Pipe("tr", ",", ";"), "[(0;0) (1;1) (2;2)]")
		wantText(t, c.Range(0, 1, 1, 2).Pipe("echo", "$HOME; *"), "[$HOME; * $HOME; *]")
		if got := outcome(c.Range(0, 400_000, 1, 2).Pipe("cat").TryMap(strconv.Atoi).Reduce(t.Context(), add)); got != "79999800000 <nil>" {
			t.Error(got) // This is more than the pipes hold.
		}
		endless := c.Range(0, math.MaxInt64, 1, 1)
		wantText(t, endless.Pipe("head", "-n", "2"), "[0 1]")
		if got := outcome(endless.Pipe("cat").Take(t.Context(), 2)); got != "[0 1] <nil>" {
			t.Error(got)
		}
		wantFailure(t, endless.Pipe("sh", "-c", "echo no luck >&2; exit 3"), "exit status 3\nno luck")
		wantFailure(t, endless.Pipe(t.TempDir()+"/absent"), "absent")
	})
}

func TestWholeFiles(t *testing.T) {
	dir := t.TempDir()
	const gzipped = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xab\xca\x2c\x28\x48\x4d\xe1\x02\x00\xac\x00\x3a\xc7\x07\x00\x00\x00" // "zipped\n"
	for name, content := range map[string]string{"a": "\ufeffone\r\ntwo\xff", "b": "", "_hidden": "x", "c.gz": gzipped} {
		if err := os.WriteFile(dir+"/"+name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		wantPairs(t, rdd.AsPairs(c.WholeTextFiles(dir)), map[string]string{dir + "/a": "one\r\ntwo\ufffd", dir + "/b": "", dir + "/c.gz": "zipped\n"})
		wantPairs(t, rdd.AsPairs(c.BinaryFiles(dir+"/[ac]*", 5)).MapValues(func(b []byte) string { return string(b) }),
			map[string]string{dir + "/a": "\ufeffone\r\ntwo\xff", dir + "/c.gz": gzipped})
		wantFailure(t, c.BinaryFiles(dir+"/absent"), "PATH_NOT_FOUND")
	})
}

func TestBadArgumentsAreNamedByTheAction(t *testing.T) {
	c := start(t, "local[2]")
	numbers, pairs := c.Parallelize(upTo(4), 2), byDigit(c, 4, 2)
	wantFailure(t, c.Range(0, 1, 0), "step")
	wantFailure(t, numbers.Sample(1.5, 0), "fraction")
	wantFailure(t, numbers.SampleWithReplacement(math.NaN(), 0), "mean")
	wantFailure(t, numbers.Coalesce(0), "Coalesce takes")
	wantFailure(t, numbers.Repartition(-1).Distinct(), "Repartition takes")
	wantFailure(t, rdd.Glom(numbers).Distinct(), "[]int cannot be a key")
	wantFailure(t, numbers.SortBy(func(n int) *int { return &n }, rdd.Ascending), "*int cannot be a key")
	wantFailure(t, pairs.Join(pairs, 0), "Join takes")
	wantFailure(t, pairs.Join(byDigit(start(t, "local"), 4, 2)), "another context")
	wantFailure(t, pairs.PartitionBy(nil).RDD, "no partitioner")
	wantFailure(t, pairs.PartitionBy(rdd.RangePartitioner(0, pairs)).RDD, "RangePartitioner takes")
	wantFailure(t, pairs.PartitionBy(rdd.CustomPartitioner(2, func(key int) int { return key })).RDD, "puts the key 2 in partition 2")
	wantFailure(t, rdd.Zip(numbers, numbers.Coalesce(1)), "not 2 and 1")
	wantFailure(t, rdd.Zip(numbers, c.TextFile(t.TempDir()+"/absent")), "PATH_NOT_FOUND")
	wantFailure(t, rdd.Cartesian(c.Range(0, 1, 1, 2000), c.Range(0, 1, 1, 2000)), "4000000 partitions")
	wantFailure(t, c.Range(0, 1, 1).Persist("OFF_HEAP"), "no storage level")
	wantFailure(t, numbers.Map(func(int) chan int { return make(chan int) }).Cache(), "chan int")
}

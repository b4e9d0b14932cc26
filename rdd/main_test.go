package rdd_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/rdd"
)

func TestMain(m *testing.M) { rddtest.Main(m) }

// start returns a context that must hold no memory once it has stopped.
func start(tb testing.TB, master string, settings ...string) *rdd.Context {
	tb.Helper()
	conf := map[string]string{"spark.master": master, "spark.task.maxFailures": "1"}
	for i := 0; i < len(settings); i += 2 {
		conf[settings[i]] = settings[i+1]
	}
	if size, ok := conf["spark.driver.memory"]; ok {
		conf["spark.executor.memory"] = size
	}
	c, err := rdd.NewContext(conf)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		c.Stop()
		if used := c.Budget().Used(); used != 0 {
			tb.Errorf("%d bytes are reserved after Stop", used)
		}
	})
	return c
}

func onEachMaster(t *testing.T, test func(t *testing.T, c *rdd.Context), settings ...string) {
	for _, master := range []string{"local", "local[3]", rddtest.Master} {
		t.Run(master, func(t *testing.T) { test(t, start(t, master, settings...)) })
	}
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func add(a, b int) int { return a + b }

func collect[T any](t *testing.T, r *rdd.RDD[T]) []T {
	t.Helper()
	elements, err := r.Collect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return elements
}

func wantPairs[K, V comparable](t *testing.T, p rdd.Pairs[K, V], want map[K]V) {
	t.Helper()
	pairs, got := collect(t, p.RDD), map[K]V{}
	for _, pair := range pairs {
		got[pair.Key] = pair.Value
	}
	if len(pairs) != len(want) || !maps.Equal(got, want) {
		t.Errorf("got %d pairs, want %d; they begin %v", len(pairs), len(want), pairs[:min(len(pairs), 5)])
	}
}

func wantText[T any](t *testing.T, r *rdd.RDD[T], want string) {
	t.Helper()
	if got := fmt.Sprint(collect(t, r)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func wantFailure[T any](t *testing.T, r *rdd.RDD[T], want string) {
	t.Helper()
	if _, err := r.Count(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// outcome returns the text of an action's results.
func outcome[T any](result T, err error) string { return fmt.Sprintf("%v %v", result, err) }

package rdd_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/rdd"
)

func TestStagesRunInOtherProcesses(t *testing.T) {
	c := start(t, rddtest.Master)
	names := c.Broadcast(map[int]string{0: "even", 1: "odd"})
	type env struct {
		driver int
		names  *rdd.Broadcast[map[int]string]
	}
	sums := c.Parallelize(upTo(100), 5).
		Filter(rdd.With(10, func(limit, n int) bool { return n < limit })).
		Map(func(n int) int { return n + 1 }).
		MapToPair(rdd.WithPair(env{os.Getpid(), names}, func(e env, n int) (string, int) {
			return fmt.Sprint(e.names.Value()[n%2], " ", os.Getpid() != e.driver), n
		})).
		ReduceByKey(rdd.WithBinary(1000, func(each, a, b int) int { return a + b + each }))
	runtime.GC() // The side table of With is weak.
	wantPairs(t, sums, map[string]int{"even true": 4030, "odd true": 4025})
}

func TestACapturingClosureIsRefusedBeforeAnyTaskRuns(t *testing.T) {
	c := start(t, rddtest.Master)
	marker := t.TempDir() + "/ran"
	before := countByDigit(c.Parallelize(upTo(3)).Filter(rdd.With(marker, func(marker string, _ int) bool {
		return os.WriteFile(marker, nil, 0o600) == nil
	})))
	_, file, line, _ := runtime.Caller(0)
	_, err := before.Map(func(p rdd.Pair[int, int]) int { return p.Value + len(marker) }).Collect(t.Context())
	if place := fmt.Sprintf("%s:%d: ", file, line+1); err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), "rdd.With") {
		t.Errorf("got %v, want a refusal at %s", err, place)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a task of the refused job ran")
	}

	_, _, line, _ = runtime.Caller(0)
	_, err = c.Parallelize([]string{"a"}).Map(strings.NewReplacer("a", marker).Replace).Collect(t.Context())
	if place := fmt.Sprintf("%s:%d: ", file, line+1); err == nil || !strings.HasPrefix(err.Error(), place) {
		t.Errorf("got %v, want a refusal of the method value at %s", err, place)
	}
}

func TestAReleasedBroadcastFailsItsReaders(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		b := c.Broadcast(c.Broadcast(5))
		r := c.Parallelize(upTo(2)).Map(rdd.With(b, func(b *rdd.Broadcast[*rdd.Broadcast[int]], n int) int { return n + b.Value().Value() }))
		if got := collect(t, r); fmt.Sprint(got) != "[5 6]" {
			t.Error(got)
		}
		b.Release()
		if _, err := r.Count(t.Context()); err == nil || !strings.Contains(err.Error(), "after its release") {
			t.Errorf("got %v", err)
		}
	})
}

func TestCancellationReachesOtherProcesses(t *testing.T) {
	c := start(t, rddtest.Master)
	marker := t.TempDir() + "/started"
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, err := os.Stat(marker); err != nil && ctx.Err() == nil; _, err = os.Stat(marker) {
			runtime.Gosched()
		}
	}()
	_, err := c.RunJob(ctx, c.Parallelize(upTo(1), 1), nil, rdd.WithPair(marker, func(marker string, p *rdd.Partition[int]) (int, error) {
		if err := os.WriteFile(marker, nil, 0o600); err != nil {
			return 0, err
		}
		<-p.Task.Context().Done()
		return 0, os.Remove(marker)
	}))
	if _, statErr := os.Stat(marker); !errors.Is(err, context.Canceled) || statErr == nil {
		t.Errorf("got %v; the task has ended: %v", err, statErr != nil)
	}
}

var threshold int

func TestAPackageVariableThatHasChangedIsRefused(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); runtime.GOOS != "linux" || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the check cannot read this build's code")
	}
	above := start(t, rddtest.Master).Parallelize(upTo(4))
	_, file, line, _ := runtime.Caller(0)
	above = above.Filter(func(n int) bool { return n > threshold })
	wantText(t, above, "[1 2 3]")
	threshold = 2
	defer func() { threshold = 0 }()
	wantFailure(t, above, fmt.Sprintf("%s:%d: this reads a package variable", file, line+1))
}

package rdd_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/rdd"
)

func countByDigit(r *rdd.RDD[int]) rdd.Pairs[int, int] {
	return r.MapToPair(func(n int) (int, int) { return n % 10, 1 }).ReduceByKey(add)
}

func explodeAt77(n int) int { return 1 / (n - 77) }

func TestPanicFailsTheJobWithItsStack(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		_, err := countByDigit(c.Parallelize(upTo(100), 10).Map(explodeAt77)).Count(t.Context())
		panicked, ok := errors.AsType[*rdd.PanicError](err)
		if !ok || !strings.Contains(panicked.Value, "divide by zero") || !strings.Contains(panicked.Stack, "explodeAt77") {
			t.Errorf("got %v", err)
		}
		if used := c.Budget().Used(); used != 0 {
			t.Errorf("%d bytes are reserved", used)
		}
		_, err = c.Parallelize(upTo(3)).Map(func(n int) int { runtime.Goexit(); return n }).Count(t.Context())
		if err == nil || !strings.Contains(err.Error(), "Goexit") {
			t.Errorf("got %v", err)
		}
	})
}

// rootedError cannot travel.
type rootedError struct {
	error
	done chan struct{}
}

func (e rootedError) Unwrap() error { return e.error }

func TestErrorsKeepTheirChain(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		_, err := c.RunJob(t.Context(), c.Parallelize(upTo(2)), nil, func(*rdd.Partition[int]) (int, error) {
			cause := &sqlerr.Error{Condition: "DIVIDE_BY_ZERO", Message: "Oh.", At: sqlerr.Span{Start: 3, End: 8}}
			return 0, rootedError{fmt.Errorf("outer: %w, %w", cause, context.Canceled), make(chan struct{})}
		})
		cause, ok := errors.AsType[*sqlerr.Error](err)
		if !ok || cause.At.End != 8 || !errors.Is(err, context.Canceled) || !strings.HasPrefix(err.Error(), "outer: [DIVIDE") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAFailedLastStageFreesTheShufflesItRan(t *testing.T) {
	c := start(t, "local[2]")
	_, err := countByDigit(c.Parallelize(upTo(100))).Map(func(rdd.Pair[int, int]) int { panic("no") }).Count(t.Context())
	if err == nil || c.Budget().Used() != 0 {
		t.Errorf("got %v, with %d bytes reserved", err, c.Budget().Used())
	}
}

func TestRetries(t *testing.T) {
	for failures, succeeds := range map[int64]bool{2: true, 3: false} {
		var attempts atomic.Int64
		flaky := start(t, "local[2,3]").Parallelize(upTo(1000), 20).Map(func(n int) int {
			if n == 640 && attempts.Add(1) <= failures {
				panic("flaky")
			}
			return n % 2
		})
		if succeeds {
			wantPairs(t, countByDigit(flaky), map[int]int{0: 500, 1: 500})
		} else if _, err := flaky.Count(t.Context()); err == nil || !strings.Contains(err.Error(), "partition 12 failed 3 times") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCancelledJobsWaitForTheirTasks(t *testing.T) {
	for _, how := range []error{context.Canceled, rdd.ErrStopped} {
		c := start(t, "local[2]")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var started sync.WaitGroup
		var ended atomic.Int64
		started.Add(2)
		go func() {
			started.Wait()
			if errors.Is(how, rdd.ErrStopped) {
				c.Stop()
			} else {
				cancel()
			}
		}()
		_, err := c.RunJob(ctx, countByDigit(c.Parallelize(upTo(100), 8)).RDD, nil, func(p *rdd.Partition[rdd.Pair[int, int]]) (int, error) {
			started.Done()
			<-p.Task.Context().Done()
			runtime.Gosched()
			ended.Add(1)
			return 0, nil
		})
		if !errors.Is(err, how) || ended.Load() != 2 || c.Budget().Used() != 0 {
			t.Errorf("got %v after %d tasks ended, with %d bytes reserved", err, ended.Load(), c.Budget().Used())
		}
	}
}

func TestAJobCanWaitForAnother(t *testing.T) {
	c := start(t, "local")
	got, err := c.RunJob(t.Context(), c.Parallelize([]int{1}), nil, func(*rdd.Partition[int]) (int64, error) {
		return countByDigit(c.Parallelize(upTo(50), 3)).Count(t.Context())
	})
	if err != nil || got[0] != 10 {
		t.Error(got, err)
	}
}

func TestConcurrentJobsShareAShuffle(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		counts := countByDigit(c.Parallelize(upTo(20_000), 16))
		var jobs sync.WaitGroup
		for i := range 12 {
			jobs.Go(func() {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				if i%3 == 0 {
					go cancel()
				}
				got, err := counts.Collect(ctx)
				if i%3 == 0 && errors.Is(err, context.Canceled) {
					return
				}
				if err != nil || len(got) != 10 || got[0].Value != 2000 {
					t.Error(got, err)
				}
			})
		}
		jobs.Wait()
	})
}

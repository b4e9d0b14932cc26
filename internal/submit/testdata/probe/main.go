// Probe runs one scenario, and saves what it has seen as text.
//
//	probe SCENARIO REPORT [args]
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/session"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	spark := must(session.Builder().GetOrCreate())
	defer spark.Stop()
	scenarios := map[string]func(*rdd.Context, []string) string{"count": count, "look": look, "lose": lose, "crash": crash, "exit": exit, "wait": wait}
	seen := scenarios[os.Args[1]](spark.Context(), os.Args[3:])
	must(0, spark.Context().Parallelize([]string{seen}, 1).SaveAsTextFile(ctx, os.Args[2]))
}

// count is the line count. It reports how many partitions were read on a host that has their block.
func count(c *rdd.Context, args []string) string {
	type read struct {
		partition int
		host      string
	}
	lines, reads := c.TextFile(args[0], 3), c.Accumulator(nil, func(a, b []read) []read { return append(a, b...) })
	must(0, lines.MapPartitions(rdd.WithBinary(reads, func(reads *rdd.Accumulator[[]read], p *rdd.Partition[string], yield func(string) bool) error {
		reads.Add([]read{{p.Index, os.Getenv("NM_HOST")}})
		p.All()(yield)
		return nil
	})).MapToPair(func(line string) (string, int) { return line, 1 }).ReduceByKey(func(a, b int) int { return a + b }).SaveAsTextFile(ctx, args[1]))
	local := slices.DeleteFunc(reads.Value(), func(r read) bool { return !slices.Contains(lines.PreferredLocations(r.partition), r.host) })
	return fmt.Sprint(len(local), lines.NumPartitions())
}

// look reports the arguments, and what an executor finds around it.
func look(c *rdd.Context, args []string) string {
	return fmt.Sprintf("%s %q ", c.AppName(), args) + must(c.Range(0, 1, 1, 1).Map(func(int64) string {
		return fmt.Sprintf("%q %s %s", os.Args[3:], os.Getenv("GREETING"), must(os.ReadFile("side file")))
	}).First(ctx))
}

// lose kills an executor that holds map output, and waits for its replacement.
func lose(c *rdd.Context, _ []string) string {
	sums := c.Range(0, 100_000, 1, 20).MapToPair(func(n int64) (int64, int64) { return n % 10, n }).ReduceByKey(func(a, b int64) int64 { return a + b })
	must(sums.Count(ctx))
	before := c.Executors()
	total := must(sums.Values().Map(rdd.With(slices.Max(must(c.Range(0, 9, 1, 9).Map(func(int64) int64 { return started }).Collect(ctx))), func(doomed, sum int64) int64 {
		if started <= doomed {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			os.Exit(9) // A pod's first process ignores that.
		}
		return sum
	})).Reduce(ctx, func(a, b int64) int64 { return a + b }))
	for len(c.Executors()) < len(before) {
		time.Sleep(50 * time.Millisecond)
	}
	return fmt.Sprint(total, !slices.Equal(before, c.Executors()))
}

var started = time.Now().UnixNano()

// crash reports the error of a job whose task ends its executor.
func crash(c *rdd.Context, _ []string) string {
	_, err := c.Range(0, 1, 1, 1).Filter(func(int64) bool {
		log.Fatal("last words")
		return true
	}).Count(ctx)
	return strconv.Quote(fmt.Sprint(err))
}

func exit(_ *rdd.Context, args []string) string {
	log.Print("giving up")
	os.Exit(must(strconv.Atoi(args[0])))
	return ""
}

// wait makes one folder once a task has run, and goes on when another appears.
func wait(c *rdd.Context, args []string) string {
	must(0, c.Range(0, 1, 1, 1).SaveAsTextFile(ctx, args[0]))
	for c.TextFile(args[1]).NumPartitions() == 0 {
		time.Sleep(100 * time.Millisecond)
	}
	return lose(c, nil)
}

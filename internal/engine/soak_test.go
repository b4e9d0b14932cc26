//go:build unix

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/rdd"
)

func newSmallEngine(t testing.TB, size string) (*engine.Engine, *memory.Budget) {
	context, err := rdd.NewContext(map[string]string{"spark.master": "local[2]", "spark.driver.memory": size, "spark.local.dir": t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Stop)
	e, err := engine.New(context, map[string]string{"spark.sql.warehouse.dir": t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return e, context.Budget()
}

// eventually waits for a measure to come down, as the scheduler frees shuffles in the background.
func eventually(t *testing.T, what string, most int64, measure func() int64) {
	for deadline := time.Now().Add(time.Minute); measure() > most; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s: %d, want at most %d", what, measure(), most)
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// descriptors counts scratch files too, since each is open for as long as it exists.
func descriptors() int64 {
	entries, _ := os.ReadDir("/dev/fd")
	return int64(len(entries))
}

// soakCase is a statement, in which # is the user's number, and its last row or a part of its error.
type soakCase struct{ statement, want string }

func soakCases(folder string) []soakCase {
	const rows = "(SELECT id, concat('a text of some length ', id) AS s FROM range(0, 1500, 1, 3))"
	return []soakCase{
		{"SELECT 1 + 1", "2"},
		{"SELECT id FROM " + rows + " ORDER BY s DESC", "0"},
		{"SELECT count(DISTINCT s) FROM " + rows, "1500"},
		{"SELECT count(*) FROM " + rows + " a FULL JOIN " + rows + " b ON a.s = b.s AND a.id < 500", "2500"},
		{"SELECT max(r) FROM (SELECT rank() OVER (PARTITION BY id % 3 ORDER BY s) r FROM " + rows + ")", "500"},
		{"WITH c AS (SELECT id % 7 k, count(*) n FROM " + rows + " GROUP BY 1) SELECT sum(n) FROM c WHERE n > (SELECT min(n) FROM c)", "430"},
		{"SELECT sum(n) FROM t", "4950"},
		{"SELECT count(*) FROM cached", "1500"},
		{"SELECT count(*) FROM csv.`" + folder + "/text`", "100"},
		{"CREATE OR REPLACE TEMP VIEW v# AS SELECT * FROM t", ""},
		{"SELECT FROM WHERE (", "PARSE_SYNTAX_ERROR"},
		{"SELECT missing FROM t", "UNRESOLVED_COLUMN"},
		{"SELECT s, 1 / (id - 1400) AS q FROM " + rows + " ORDER BY q", "DIVIDE_BY_ZERO"},
		{"SELECT sum(1 / (a.id - 1400)) FROM " + rows + " a JOIN " + rows + " b ON a.s = b.s", "DIVIDE_BY_ZERO"},
		{"INSERT INTO t SELECT 1 DIV (id - 1400), id % 9 FROM " + rows, "DIVIDE_BY_ZERO"},
	}
}

func TestManyQueriesLeaveNothingBehind(t *testing.T) {
	const users = 16
	statements := 10_000
	if testing.Short() {
		statements /= 10
	}
	e, budget := newSmallEngine(t, "256k")
	folder := t.TempDir()
	run(t, e, "CREATE TABLE t PARTITIONED BY (p) AS SELECT id AS n, id % 3 AS p FROM range(100)\nCACHE TABLE cached AS SELECT id FROM range(1500)\n"+
		"INSERT OVERWRITE DIRECTORY '"+folder+"/text' USING csv SELECT id FROM range(100)")
	cases := soakCases(folder)
	soak := func(count int) {
		var all sync.WaitGroup
		for user := range users {
			all.Go(func() {
				random := rand.New(rand.NewPCG(uint64(user), uint64(count)))
				for i := 0; i < count/users && !t.Failed(); i++ {
					c, patience := cases[random.IntN(len(cases))], time.Hour
					if random.IntN(3) == 0 {
						patience = time.Microsecond << random.IntN(15)
					}
					ctx, cancel := context.WithTimeout(t.Context(), patience)
					got, err := attempt(ctx, e, strings.ReplaceAll(c.statement, "#", fmt.Sprint(user)))
					cancelled := ctx.Err() != nil && errors.Is(err, ctx.Err())
					if cancel(); !cancelled && (err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), "["+c.want)) {
						t.Errorf("%s gives %q and %v, want %s", c.statement, got, err, c.want)
					}
				}
			})
		}
		all.Wait()
	}
	goroutines, files := int64(runtime.NumGoroutine()), descriptors()
	soak(statements / 20) // It fills what is built once, such as codecs and time zones.
	heap := liveHeap()
	soak(statements)
	if budget.Spilled() == 0 {
		t.Error("nothing was spilled")
	}
	run(t, e, "UNCACHE TABLE cached")
	eventually(t, "reserved bytes", 0, budget.Used)
	eventually(t, "goroutines", goroutines, func() int64 { return int64(runtime.NumGoroutine()) })
	eventually(t, "open files", files, descriptors)
	eventually(t, "heap bytes", heap+500<<10, liveHeap)
}

//go:build unix

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/dataset"
)

const scriptVariable, warehouseVariable, killVariable = "GOSQL_TEST_SCRIPT", "GOSQL_TEST_WAREHOUSE", "GOSQL_TEST_KILL_AT"

// atStep does something after one step of the writes that follow.
func atStep(t *testing.T, step int, do func()) {
	var steps atomic.Int64
	dataset.AfterStep = func() {
		if steps.Add(1) == int64(step) {
			do()
		}
	}
	t.Cleanup(func() { dataset.AfterStep = func() {} })
}

// runIfChild makes the process that child started run its script, and ends it.
func runIfChild(t *testing.T) {
	script := os.Getenv(scriptVariable)
	if script == "" {
		return
	}
	step, _ := strconv.Atoi(os.Getenv(killVariable))
	atStep(t, step, func() {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	})
	fmt.Print(run(t, newEngineIn(t, os.Getenv(warehouseVariable)), script))
	syscall.Exit(0)
}

// child runs a script in another process, which dies of SIGKILL after a step, unless that is 0.
func child(t *testing.T, warehouse, script string, step int) (output string, killed bool) {
	test, _, _ := strings.Cut(t.Name(), "/")
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+test+"$")
	cmd.Env = append(os.Environ(), scriptVariable+"="+script, warehouseVariable+"="+warehouse, killVariable+"="+strconv.Itoa(step))
	text, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL {
		return string(text), true
	} else if err != nil {
		t.Errorf("%v: %s", err, text)
	}
	return string(text), false
}

const (
	folder  = "${spark.sql.warehouse.dir}/t"
	oldRows = "CREATE TABLE t PARTITIONED BY (p) AS SELECT id AS n, id % 3 AS p FROM range(1, 7)"
	newRows = "SELECT id * 100 AS n, id % 2 + 2 AS p FROM range(1, 5)"
	total   = "SELECT coalesce(sum(n), 0) FROM "
	gone    = "TABLE_OR_VIEW_NOT_FOUND"
)

// writes are each a statement, and the sum of the rows before and after it.
var writes = map[string]struct{ setup, statement, source, before, after string }{
	"create":            {"SELECT 1", "CREATE TABLE t PARTITIONED BY (p) AS " + newRows, "t", gone, "1000"},
	"append":            {oldRows, "INSERT INTO t " + newRows, "t", "21", "1021"},
	"overwrite":         {oldRows, "INSERT OVERWRITE t " + newRows, "t", "21", "1000"},
	"overwrite dynamic": {oldRows, "INSERT OVERWRITE t WITH (partitionOverwriteMode 'dynamic') " + newRows, "t", "21", "1014"},
	"overwrite itself":  {oldRows, "INSERT OVERWRITE t PARTITION (p = 1) SELECT n * 100 FROM t", "t", "21", "2116"},
	"truncate":          {oldRows, "TRUNCATE TABLE t", "t", "21", "0"},
	"drop partition":    {oldRows, "ALTER TABLE t DROP PARTITION (p = 1)", "t", "21", "16"},
	"drop":              {oldRows, "DROP TABLE t", "t", "21", gone},
	"overwrite path": {
		"INSERT OVERWRITE DIRECTORY '" + folder + "' USING parquet SELECT 21 AS n", "INSERT OVERWRITE DIRECTORY '" + folder + "' USING parquet " + newRows,
		"parquet.`" + folder + "`", "21", "1000",
	},
	"overwrite path, read by glob": {
		"INSERT OVERWRITE DIRECTORY '" + folder + "' USING parquet SELECT 21 AS n", "INSERT OVERWRITE DIRECTORY '" + folder + "' USING parquet " + newRows,
		"parquet.`" + folder + "/*.parquet`", "21", "1000",
	},
}

// sumAsSparkReads adds up the files that are not hidden, with no regard for a catalog or a commit.
func sumAsSparkReads(t *testing.T, folder string) string {
	sum, e := 0, newEngine(t)
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "_"):
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), "_"):
			n, err := strconv.Atoi(strings.TrimSpace(run(t, e, total+"parquet.`"+path+"`")))
			sum += n
			return err
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return strconv.Itoa(sum)
}

func TestAKilledWriteLeavesTheOldRowsOrTheNew(t *testing.T) {
	runIfChild(t)
	for name, w := range writes {
		t.Run(name, func(t *testing.T) {
			outcomes := map[string]int{}
			for step, killed := 1, true; killed; step++ {
				warehouse := t.TempDir()
				e := newEngineIn(t, warehouse)
				run(t, e, w.setup)
				_, killed = child(t, warehouse, w.statement, step)
				got := strings.TrimSpace(run(t, e, total+w.source))
				if got != w.after && (got != w.before || outcomes[w.after] > 0 || !killed) {
					t.Fatalf("killed after step %d, the sum is %s", step, got)
				}
				if outcomes[got]++; got == gone {
					// Nothing that is left may hinder, or show in, a new table of the name.
					if got = strings.TrimSpace(run(t, e, oldRows+"\n"+total+"t")); got != "21" {
						t.Fatalf("killed after step %d, a new table gives %s", step, got)
					}
				}
				if files := sumAsSparkReads(t, warehouse+"/t"); files != got {
					t.Fatalf("killed after step %d, the table gives %s and its files %s", step, got, files)
				}
			}
			if outcomes[w.before] == 0 || outcomes[w.after] < 2 {
				t.Errorf("the kills did not fall on both sides of the commit: %v", outcomes)
			}
		})
	}
}

func TestACancelledWriteLeavesTheOldRowsOrTheNew(t *testing.T) {
	w := writes["overwrite"]
	for step, reached := 1, true; reached; step++ {
		e := newEngine(t)
		run(t, e, w.setup)
		ctx, cancel := context.WithCancel(t.Context())
		atStep(t, step, cancel)
		statement, _, _ := e.Parse(w.statement)
		_, err := e.Execute(ctx, statement)
		reached, dataset.AfterStep = ctx.Err() != nil, func() {}
		cancel()
		if got := strings.TrimSpace(run(t, e, total+"t")); got != map[bool]string{true: w.after, false: w.before}[err == nil] {
			t.Fatalf("cancelled after step %d with %v, the sum is %s", step, err, got)
		}
	}
}

func TestProcessesThatAppendAllLand(t *testing.T) {
	runIfChild(t)
	const processes, inserts = 4, 15
	warehouse := t.TempDir()
	e := newEngineIn(t, warehouse)
	run(t, e, "CREATE TABLE t (n INT)")
	var all sync.WaitGroup
	for range processes {
		all.Go(func() {
			if output, _ := child(t, warehouse, strings.Repeat("\nINSERT INTO t VALUES (1)", inserts)[1:], 0); output != "" {
				t.Error(output)
			}
		})
	}
	all.Wait()
	if got := run(t, e, total+"t"); got != fmt.Sprintln(processes*inserts) {
		t.Errorf("there are %s rows", got)
	}
}

func TestAWriteThatAnotherOvertakesLandsOrConflicts(t *testing.T) {
	for _, c := range []struct{ first, rival, want string }{
		{"INSERT INTO t VALUES (100, 1)", "INSERT OVERWRITE t VALUES (7, 1)", "107"},
		{"INSERT OVERWRITE t SELECT sum(n), 1 FROM t", "INSERT INTO t VALUES (7, 1)", "CONCURRENT_WRITE 28"},
		{"INSERT INTO t VALUES (100, 1)", "ALTER TABLE t ADD COLUMN m INT", "CONCURRENT_WRITE 21"},
		{"INSERT INTO t VALUES (100, 1)", "DROP TABLE t\nCREATE TABLE t AS SELECT 7 AS n", "CONCURRENT_WRITE 7"},
	} {
		warehouse := t.TempDir()
		e, rival := newEngineIn(t, warehouse), newEngineIn(t, warehouse)
		run(t, e, oldRows)
		atStep(t, 1, func() { run(t, rival, c.rival) })
		if got := strings.Join(strings.Fields(run(t, e, c.first+"\n"+total+"t")), " "); got != c.want {
			t.Errorf("%s, overtaken by %s, gives %s", c.first, c.rival, got)
		}
	}
}

// savePath returns the condition with which a write of one number fails, if it does.
func savePath(t *testing.T, e *engine.Engine, path string, mode spec.SaveMode, n int) string {
	query, err := execute(t, e, fmt.Sprintf("SELECT %d AS n", n))
	if err == nil {
		query, err = e.Execute(t.Context(), &spec.Save{Query: query, Path: path, Format: "parquet", Mode: mode})
	}
	return strings.TrimSpace(rows(t, e, query, err))
}

func TestWritesToAPathTakeEffectInTurn(t *testing.T) {
	const writers = 6
	e := newEngine(t)
	for mode, wantRows := range map[spec.SaveMode]int{spec.SaveOverwrite: 1, spec.SaveErrorIfExists: 1, spec.SaveIgnore: 1, spec.SaveAppend: writers} {
		for range 5 {
			path := t.TempDir() + "/rows"
			var all sync.WaitGroup
			for range writers {
				all.Go(func() {
					if failure := savePath(t, e, path, mode, 1); failure != "" && (mode != spec.SaveErrorIfExists || failure != "PATH_ALREADY_EXISTS") {
						t.Errorf("mode %d fails with %s", mode, failure)
					}
				})
			}
			all.Wait()
			if got := run(t, e, total+"parquet.`"+path+"`"); got != fmt.Sprintln(wantRows) {
				t.Fatalf("mode %d leaves %s rows, want %d", mode, got, wantRows)
			}
		}
	}
}

func TestAStalledOverwriteOfAPathGivesWay(t *testing.T) {
	defer func(patience time.Duration) { dataset.Patience = patience }(dataset.Patience)
	dataset.Patience = 0
	e, outcomes := newEngine(t), map[string]bool{}
	for step, reached := 1, true; reached; step++ {
		path := t.TempDir()
		reached = false
		atStep(t, step, func() { reached = savePath(t, e, path, spec.SaveOverwrite, 7) == "" })
		failure := savePath(t, e, path, spec.SaveOverwrite, 100)
		outcomes[strings.TrimSpace(failure+" "+run(t, e, total+"parquet.`"+path+"`"))] = true
	}
	if got := slices.Sorted(maps.Keys(outcomes)); !slices.Equal(got, []string{"100", "7", "CONCURRENT_WRITE 7"}) {
		t.Errorf("the outcomes are %q", got)
	}
}

func TestAWriteOfManyPartitionsGivesEachOneFileATask(t *testing.T) {
	e, budget := newSmallEngine(t, "1m")
	const source = "SELECT id AS n, concat('a text of some length ', id) AS s, int(id * 7919 % 1009) AS p FROM range(0, 100000, 1, 1)"
	got := run(t, e, "CREATE TABLE t PARTITIONED BY (p) AS "+source+"\nSELECT count(DISTINCT _metadata.file_path), sum(hash(n, s, p)) FROM t")
	if want := run(t, e, "SELECT 1009, sum(hash(n, s, p)) FROM ("+source+")"); got != want || budget.Spilled() == 0 {
		t.Errorf("got %q, want %q, after spilling %d bytes", got, want, budget.Spilled())
	}
}

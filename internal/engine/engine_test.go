package engine_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/rdd"
	_ "github.com/gosql/gosql/sql/mysql"
)

func newEngine(t *testing.T) *engine.Engine { return newEngineIn(t, t.TempDir()) }

func newEngineIn(t *testing.T, warehouse string) *engine.Engine {
	context, err := rdd.NewContext(map[string]string{"spark.master": "local[2]"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Stop)
	e, err := engine.New(context, map[string]string{"spark.sql.session.timeZone": "UTC", "given": "at the start", "spark.sql.warehouse.dir": warehouse})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func execute(t *testing.T, e *engine.Engine, text string) (spec.Relation, error) {
	statement, _, err := e.Parse(text)
	if err != nil {
		return nil, err
	}
	return e.Execute(t.Context(), statement)
}

func appendRow(text []byte, query *engine.Query, batch *vector.Batch, row int) []byte {
	printer := function.Printer{Style: function.HiveStyle, Zone: query.Zone()}
	for i, column := range batch.Columns {
		if i > 0 {
			text = append(text, " | "...)
		}
		text = printer.Append(text, column, row)
	}
	return append(text, '\n')
}

// rows returns a line for each row, or one for the error.
func rows(t *testing.T, e *engine.Engine, relation spec.Relation, err error) string {
	var query *engine.Query
	var text []byte
	if err == nil {
		query, err = e.Analyze(t.Context(), relation)
	}
	if err == nil {
		err = query.Run(t.Context(), func(batch *vector.Batch) error {
			for row := range batch.Len {
				text = appendRow(text, query, batch, row)
			}
			return nil
		})
	}
	if named, ok := errors.AsType[*sqlerr.Error](err); ok && named.Condition == "UNSUPPORTED_FEATURE" {
		return named.Message + "\n"
	} else if ok {
		return named.Condition + "\n"
	} else if err != nil {
		t.Error(err)
	}
	return string(text)
}

func run(t *testing.T, e *engine.Engine, script string) string {
	var output strings.Builder
	for text := range strings.SplitSeq(script, "\n") {
		relation, err := execute(t, e, text)
		output.WriteString(rows(t, e, relation, err))
	}
	return output.String()
}

// Each case is a session, with a statement a line. -rewrite refreshes the results.
func TestSessions(t *testing.T) {
	t.Setenv("GOSQL_TEST_VALUE", "from the environment")
	t.Chdir("../../testdata")
	datadriven.Walk(t, "engine", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, c *datadriven.TestData) string {
			warehouse := t.TempDir()
			return strings.ReplaceAll(run(t, newEngineIn(t, warehouse), c.Input), warehouse, "WAREHOUSE")
		})
	})
}

func TestBoundRelationsKeepTheirMeaning(t *testing.T) {
	e := newEngine(t)
	run(t, e, "CREATE TEMP VIEW v AS SELECT 1 AS x\nSET spark.sql.ansi.enabled=false")
	relation, err := execute(t, e, "SELECT x + 1 AS x, 1 / 0 AS y FROM v")
	if err != nil {
		t.Fatal(err)
	}
	bound := e.Bind(relation)
	if err := e.CreateView(t.Context(), spec.Name{"v"}, relation, true); err != nil {
		t.Fatalf("a view cannot replace the one it reads: %v", err)
	}
	run(t, e, "RESET")
	if got := run(t, e, "TABLE v"); got != "2 | NULL\n" {
		t.Errorf("the new view gives %q", got)
	}
	if !e.DropView(spec.Name{"V"}) || e.DropView(spec.Name{"v"}) {
		t.Error("want the view dropped exactly once")
	}
	if got := rows(t, e, bound, nil); got != "2 | NULL\n" {
		t.Errorf("the bound relation gives %q", got)
	}
}

func TestNewChecksSettings(t *testing.T) {
	for _, key := range []string{"spark.sql.caseSensitive", "spark.sql.session.timeZone", "gosql.dialect"} {
		if _, err := engine.New(nil, map[string]string{key: "true"}); err == nil {
			t.Errorf("%s=true is accepted", key)
		}
	}
}

func TestTimeZoneDefaultsToTheMachines(t *testing.T) {
	for tz, want := range map[string]string{"": "UTC", "Asia/Tokyo": "Asia/Tokyo", ":/usr/share/zoneinfo/Europe/Oslo": "Europe/Oslo"} {
		t.Setenv("TZ", tz)
		e, err := engine.New(nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := e.Get("spark.sql.session.timeZone"); got != want {
			t.Errorf("TZ=%s gives %s, want %s", tz, got, want)
		}
	}
}

func TestConcurrentSessionsLoseNothing(t *testing.T) {
	const users = 16
	e := newEngine(t)
	var all sync.WaitGroup
	for i := range users {
		all.Go(func() {
			e.Bind(&spec.OneRow{})
			script := fmt.Sprintf("SET k%d=%[1]d\nCREATE TEMP VIEW v%[1]d AS SELECT ${k%[1]d}\nTABLE v%[1]d", i)
			if got := run(t, e, script); !strings.HasSuffix(got, "\n"+strconv.Itoa(i)+"\n") {
				t.Errorf("user %d got %q", i, got)
			}
		})
	}
	all.Wait()
	if got := strings.Count(run(t, e, "SHOW VIEWS"), "\n"); got != users {
		t.Errorf("there are %d views, want %d", got, users)
	}
}

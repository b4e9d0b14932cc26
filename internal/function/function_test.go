package function_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

func newEngine(t *testing.T) *engine.Engine {
	context, err := rdd.NewContext(map[string]string{"spark.master": "local"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Stop)
	e, err := engine.New(context, map[string]string{"spark.sql.session.timeZone": "UTC", "spark.sql.warehouse.dir": t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// selected runs SELECT with some text after it, and returns its rows as spark-sql prints them, and its first column.
func selected(t *testing.T, e *engine.Engine, text string) (rows, name, columnType string, err error) {
	statement, _, err := e.Parse("SELECT " + text)
	if err != nil {
		return "", "", "", err
	}
	relation, err := e.Execute(t.Context(), statement)
	if err != nil {
		return "", "", "", err
	}
	query, err := e.Analyze(t.Context(), relation)
	if err != nil {
		return "", "", "", err
	}
	var lines []string
	printer := function.Printer{Style: function.HiveStyle, Zone: query.Zone()}
	err = query.Run(t.Context(), func(batch *vector.Batch) error {
		for row := range batch.Len {
			var cells []string
			for _, column := range batch.Columns {
				cells = append(cells, string(printer.Append(nil, column, row)))
			}
			lines = append(lines, strings.Join(cells, "\t"))
		}
		return nil
	})
	first := query.Schema()[0]
	return strings.Join(lines, "\n"), first.Name, first.Type.String(), err
}

func TestExamples(t *testing.T) {
	e, documented := newEngine(t), function.Documented()
	for _, name := range slices.Sorted(maps.Keys(documented)) {
		if len(documented[name].Examples) == 0 {
			t.Errorf("%s has no example", name)
		}
		for _, example := range documented[name].Examples {
			if got, _, _, err := selected(t, e, example.SQL); got != example.Result || err != nil {
				t.Errorf("%s = %q, %v; want %q", example.SQL, got, err, example.Result)
			}
		}
	}
}

// A case has an expression a line. "values" gives each one's value and type, or its error's condition, and "names" its column's name.
// The directive's arguments are settings, which last to the end of the file. -rewrite refreshes the results.
func TestCases(t *testing.T) {
	datadriven.Walk(t, "../../testdata/functions", func(t *testing.T, path string) {
		e := newEngine(t)
		datadriven.RunTest(t, path, func(t *testing.T, c *datadriven.TestData) string {
			for _, setting := range c.CmdArgs {
				if err := e.Set(setting.Key, setting.Vals[0]); err != nil {
					t.Fatal(err)
				}
			}
			var results strings.Builder
			for text := range strings.SplitSeq(c.Input, "\n") {
				rows, name, columnType, err := selected(t, e, text)
				switch named, isNamed := errors.AsType[*sqlerr.Error](err); {
				case isNamed:
					fmt.Fprintln(&results, "error", named.Condition)
				case err != nil:
					t.Errorf("%s: %v", text, err)
				case c.Cmd == "names":
					fmt.Fprintln(&results, name)
				default:
					fmt.Fprintf(&results, "%s: %s\n", columnType, strings.NewReplacer("\n", `\n`, "\t", " | ").Replace(rows))
				}
			}
			return results.String()
		})
	})
}

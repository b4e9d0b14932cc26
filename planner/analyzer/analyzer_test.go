package analyzer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
	"github.com/gosql/gosql/storage/format"
)

const cases = "../../testdata/analyzer"

// tables is a catalog of schemas, without files.
type tables map[string]string

var schemas = tables{
	"t":      "a INT, b STRING, c DECIMAL(10,2)",
	"u":      "a BIGINT, d DATE",
	"nested": "s STRUCT<x: INT, y: STRING>, l ARRAY<STRUCT<x: INT>>, m MAP<STRING, INT>",
}

type table struct {
	format.Table
	name   string
	schema types.Schema
}

func (t table) String() string       { return t.name }
func (t table) Schema() types.Schema { return t.schema }

func (t tables) Lookup(_ context.Context, name spec.Name) (*catalog.Entry, error) {
	columns, ok := t[strings.ToLower(strings.Join(name, "."))]
	if !ok {
		return nil, nil
	}
	schema, err := spark.ParseSchema(columns, spark.Options{})
	return &catalog.Entry{Name: name, Table: table{name: name[0], schema: schema}}, err
}

func (tables) Function(context.Context, spec.Name) (*catalog.Function, error) { return nil, nil }

func (tables) Variable(spec.Name) *vector.Vector { return nil }

func (tables) HasFormat(string) bool { return false }

func (tables) Open(context.Context, *spec.Files) (format.Table, error) {
	return nil, sqlerr.Unsupported("files")
}

func analyze(t *testing.T, text string, ansi bool) (plan.Node, error) {
	statement, err := spark.Parse(text, spark.Options{})
	if err != nil {
		return nil, err
	}
	query, ok := statement.(*spec.Query)
	if !ok {
		return nil, sqlerr.Unsupported("commands")
	}
	node, err := analyzer.Analyze(t.Context(), query.Relation, schemas, function.Env{ANSI: ansi})
	if err == nil {
		checkColumns(t, text, node, expr.ColumnSet{}, expr.ColumnSet{})
	}
	return node, err
}

// checkColumns holds a plan to what the optimizer relies on: a node reads only
// its inputs and the queries around it, and no column is defined twice.
func checkColumns(t *testing.T, text string, n plan.Node, outer, defined expr.ColumnSet) {
	given := expr.ColumnSet{}
	for i, input := range n.Inputs() {
		around := outer
		if join, ok := n.(*plan.Join); ok && join.Lateral && i == 1 {
			around = expr.SetOf(outer.Sorted(), join.Left.Output())
		}
		checkColumns(t, text, input, around, defined)
		given.Add(expr.List(input.Output())...)
	}
	visible := expr.SetOf(outer.Sorted(), given.Sorted())
	for _, e := range plan.Exprs(n) {
		if !visible.Covers(e) {
			t.Fatalf("%s: a column comes from nowhere in\n%s", text, plan.Format(n))
		}
	}
	for _, subquery := range plan.Subqueries(n) {
		checkColumns(t, text, subquery.Plan, visible, defined)
	}
	for _, column := range n.Output() {
		if defined.Has(column) && !given.Has(column) {
			t.Fatalf("%s: %s is defined twice in\n%s", text, column.Name, plan.Format(n))
		}
		defined.Add(column)
	}
}

// Each line of a case is a query. The command "plan" prints its plan, and "columns" its names and
// types. An error prints as its condition and the text at its place. -rewrite refreshes the results.
func TestCases(t *testing.T) {
	datadriven.Walk(t, cases, func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, c *datadriven.TestData) string {
			var output strings.Builder
			for text := range strings.SplitSeq(c.Input, "\n") {
				node, err := analyze(t, text, !c.HasArg("ansi-off"))
				switch e, named := errors.AsType[*sqlerr.Error](err); {
				case named:
					fmt.Fprintf(&output, "%s «%s»\n", e.Condition, text[e.At.Start:e.At.End])
				case err != nil:
					t.Fatal(err)
				case c.Cmd == "plan":
					output.WriteString(plan.Format(node))
				default:
					var columns []string
					for _, column := range node.Output() {
						columns = append(columns, column.Name+": "+column.Type().String())
					}
					fmt.Fprintln(&output, strings.Join(columns, " | "))
				}
			}
			return output.String()
		})
	})
}

func TestStatementsThatDoubleAreRefused(t *testing.T) {
	ctes, aliases := "WITH c0 AS (SELECT 1 AS x)", "SELECT a AS x0"
	for i := range 60 {
		ctes += fmt.Sprintf(", c%d AS (TABLE c%d UNION ALL TABLE c%[2]d)", i+1, i)
		aliases += fmt.Sprintf(", x%d + x%[1]d AS x%d", i, i+1)
	}
	for _, text := range []string{ctes + " TABLE c60", aliases + " FROM t"} {
		if _, err := analyze(t, text, true); err == nil || !strings.Contains(err.Error(), "STATEMENT_TOO_COMPLEX") {
			t.Errorf("%.40s gives %v, want a refusal", text, err)
		}
	}
}

func TestSuggestions(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT bb FROM t":       "[`b`, ",
		"SELECT uper(b) FROM t":  "[`upper`",
		"SELECT s.z FROM nested": "[`x`, `y`]",
	} {
		if _, err := analyze(t, text, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s in the error", text, err, want)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	paths, err := filepath.Glob(cases + "/*")
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "SELECT") || strings.HasPrefix(line, "WITH") {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := analyze(t, text, len(text)%2 == 0)
		if e, ok := errors.AsType[*sqlerr.Error](err); err != nil && (!ok || e.At.Start > e.At.End || e.At.End > len(text)) {
			t.Errorf("%q gives %#v", text, err)
		}
	})
}

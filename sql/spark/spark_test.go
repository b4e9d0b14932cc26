package spark_test

import (
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/internal/spectest"
	"github.com/gosql/gosql/sql/spark"
)

const cases = "../../testdata/parser/spark"

func TestCases(t *testing.T) {
	spectest.Run(t, cases, func(c *datadriven.TestData, text string) (any, error) {
		options := spark.Options{DoubleQuotedIdentifiers: c.HasArg("double-quoted-identifiers")}
		switch c.Cmd {
		case "expr":
			return spark.ParseExpr(text, options)
		case "type":
			return spark.ParseType(text, options)
		case "schema":
			return spark.ParseSchema(text, options)
		case "name":
			return spark.ParseName(text, options)
		}
		return spark.Parse(text, options)
	})
}

func TestNestingLimit(t *testing.T) {
	for _, nest := range []struct{ before, open, core, close string }{
		{"SELECT ", "(", "1", ")"},
		{"SELECT ", "NOT ", "a", ""},
		{"SELECT ", "- ", "a", ""},
		{"SELECT ", "f(", "a", ")"},
		{"SELECT ", "a[", "0", "]"},
		{"SELECT ", "a IN (", "1", ")"},
		{"SELECT ", "a LIKE ANY (", "'x'", ")"},
		{"SELECT ", "CASE WHEN a THEN ", "1", " END"},
		{"SELECT a::", "ARRAY<", "INT", ">"},
		{"SELECT * FROM ", "(", "t", ")"},
		{"SELECT 1 GROUP BY ", "GROUPING SETS (", "a", ")"},
		{"", "(", "SELECT 1", ")"},
		{"", "SELECT * FROM (", "SELECT 1", ")"},
		{"", "WITH a AS (", "SELECT 1", ") TABLE a"},
		{"", "EXPLAIN ", "SELECT 1", ""},
	} {
		parse := func(depth int) error {
			_, err := spark.Parse(nest.before+strings.Repeat(nest.open, depth)+nest.core+strings.Repeat(nest.close, depth), spark.Options{})
			return err
		}
		if err := parse(spark.MaxDepth / 3); err != nil {
			t.Errorf("%q within the limit: %v", nest.open, err)
		}
		if err := parse(20 * spark.MaxDepth); err == nil || !strings.Contains(err.Error(), "FAILED_TO_PARSE_TOO_COMPLEX") {
			t.Errorf("%q past the limit: %v", nest.open, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	spectest.Fuzz(f, cases, func(text string) (spec.Statement, error) {
		return spark.Parse(text, spark.Options{DoubleQuotedIdentifiers: len(text)%2 == 0})
	})
}

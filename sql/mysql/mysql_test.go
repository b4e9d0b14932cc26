package mysql_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/sql/internal/spectest"
	"github.com/gosql/gosql/sql/mysql"
	"github.com/gosql/gosql/sql/spark"
)

const cases = "../../testdata/parser/mysql"

// The command "like-spark" holds a line to the plan that the spark dialect makes of it, or of what follows "<==>".
func TestCases(t *testing.T) {
	spectest.Run(t, cases, func(c *datadriven.TestData, text string) (any, error) {
		options := sql.Options{DoubleQuotedIdentifiers: c.HasArg("double-quoted-identifiers")}
		text, sparkText, differs := strings.Cut(text, " <==> ")
		statement, err := mysql.Parse(text, options)
		if c.Cmd != "like-spark" || err != nil {
			return statement, err
		}
		if !differs {
			sparkText = text
		}
		want, err := spark.Parse(sparkText, options)
		if view, ok := want.(*spec.CreateView); ok { // Each dialect spells a query in its own way.
			view.Text = statement.(*spec.CreateView).Text
		}
		if err == nil && spectest.Format(statement) != spectest.Format(want) {
			t.Errorf("%s\n got %s\nwant %s", text, spectest.Format(statement), spectest.Format(want))
		}
		return "ok", err
	})
}

func TestSplitting(t *testing.T) {
	dialect, err := sql.Lookup("MySQL")
	if err != nil {
		t.Fatal(err)
	}
	splitter := sql.NewSplitter(strings.NewReader("# a;\nSELECT 1--1; -- b;\nSELECT r'\\';' /* /* ; */; /*!50000 SELECT 2 */;"))
	var got []string
	for {
		source, err := splitter.Next(dialect, sql.Options{})
		if errors.Is(err, io.EOF) {
			break
		}
		got = append(got, source.Text)
	}
	if want := []string{"SELECT 1--1", `SELECT r'\';' /* /* ; */`, "/*!50000 SELECT 2 */"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongChains(t *testing.T) {
	if _, err := mysql.Parse("SELECT a"+strings.Repeat(" OR a", 50_000), sql.Options{}); err != nil {
		t.Error(err)
	}
	if _, err := mysql.Parse("SELECT a"+strings.Repeat(" + a", 50_000), sql.Options{}); err == nil || !strings.Contains(err.Error(), "TOO_COMPLEX") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func FuzzParse(f *testing.F) {
	spectest.Fuzz(f, cases, func(text string) (spec.Statement, error) {
		return mysql.Parse(text, sql.Options{DoubleQuotedIdentifiers: len(text)%2 == 0})
	})
}

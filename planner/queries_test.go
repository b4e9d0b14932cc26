package planner_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Each case has a query a line, and for each its rows on one line, or its error's condition.
// Real Spark gives the same. -rewrite refreshes the results.
func TestQueries(t *testing.T) {
	for _, s := range []setup{
		{master: "local[2]", memory: "1g", splitRows: 2, batchRows: 2},
		{master: "local", memory: "1g", splitRows: 100, batchRows: 100, unoptimized: true},
		{master: "local[2]", memory: "1b", splitRows: 2, batchRows: 2},
	} {
		r := s.start(t)
		r.define("pets", `SELECT * FROM VALUES (1, 'cat', 4.5, array('nap', 'purr')), (2, 'cat', 3.0, array()), (3, 'dog', NULL, NULL),
			(4, 'dog', 21.0, array('fetch', NULL)), (5, NULL, 3.0, array('nap')) AS t(id, kind, kilos, tricks)`)
		datadriven.Walk(t, "../testdata/queries", func(t *testing.T, path string) {
			datadriven.RunTest(t, path, func(t *testing.T, c *datadriven.TestData) string {
				var results strings.Builder
				for query := range strings.SplitSeq(c.Input, "\n") {
					rows, err := r.tryRows(query)
					if named, ok := errors.AsType[*sqlerr.Error](err); ok {
						rows = []string{named.Condition}
					} else if err != nil {
						t.Errorf("%s: %v", query, err)
					}
					results.WriteString("[" + strings.Join(rows, "; ") + "]\n")
				}
				return results.String()
			})
		})
	}
}

package planner_test

import (
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/planner/plan"
)

// Each case is a query and its optimized plan. -rewrite refreshes the plans.
func TestPlans(t *testing.T) {
	r := setup{master: "local", memory: "1g", splitRows: 10_000, batchRows: 4096}.start(t)
	r.define("trips", "SELECT id, id * 7 % 2000 AS rider, id % 50 AS zone, id % 90 AS fare, if(id % 9 = 0, NULL, id % 5) AS stars FROM range(30000)")
	r.define("riders", "SELECT id, 'rider ' || id AS name, id % 50 AS home FROM range(2000)")
	r.define("zones", "SELECT id, 'city ' || (id % 10) AS city FROM range(50)")
	r.define("days", "SELECT id, id div 7 AS week FROM range(40000)")
	datadriven.Walk(t, "../testdata/optimizer", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(_ *testing.T, c *datadriven.TestData) string { return plan.Format(r.plan(c.Input)) })
	})
}

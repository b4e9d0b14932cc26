package planner

import (
	"maps"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

// mostRecursiveRows is Spark's default for spark.sql.cteRecursionRowLimit.
const mostRecursiveRows = 1_000_000

// recursive computes level after level, until one is empty or there are enough rows, unless that is plan.NoLimit.
func (r *run) recursive(n *plan.Recursive, enough int64) (exec.Rows, error) {
	var levels []exec.Rows
	var total int64
	for next := n.Anchor; ; next = n.Step {
		// What is shared within a level may read the one before.
		known := maps.Clone(r.sources)
		rows, err := r.whole(next)
		r.sources = known
		if err != nil {
			return rows, err
		}
		// Levels are small, and a copy in the plan keeps each from depending on all before it.
		var level *vector.Batch
		if level, err = r.query.Head(rows, mostRecursiveRows+1-total); err != nil {
			return rows, err
		}
		r.levels[n.Recursion] = r.query.Local(level, n.Columns)
		levels, total = append(levels, r.levels[n.Recursion]), total+int64(level.Len)
		switch {
		case level.Len == 0 || enough != plan.NoLimit && total >= enough:
			return r.query.Union(levels, n.Columns), nil
		case total > mostRecursiveRows:
			return rows, sqlerr.New("RECURSION_ROW_LIMIT_EXCEEDED", "The recursive CTE gives more than %d rows.", mostRecursiveRows)
		case len(levels) > n.Recursion.MostLevels:
			return rows, sqlerr.New("RECURSION_LEVEL_LIMIT_EXCEEDED",
				"The recursive CTE has not ended after %d levels. To allow more, write MAX RECURSION LEVEL n before its AS.", n.Recursion.MostLevels)
		}
	}
}

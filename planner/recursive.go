package planner

import (
	"maps"
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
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
	for next := n.Anchor; ; next = newSeedShift(len(levels) - 1).node(n.Step) {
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

// seedShift keeps a level from drawing the random values of the one before. What draws none stays the same plan.
type seedShift struct {
	by      int64
	sources map[*plan.Source]*plan.Source
}

func newSeedShift(by int) seedShift { return seedShift{int64(by), map[*plan.Source]*plan.Source{}} }

func (s seedShift) node(root plan.Node) plan.Node {
	if s.by == 0 || !plan.Any(root, s.draws) {
		return root
	}
	return plan.Rewrite(root, func(n plan.Node) plan.Node {
		if shared, ok := n.(*plan.Shared); ok {
			return &plan.Shared{Source: s.source(shared.Source), Columns: shared.Columns}
		}
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return plan.MapSubqueryPlans(expr.Rewrite(e, s.call), s.node) })
	})
}

func (s seedShift) draws(n plan.Node) bool {
	if shared, ok := n.(*plan.Shared); ok {
		return s.source(shared.Source) != shared.Source
	}
	return slices.ContainsFunc(plan.Exprs(n), expr.IsVolatile)
}

func (s seedShift) source(old *plan.Source) *plan.Source {
	if s.sources[old] == nil {
		s.sources[old] = old
		if shifted := s.node(old.Plan); shifted != old.Plan {
			s.sources[old] = &plan.Source{Plan: shifted}
		}
	}
	return s.sources[old]
}

func (s seedShift) call(e expr.Expr) expr.Expr {
	call, ok := e.(*expr.Call)
	if !ok || !expr.IsVolatile(call) {
		return e
	}
	shifted := *call.Function
	shifted.SeedShift += s.by
	return &expr.Call{Function: &shifted, Args: call.Args}
}

package planner

import (
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
)

// fewestScouted is how many splits a scan needs for a look at some of them first to pay.
const fewestScouted = 8

// narrowing is what a look ahead has found that a scan can leave out.
type narrowing struct {
	condition expr.Expr // may be nil
	splits    []int     // if not nil, the only ones to read
}

// scouted is a filtered scan of which only the first rows in some order matter.
type scouted struct {
	scan       *plan.Scan
	conditions []expr.Expr
	splits     []int
}

// scout returns nil unless a node gives one row for each of a large, filtered scan.
func scout(n plan.Node) *scouted {
	s := &scouted{}
	for s.scan == nil {
		if slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return expr.IsVolatile(e) || plan.HasSubquery(e) }) {
			return nil
		}
		switch node := n.(type) {
		case *plan.Scan:
			s.scan = node
		case *plan.Project:
			n = node.Input
		case *plan.Filter:
			if _, onScan := node.Input.(*plan.Scan); !onScan {
				return nil
			}
			s.conditions, n = expr.Conjuncts(node.Condition), node.Input
		default:
			return nil
		}
	}
	if s.splits = estimate.Splits(s.scan, s.conditions); len(s.splits) < fewestScouted {
		return nil
	}
	return s
}

// promise has the bound of each split that comes first in the order of a key, or NULL where that is unknown.
type promise struct {
	key    expr.SortKey
	bounds *vector.Vector // may be nil
}

// promiseOf reports false unless the key is a column with statistics.
func (s *scouted) promiseOf(key expr.SortKey) (promise, bool) {
	column, ok := key.Expr.(*expr.Column)
	if !ok {
		return promise{}, false
	}
	position, stored := expr.Positions(s.scan.Columns)[column.ID]
	if !stored {
		return promise{}, false
	}
	stats := s.scan.Table.Stats(s.scan.Fields[position])
	if key.Descending {
		return promise{key, stats.Max}, stats.Min != nil
	}
	return promise{key, stats.Min}, stats.Min != nil
}

// beats reports whether a split may have a value before the first of a vector.
func (p promise) beats(split int, value *vector.Vector) bool {
	return p.bounds.IsNull(split) || p.compare(split, value, 0) < 0
}

func (p promise) compare(split int, others *vector.Vector, row int) int {
	return vector.Compare(p.bounds, split, others, row) * (1 - 2*vector.Bit(p.key.Descending))
}

// best returns the n most promising of some splits, ascending.
func (p promise) best(splits []int, n int) []int {
	if splits = slices.Clone(splits); p.bounds != nil {
		slices.SortStableFunc(splits, func(a, b int) int { return p.compare(a, p.bounds, b) })
	}
	return slices.Sorted(slices.Values(splits[:min(n, len(splits))]))
}

// scanKey reads only a key's column, of the rows in some splits that pass.
func (r *run) scanKey(s *scouted, splits []int, key expr.SortKey, also ...expr.Expr) exec.Rows {
	return r.query.Scan(&exec.Scan{
		Table: s.scan.Table, Columns: s.scan.Columns, Fields: s.scan.Fields, Splits: splits,
		Conditions: slices.Concat(s.conditions, also), Output: []*expr.Column{key.Expr.(*expr.Column)},
	})
}

// nth returns a key's value in the row with count-1 before it, among some splits. It is nil if that is NULL or missing.
func (r *run) nth(s *scouted, splits []int, key expr.SortKey, count int64, also ...expr.Expr) (*vector.Vector, error) {
	rows := r.scanKey(s, splits, key, also...)
	head, err := r.query.Head(r.query.Top(rows, []expr.SortKey{key}, int(count), rows.Columns), count)
	if err != nil || int64(head.Len) < count || head.Columns[0].IsNull(head.Len-1) {
		return nil, err
	}
	return head.Columns[0].Clone([]int32{int32(head.Len - 1)}), nil
}

// notAfter is true of the rows that come before a value of a key, or tie with it.
func notAfter(key expr.SortKey, value *vector.Vector) expr.Expr {
	test := expr.Apply([]string{"<=", ">="}[vector.Bit(key.Descending)], key.Expr, &expr.Literal{Value: value})
	if key.NullsFirst {
		return expr.Or(expr.Apply("isnull", key.Expr), test)
	}
	return test
}

// narrowToFirst finds a condition that the first rows of a sort meet, from the first key alone. The most promising splits
// give a rough one. If the other columns are costly, all splits then give the exact one, so that few pages of those are read.
func (r *run) narrowToFirst(sort *plan.Sort, count int64, columns expr.ColumnSet) (narrowing, error) {
	const mostRows, costlyColumns = 4096, 4
	if count > mostRows {
		return narrowing{}, nil
	}
	s, key := scout(sort.Input), sort.Keys[0]
	if s == nil || slices.ContainsFunc(s.conditions, isCostly) {
		return narrowing{}, nil
	}
	p, ok := s.promiseOf(key)
	if !ok {
		return narrowing{}, nil
	}
	value, err := r.nth(s, p.best(s.splits, 2), key, count)
	if value == nil {
		return narrowing{}, err
	}
	rough, others := notAfter(key, value), slices.DeleteFunc(columns.Keep(sort.Input.Output()), func(c *expr.Column) bool { return expr.Equal(c, key.Expr) })
	left := estimate.Splits(s.scan, append(slices.Clip(s.conditions), rough))
	if len(left) >= fewestScouted && (len(others) >= costlyColumns || slices.ContainsFunc(expr.List(others), isCostly)) {
		if value, err = r.nth(s, left, key, count, rough); value != nil {
			return narrowing{condition: notAfter(key, value)}, nil
		}
	}
	return narrowing{condition: rough, splits: left}, err
}

// narrowToOffset leaves out the splits that lie wholly within an offset, and returns what is left of that.
func narrowToOffset(scan *plan.Scan, offset int64) (narrowing, int64) {
	if len(scan.Table.Schema()) == 0 || scan.Table.Stats(0).Nulls == nil { // The numbers of rows are estimates.
		return narrowing{}, offset
	}
	splits, sizes := estimate.Splits(scan, nil), scan.Table.SplitRows()
	for len(splits) > 1 && sizes[splits[0]] <= offset {
		splits, offset = splits[1:], offset-sizes[splits[0]]
	}
	return narrowing{splits: splits}, offset
}

// isCostly reports whether an expression reads strings or nested values.
func isCostly(e expr.Expr) bool {
	return slices.ContainsFunc(expr.ColumnsOf(e).Sorted(), func(c *expr.Column) bool { return vector.LayoutOf(c.Type()) >= vector.Views })
}

// extremesOf returns, for an aggregation that only takes the least and greatest of stored columns, what each call may find in each split.
func extremesOf(n *plan.Aggregate) (*scouted, []promise) {
	calls := aggregations(plan.Values(n.Calls))
	isOther := func(call *expr.Aggregation) bool {
		return call.Function.Name != "min" && call.Function.Name != "max" || call.Filter != nil
	}
	if len(n.Keys) > 0 || len(calls) == 0 || slices.ContainsFunc(calls, isOther) {
		return nil, nil
	}
	s := scout(n.Input)
	if s == nil || len(s.splits) < 2*len(calls) {
		return nil, nil
	}
	promises := make([]promise, len(calls))
	for i, call := range calls {
		if promises[i], _ = s.promiseOf(expr.SortKey{Expr: call.Args[0], Descending: call.Function.Name == "max"}); promises[i].bounds == nil {
			return nil, nil
		}
	}
	return s, promises
}

// extremes gives each call its most promising split. Only if others promise more than that holds does it read them.
func (r *run) extremes(n *plan.Aggregate, s *scouted, promises []promise, aggregate func(narrowing) (exec.Rows, error)) (exec.Rows, error) {
	calls, best := aggregations(plan.Values(n.Calls)), make([]int, len(promises))
	columns := expr.ColumnsOf(plan.Values(n.Calls)...).Sorted()
	branches := make([]exec.Rows, len(promises))
	for i, p := range promises {
		splits, values := p.best(s.splits, 1), make([]expr.Expr, len(columns))
		for k, column := range columns {
			if values[k] = column; !expr.Equal(column, p.key.Expr) {
				values[k] = expr.Null(column.Type())
			}
		}
		best[i], branches[i] = splits[0], r.query.Project(r.scanKey(s, splits, p.key), columns, values)
	}
	found, err := r.query.Head(r.query.Aggregate(r.query.Union(branches, columns), nil, calls, n.Output(), exec.Estimate{}), 1)
	if err != nil {
		return exec.Rows{}, err
	}
	mayBeat := func(split int) bool {
		for i, p := range promises {
			if split != best[i] && (found.Columns[i].IsNull(0) || p.beats(split, found.Columns[i])) {
				return true
			}
		}
		return false
	}
	if !slices.ContainsFunc(s.splits, mayBeat) {
		return r.query.Local(found, n.Output()), nil
	}
	// The splits that gave what was found are among the best.
	return aggregate(narrowing{splits: slices.DeleteFunc(slices.Clone(s.splits), func(split int) bool { return !mayBeat(split) && !slices.Contains(best, split) })})
}

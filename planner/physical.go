package planner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
)

// run is one execution of a plan.
type run struct {
	query     *exec.Query
	profile   *Profile // may be nil
	estimator *estimate.Estimator
	sources   map[*plan.Source]exec.Rows
	levels    map[*plan.Recursion]exec.Rows // the last of each
	values    map[plan.Node]expr.Expr       // of subqueries
}

// demand is what the operators above want of a node.
type demand struct {
	columns   expr.ColumnSet // it may give more
	filters   keyFilters     // it may drop the rows that fail one
	leaders   exec.Leaders   // of a window
	narrowing narrowing      // of the scan that scout has found
}

// reading returns the demand of an operator that passes columns on, and reads some itself.
func (d demand) reading(exprs ...expr.Expr) demand {
	return demand{columns: maps.Clone(d.columns).Add(exprs...), filters: d.filters}
}

// whole returns all rows and columns of a node, in their order.
func (r *run) whole(n plan.Node) (exec.Rows, error) { return r.exactly(n, n.Output(), nil) }

func (r *run) exactly(n plan.Node, columns []*expr.Column, filters keyFilters) (exec.Rows, error) {
	rows, err := r.rows(n, demand{columns: expr.SetOf(columns), filters: filters})
	if err != nil {
		return rows, err
	}
	return r.query.Select(rows, columns), nil
}

func (r *run) rows(n plan.Node, d demand) (exec.Rows, error) {
	rows, err := r.operator(n, d)
	if err != nil || r.profile == nil {
		return rows, err
	}
	return r.profile.meter(r.query, n, rows), nil
}

func (r *run) operator(original plan.Node, d demand) (exec.Rows, error) {
	n, err := r.withValues(original)
	if err != nil {
		return exec.Rows{}, err
	}
	// What a volatile function gives a row may depend on the rows before it.
	if slices.ContainsFunc(plan.Exprs(n), expr.IsVolatile) {
		d.filters = nil
	}
	switch n := n.(type) {
	case *plan.Scan:
		return r.scan(n, nil, d), nil
	case *plan.Local:
		return r.query.Local(n.Rows, n.Columns), nil
	case *plan.Range:
		return r.query.Range(n.Start, n.Step, n.Count(), n.Partitions, n.Column), nil
	case *plan.Shared:
		return r.shared(n)
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.Scan); ok && !expr.IsVolatile(n.Condition) {
			return r.scan(scan, expr.Conjuncts(n.Condition), d), nil
		}
		below := d.reading(n.Condition)
		below.leaders = leadersOf(n)
		return r.above(n.Input, below, func(input exec.Rows) (exec.Rows, error) {
			return r.query.Filter(input, n.Condition, d.columns.Keep(input.Columns)), nil
		})
	case *plan.Project:
		return r.project(n.Input, n.Output(), demand{filters: d.filters.through(n.Items), narrowing: d.narrowing}, plan.Values(n.Items))
	case *plan.Chain:
		d.filters = d.filters.on(expr.SetOf(n.Input.Output()))
		return r.above(n.Input, d.reading(plan.Values(n.Items)...), func(input exec.Rows) (exec.Rows, error) {
			columns := plan.Columns(n.Items)
			return r.query.Chain(input, columns, plan.Values(n.Items), d.columns.Keep(slices.Concat(input.Columns, columns))), nil
		})
	case *plan.Expand:
		return r.project(n.Input, n.Columns, demand{}, n.Rows...)
	case *plan.Aggregate:
		return r.aggregate(n, d, r.estimator.Size(original).Rows)
	case *plan.Sort:
		return r.above(n.Input, d.reading(plan.Exprs(n)...), func(input exec.Rows) (exec.Rows, error) {
			if n.Within {
				return r.query.SortWithin(input, n.Keys, d.columns.Keep(input.Columns)), nil
			}
			return r.query.Sort(input, n.Keys, d.columns.Keep(input.Columns))
		})
	case *plan.Window:
		d = demand{columns: d.columns, filters: d.filters.onKeys(n.Over()[0].PartitionBy), leaders: d.leaders}
		return r.above(n.Input, d.reading(plan.Exprs(n)...), func(input exec.Rows) (exec.Rows, error) {
			return r.query.Window(input, n.Over(), d.leaders, d.columns.Keep(input.Columns), plan.Columns(n.Calls), r.estimator.Size(original).Rows)
		})
	case *plan.Generate:
		d.filters = d.filters.on(expr.SetOf(n.Input.Output()))
		return r.above(n.Input, d.reading(n.List), func(input exec.Rows) (exec.Rows, error) {
			return r.query.Generate(input, n.List, n.Outer, d.columns.Keep(input.Columns), n.Position, n.Element), nil
		})
	case *plan.Repartition:
		return r.above(n.Input, d.reading(n.Keys...), func(input exec.Rows) (exec.Rows, error) {
			if n.Coalesce {
				return r.query.Coalesce(input, n.Count), nil
			}
			return r.query.Repartition(input, n.Keys, n.Count, d.columns.Keep(input.Columns), r.estimator.Size(original).Rows), nil
		})
	case *plan.Recursive:
		return r.recursive(n, plan.NoLimit)
	case *plan.Computed:
		return r.query.Borrow(n.Source.Acquire, n.Columns)
	case *plan.LastLevel:
		return exec.Rows{RDD: r.levels[n.Of].RDD, Columns: n.Columns}, nil
	case *plan.Limit:
		return r.limit(n, d)
	case *plan.Union:
		return r.union(n, d)
	case *plan.Join:
		return r.join(n, d)
	}
	return exec.Rows{}, fmt.Errorf("internal error: a %T is left in the plan", n)
}

// above puts an operator on top of a node.
func (r *run) above(n plan.Node, d demand, operator func(exec.Rows) (exec.Rows, error)) (exec.Rows, error) {
	input, err := r.rows(n, d)
	if err != nil {
		return input, err
	}
	return operator(input)
}

func (r *run) project(input plan.Node, output []*expr.Column, d demand, lists ...[]expr.Expr) (exec.Rows, error) {
	d.columns = expr.ColumnSet{}
	for _, list := range lists {
		d.columns.Add(list...)
	}
	return r.above(input, d, func(input exec.Rows) (exec.Rows, error) { return r.query.Project(input, output, lists...), nil })
}

func (r *run) shared(n *plan.Shared) (exec.Rows, error) {
	if _, known := r.sources[n.Source]; !known {
		rows, err := r.whole(n.Source.Plan)
		if err != nil {
			return rows, err
		}
		r.sources[n.Source] = r.query.Materialize(rows)
	}
	return exec.Rows{RDD: r.sources[n.Source].RDD, Columns: n.Columns}, nil
}

func (r *run) limit(n *plan.Limit, d demand) (exec.Rows, error) {
	if n.Count == 0 {
		return r.rows(plan.Empty(n.Output()), d)
	}
	// A projection gives one row for each, so it can wait for the few that are left.
	if project, ok := n.Input.(*plan.Project); ok && !slices.ContainsFunc(plan.Exprs(project), expr.IsVolatile) {
		limited := &plan.Limit{Input: project.Input, Count: n.Count, Offset: n.Offset}
		return r.rows(&plan.Project{Input: limited, Items: project.Items}, demand{columns: d.columns})
	}
	if recursive, ok := n.Input.(*plan.Recursive); ok && n.Count != plan.NoLimit {
		rows, err := r.recursive(recursive, n.Count+n.Offset)
		if err != nil {
			return rows, err
		}
		return r.query.Limit(rows, n.Count, n.Offset)
	}
	d.filters = nil
	if scan, ok := n.Input.(*plan.Scan); ok && n.Offset > 0 {
		var offset int64
		d.narrowing, offset = narrowToOffset(scan, n.Offset)
		return r.above(scan, d, func(input exec.Rows) (exec.Rows, error) { return r.query.Limit(input, n.Count, offset) })
	}
	sort, sorted := n.Input.(*plan.Sort)
	if !sorted || sort.Within || n.Count == plan.NoLimit || n.Count > exec.MostTopRows-n.Offset || len(plan.Subqueries(sort)) > 0 {
		return r.above(n.Input, d, func(input exec.Rows) (exec.Rows, error) { return r.query.Limit(input, n.Count, n.Offset) })
	}
	below := d.reading(plan.Exprs(sort)...)
	var err error
	if below.narrowing, err = r.narrowToFirst(sort, n.Count+n.Offset, below.columns); err != nil {
		return exec.Rows{}, err
	}
	return r.above(sort.Input, below, func(input exec.Rows) (exec.Rows, error) {
		return r.query.Limit(r.query.Top(input, sort.Keys, int(n.Count+n.Offset), d.columns.Keep(input.Columns)), n.Count, n.Offset)
	})
}

func (r *run) union(n *plan.Union, d demand) (_ exec.Rows, err error) {
	branches := make([]exec.Rows, len(n.Branches))
	for i, branch := range n.Branches {
		if branches[i], err = r.exactly(branch, branch.Output(), d.filters.through(plan.Rename(n.Columns, branch.Output()))); err != nil {
			return exec.Rows{}, err
		}
	}
	return r.query.Union(branches, n.Columns), nil
}

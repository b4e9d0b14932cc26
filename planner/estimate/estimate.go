// Package estimate guesses the sizes of relations, from the statistics of files and from samples.
// A wrong guess costs time, never an answer. Only Splits has to be sure.
package estimate

import (
	"context"
	"math"
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
)

// Size is how large a relation is.
type Size struct {
	Rows float64
	// Unfiltered is how large it would be without its filters and those of its inputs.
	Unfiltered float64
}

// domain describes the values of a column before any filter.
type domain struct {
	distinct float64
	span     float64    // from the least integer to the greatest; 0 if unknown
	table    *plan.Scan // that stores the column, or nil
}

// Estimator remembers what it has found of one plan's nodes and columns.
type Estimator struct {
	ctx     context.Context
	samples bool
	sizes   map[plan.Node]Size
	domains map[expr.ID]func() domain
	sampled map[expr.Expr]float64
}

// New returns an estimator. One that samples reads a few rows of each filtered table.
func New(ctx context.Context, samples bool) *Estimator {
	return &Estimator{ctx: ctx, samples: samples, sizes: map[plan.Node]Size{}, domains: map[expr.ID]func() domain{}, sampled: map[expr.Expr]float64{}}
}

// Size estimates the size of a plan without correlated subqueries. It is at least one row.
func (e *Estimator) Size(n plan.Node) Size {
	size, known := e.sizes[n]
	if !known {
		size = e.size(n)
		size.Rows = max(size.Rows, 1)
		size.Unfiltered = max(size.Unfiltered, size.Rows)
		e.sizes[n] = size
	}
	return size
}

// Remember sets the size of a node whose inputs are known.
func (e *Estimator) Remember(n plan.Node, size Size) { e.sizes[n] = size }

func (e *Estimator) size(n plan.Node) (size Size) {
	for _, input := range n.Inputs() {
		size.Rows, size.Unfiltered = size.Rows+e.Size(input).Rows, size.Unfiltered+e.Size(input).Unfiltered
	}
	switch n := n.(type) {
	case *plan.Scan:
		size.Rows = rowsIn(n, nil)
		for i, column := range n.Columns {
			e.domains[column.ID] = once(func() domain {
				d := storedDomain(n.Table, n.Fields[i], size.Rows)
				d.table = n
				return d
			})
		}
	case *plan.Local:
		size.Rows = float64(n.Rows.Len)
	case *plan.Range:
		size.Rows = float64(n.Count())
	case *plan.Shared:
		size = e.Size(n.Source.Plan)
		e.define(plan.Rename(n.Columns, n.Source.Plan.Output()), size)
	case *plan.Filter:
		size.Rows = e.filtered(n, size)
	case *plan.Project:
		e.define(n.Items, size)
	case *plan.Generate, *plan.Recursive:
		const typicalGrowth = 8
		size.Rows, size.Unfiltered = typicalGrowth*size.Rows, typicalGrowth*size.Unfiltered
	case *plan.Computed:
		size.Rows, size.Unfiltered = n.Source.Rows(), n.Source.Rows()
	case *plan.LastLevel:
		const typicalLevel = 1000
		size.Rows = typicalLevel
	case *plan.Expand:
		e.define(plan.Rename(n.Columns, n.Rows[0]), size)
		size.Rows *= float64(len(n.Rows))
	case *plan.Aggregate:
		e.define(n.Keys, size)
		groups := e.combinations(plan.Values(n.Keys), size)
		// As many as that many random draws would hit.
		size = Size{Rows: min(size.Rows, -math.Expm1(-size.Rows/min(groups, math.MaxFloat32))*min(groups, math.MaxFloat32)), Unfiltered: min(size.Unfiltered, groups)}
	case *plan.Limit:
		if n.Count != plan.NoLimit {
			size.Rows = min(size.Rows, float64(n.Count))
		}
	case *plan.Join:
		size = e.joined(n)
	}
	return size
}

func once[T any](compute func() T) func() T {
	var value *T
	return func() T {
		if value == nil {
			value = new(compute())
		}
		return *value
	}
}

func (e *Estimator) define(items []plan.Named, input Size) {
	for _, item := range items {
		if !expr.Equal(item.Column, item.Expr) {
			e.domains[item.Column.ID] = once(func() domain { return e.domain(item.Expr, input) })
		}
	}
}

// rowsIn counts the rows of the given splits, or of all for nil.
func rowsIn(scan *plan.Scan, splits []int) (rows float64) {
	for split, size := range scan.Table.SplitRows() {
		if _, chosen := slices.BinarySearch(splits, split); chosen || splits == nil {
			rows += float64(size)
		}
	}
	return rows
}

// Distinct estimates how many values an expression would have on a relation, without the filters.
func (e *Estimator) Distinct(value expr.Expr, of Size) float64 { return e.domain(value, of).distinct }

// Span estimates how many integers lie within the range of an expression. It is 0 if that is unknown.
func (e *Estimator) Span(value expr.Expr, of Size) float64 { return e.domain(value, of).span }

// combinations is Distinct for several values at once. The columns of one table have no more of them than it has rows.
func (e *Estimator) combinations(values []expr.Expr, of Size) float64 {
	all, byTable := 1.0, map[*plan.Scan]float64{}
	for _, value := range values {
		d := e.domain(value, of)
		if d.table != nil {
			before := max(byTable[d.table], 1)
			d.distinct = min(d.distinct, e.Size(d.table).Rows/before)
			byTable[d.table] = before * d.distinct
		}
		all *= d.distinct
	}
	return all
}

func (e *Estimator) domain(value expr.Expr, of Size) domain {
	d := domain{distinct: 1}
	if column, ok := value.(*expr.Column); ok {
		if d.distinct = of.Unfiltered; e.domains[column.ID] != nil {
			d = e.domains[column.ID]()
		}
	} else if args := expr.ArgsOf(value, "cast"); args != nil {
		d = e.domain(args[0], of)
	} else {
		for _, column := range expr.ColumnsOf(value) {
			d.distinct *= e.Distinct(column, of)
		}
		d.distinct = min(d.distinct, of.Unfiltered)
	}
	if value.Type().Kind == types.KindBoolean {
		d.distinct = min(d.distinct, 2)
	}
	return d
}

func (e *Estimator) filtered(n *plan.Filter, input Size) float64 {
	conditions := expr.Conjuncts(n.Condition)
	scan, ok := n.Input.(*plan.Scan)
	if !ok || !e.samples {
		return input.Rows * e.Selectivity(conditions, input)
	}
	if _, known := e.sampled[n.Condition]; !known {
		var plain, deferred []expr.Expr
		own := expr.SetOf(scan.Output())
		for _, condition := range conditions {
			if plan.HasSubquery(condition) || !own.Covers(condition) {
				deferred = append(deferred, condition)
			} else {
				plain = append(plain, condition)
			}
		}
		e.sampled[n.Condition] = e.sample(scan, plain, input) * e.Selectivity(deferred, input)
	}
	return e.sampled[n.Condition]
}

// sample estimates how many rows of a scan meet the conditions.
func (e *Estimator) sample(scan *plan.Scan, conditions []expr.Expr, input Size) float64 {
	splits := Splits(scan, conditions)
	if len(splits) == 0 {
		return 0
	}
	// Reading a split's first rows costs much of reading it all, so the sample grows slowly with the table.
	chosen := make([]int, min(len(splits)/64+1, 4))
	for i := range chosen {
		chosen[i] = splits[(2*i+1)*len(splits)/(2*len(chosen))]
	}
	read, passed, err := (&exec.Scan{Table: scan.Table, Columns: scan.Columns, Fields: scan.Fields, Splits: chosen, Conditions: conditions}).Sample(e.ctx)
	share := e.Selectivity(conditions, input)
	// An error will show when the query runs, if it gets that far.
	if err == nil && passed > 0 {
		share = float64(passed) / float64(read)
	} else if err == nil {
		share = min(share, 1/float64(read+1))
	}
	return share * rowsIn(scan, splits)
}

// Selectivity guesses the share of a relation's rows that meet all the conditions.
func (e *Estimator) Selectivity(conditions []expr.Expr, of Size) float64 {
	const unknown = 0.25
	all := 1.0
	for _, condition := range conditions {
		share := unknown
		switch c := condition.(type) {
		case *expr.InSet:
			share = float64(c.Set.Len) / e.Distinct(c.Value, of)
		case *expr.Call:
			switch c.Function.Name {
			case "=", "<=>":
				share = 1 / max(e.Distinct(c.Args[0], of), e.Distinct(c.Args[1], of))
			case "!=", "isnotnull":
				share = 0.9
			case "not":
				share = max(1-e.Selectivity(c.Args, of), unknown)
			case "and":
				share = e.Selectivity(c.Args, of)
			case "or":
				share = 0
				for i := range c.Args {
					share += (1 - share) * e.Selectivity(c.Args[i:i+1], of)
				}
			}
		}
		all *= min(share, 1)
	}
	return all
}

package planner

import (
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
)

// keyFilters are tests of a node's columns that joins above it will make.
type keyFilters []exec.KeyFilter

// on returns the filters that read only the given columns.
func (f keyFilters) on(columns expr.ColumnSet) keyFilters {
	return slices.DeleteFunc(slices.Clone(f), func(filter exec.KeyFilter) bool { return !columns.Covers(filter.Key) })
}

// onKeys returns the filters on one of some keys, which keep or drop all rows that agree in those.
func (f keyFilters) onKeys(keys []expr.Expr) keyFilters {
	return slices.DeleteFunc(slices.Clone(f), func(filter exec.KeyFilter) bool {
		return !slices.ContainsFunc(keys, func(key expr.Expr) bool { return expr.Equal(key, filter.Key) })
	})
}

// through returns the filters on columns that are defined as other columns, in terms of those.
func (f keyFilters) through(items []plan.Named) keyFilters {
	if len(f) == 0 {
		return nil
	}
	items = slices.DeleteFunc(slices.Clone(items), func(item plan.Named) bool {
		_, renames := item.Expr.(*expr.Column)
		return !renames
	})
	passed, values := f.on(expr.SetOf(plan.Columns(items))), plan.Definitions(items)
	for i, filter := range passed {
		passed[i].Key = expr.Substitute(filter.Key, values)
	}
	return passed
}

func (r *run) scan(n *plan.Scan, conditions []expr.Expr, d demand) exec.Rows {
	if d.narrowing.condition != nil {
		conditions = append(slices.Clip(conditions), d.narrowing.condition)
	}
	splits := d.narrowing.splits
	if splits == nil {
		splits = estimate.Splits(n, conditions)
	}
	for _, filter := range d.filters {
		column, ok := filter.Key.(*expr.Column)
		if !ok {
			continue
		}
		if stats := n.Table.Stats(n.Fields[expr.Positions(n.Columns)[column.ID]]); stats.Min != nil && stats.Max != nil {
			splits = slices.DeleteFunc(splits, func(split int) bool {
				return !stats.Min.IsNull(split) && !stats.Max.IsNull(split) && filter.Set.Value().Excludes(stats.Min, stats.Max, split)
			})
		}
	}
	return r.query.Scan(&exec.Scan{
		Table: n.Table, Columns: n.Columns, Fields: n.Fields, Splits: splits,
		Conditions: conditions, KeyFilters: d.filters, Output: d.columns.Keep(n.Columns),
	})
}

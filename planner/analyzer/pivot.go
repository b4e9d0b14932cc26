package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// pivot repeats each aggregate call for each value, with a filter.
func (f frame) pivot(pivot *spec.Pivot) (*relation, error) {
	input, err := f.relation(pivot.Input)
	if err != nil {
		return nil, err
	}
	written := only(pivot.Columns)
	if written == nil {
		written = spec.NewCall(pivot.At, "struct", pivot.Columns...)
	}
	r := f.resolver(input, otherClause)
	key, err := r.expr(written)
	if err != nil {
		return nil, err
	}
	if key.Type().Contains(types.KindMap) {
		return nil, sqlerr.New("INCOMPARABLE_PIVOT_COLUMN", "A pivot column cannot be compared if its type is %q.", key.Type().SQL())
	}
	r.group = newGrouping(input)
	aggregates, err := r.exprs(pivot.Aggregates)
	if err != nil {
		return nil, err
	}
	// For results of these types Spark gives NULL, even for count, where no row has the value.
	nullIfAbsent := true
	for i, aggregate := range aggregates {
		if r.group.inputs.Touches(aggregate) || !r.group.results.Touches(aggregate) && pivot.LastKeys == nil { // A DataFrame takes a constant.
			return nil, sqlerr.New("AGGREGATE_EXPRESSION_REQUIRED_FOR_PIVOT", "PIVOT needs aggregate functions, but got %q.", f.text(pivot.Aggregates[i]))
		}
		nullIfAbsent = nullIfAbsent && (aggregate.Type().IsNumeric() || aggregate.Type().Kind == types.KindBoolean)
	}
	read := expr.ColumnsOf(plan.Values(r.group.calls)...).Add(key)
	kept := slices.DeleteFunc(input.visible(), func(a attribute) bool { return read.Has(a.column) })
	if all := input.visible(); pivot.LastKeys != nil {
		kept = all[len(all)-*pivot.LastKeys:]
	}
	result := &relation{scope: &scope{attributes: kept}}
	if err := checkComparable(result.columns()); err != nil {
		return nil, err
	}
	node := &plan.Aggregate{Input: input.node, Keys: plan.Pass(result.columns())}
	project := &plan.Project{Input: node, Items: plan.Pass(result.columns())}
	for _, written := range pivot.Values {
		value, name, err := r.pivotValue(written, key.Type())
		if err != nil {
			return nil, sqlerr.Place(err, f.at(written))
		}
		filtered := func(call expr.Aggregation) expr.Expr {
			call.Filter = expr.And(append(expr.Conjuncts(call.Filter), expr.Identical(key, value))...)
			node.Calls = append(node.Calls, plan.Define(call.Function.Name, &call))
			return node.Calls[len(node.Calls)-1].Column
		}
		results, present := map[expr.ID]expr.Expr{}, expr.Apply(">", filtered(*expr.ApplyAggregate("count")), expr.Constant(types.Long, int64(0)))
		for _, call := range r.group.calls {
			results[call.Column.ID] = filtered(*call.Expr.(*expr.Aggregation))
		}
		for i, aggregate := range aggregates {
			cell, cellName := expr.Substitute(aggregate, results), name
			if len(aggregates) > 1 {
				cellName += "_" + f.columnName(pivot.Aggregates[i])
			}
			if nullIfAbsent {
				cell = expr.Apply("case", present, cell)
			}
			item := plan.Define(cellName, cell)
			project.Items, result.attributes = append(project.Items, item), append(result.attributes, newAttribute(item.Column))
		}
	}
	result.node = project
	return result, nil
}

func (r *resolver) pivotValue(written spec.Expr, t types.Type) (_ expr.Expr, name string, _ error) {
	e, err := r.expr(written)
	if err != nil {
		return nil, "", err
	}
	value, err := evaluate(e)
	if err != nil || value == nil {
		return nil, "", cmp.Or(err, error(sqlerr.New("NON_LITERAL_PIVOT_VALUES", "The values of PIVOT must be constants, but got %q.", r.text(written))))
	}
	if name = string(function.Printer{Style: function.CastStyle}.Append(nil, value, 0)); value.IsNull(0) {
		name = "null"
	}
	if as, ok := written.(*spec.As); ok {
		name = as.Name
	}
	if e, err = r.build.Cast(e, t, r.at(written)); err != nil {
		return nil, "", sqlerr.New("PIVOT_VALUE_DATA_TYPE_MISMATCH", "The pivot value %q does not fit the column's type %q.", name, t.SQL())
	}
	return e, name, nil
}

func (f frame) unpivot(unpivot *spec.Unpivot) (*relation, error) {
	input, err := f.relation(unpivot.Input)
	if err != nil {
		return nil, err
	}
	r, read := f.resolver(input, otherClause), expr.ColumnSet{}
	groups, valueTypes := make([][]expr.Expr, len(unpivot.Groups)), make([]types.Type, len(unpivot.ValueColumns))
	for i, group := range unpivot.Groups {
		if len(group.Columns) != len(valueTypes) {
			return nil, sqlerr.New("UNPIVOT_VALUE_SIZE_MISMATCH", "Each group of UNPIVOT must have %d columns.", len(valueTypes))
		}
		if groups[i], err = r.exprs(group.Columns); err != nil {
			return nil, err
		}
		for j, value := range groups[i] {
			t, before := value.Type(), valueTypes[j]
			wider, ok := types.Wider(before, t, f.build.Env.ANSI)
			if !ok || before.Kind != types.KindNull && t.Kind != types.KindNull && (before.Kind == types.KindString) != (t.Kind == types.KindString) {
				return nil, sqlerr.New("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "UNPIVOT cannot put %q and %q in one column.", before.SQL(), t.SQL())
			}
			valueTypes[j] = wider
		}
		read.Add(groups[i]...)
	}
	kept := &scope{attributes: slices.DeleteFunc(input.visible(), func(a attribute) bool { return read.Has(a.column) })}
	expand := &plan.Expand{Input: input.node, Columns: append(plan.Renew(kept.columns()), expr.NewColumn(unpivot.NameColumn, types.String))}
	var given []expr.Expr
	for j, name := range unpivot.ValueColumns {
		expand.Columns = append(expand.Columns, expr.NewColumn(name, valueTypes[j]))
		given = append(given, expr.Apply("isnotnull", expand.Columns[len(expand.Columns)-1]))
	}
	for i, group := range unpivot.Groups {
		names := make([]string, len(group.Columns))
		for j, column := range group.Columns {
			if groups[i][j], err = f.build.Cast(groups[i][j], valueTypes[j], f.at(column)); err != nil {
				return nil, err
			}
			names[j] = f.columnName(column)
		}
		name := expr.Text(types.String, cmp.Or(group.Name, strings.Join(names, "_")))
		expand.Rows = append(expand.Rows, slices.Concat(expr.List(kept.columns()), []expr.Expr{name}, groups[i]))
	}
	result := relationOf(expand)
	for i, a := range kept.attributes {
		a.column = result.attributes[i].column
		result.attributes[i] = a
	}
	if !unpivot.KeepNulls {
		result.node = plan.Where(expand, expr.Or(given...))
	}
	return result, nil
}

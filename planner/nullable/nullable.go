// Package nullable works out where a query's result cannot be NULL, by Spark's rules.
//
// It only serves those who print or export a schema. No operator relies on it.
package nullable

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

// Schema returns the columns of an analyzed plan, with NotNull set on them and within their types.
func Schema(n plan.Node) types.Schema {
	k := known{columns: map[expr.ID]types.Field{}, sources: map[*plan.Source]bool{}}
	k.node(n)
	schema := types.Schema{}
	for _, column := range n.Output() {
		field := k.of(column)
		field.Name = column.Name
		schema = append(schema, field)
	}
	return schema
}

// known has what has been found of the columns so far. Any other may be NULL throughout.
type known struct {
	columns map[expr.ID]types.Field
	sources map[*plan.Source]bool
}

func (k known) node(n plan.Node) {
	for _, input := range n.Inputs() {
		k.node(input)
	}
	switch n := n.(type) {
	case *plan.Local:
		for i, column := range n.Columns {
			if k.declared(column); column.Declared == nil {
				k.columns[column.ID] = ofValues(n.Rows.Columns[i], vector.AllRows(n.Rows.Len))
			}
		}
	case *plan.Computed:
		for _, column := range n.Columns {
			k.declared(column)
		}
	case *plan.Range:
		k.columns[n.Column.ID] = types.Field{Type: types.Long, NotNull: true}
	case *plan.Project:
		k.define(n.Items)
	case *plan.Chain:
		k.define(n.Items)
	case *plan.Aggregate:
		k.define(slices.Concat(n.Keys, n.Calls))
	case *plan.Expand:
		k.merge(n.Columns, n.Rows...)
	case *plan.Union:
		var branches [][]expr.Expr
		for _, branch := range n.Branches {
			branches = append(branches, expr.List(branch.Output()))
		}
		k.merge(n.Columns, branches...)
	case *plan.SetOperation:
		k.merge(n.Columns, expr.List(n.Left.Output()))
	case *plan.Shared:
		if !k.sources[n.Source] {
			k.sources[n.Source] = true
			k.node(n.Source.Plan)
		}
		k.merge(n.Columns, expr.List(n.Source.Plan.Output()))
	case *plan.Generate:
		element := elementOf(k.of(n.List).Type)
		element.NotNull = element.NotNull && !n.Outer
		k.columns[n.Position.ID], k.columns[n.Element.ID] = types.Field{Type: types.Int, NotNull: !n.Outer}, element
	case *plan.Join:
		if n.Kind == plan.LeftOuter || n.Kind == plan.FullOuter {
			k.allowNull(n.Right)
		}
		if n.Kind == plan.RightOuter || n.Kind == plan.FullOuter {
			k.allowNull(n.Left)
		}
	}
}

func (k known) declared(column *expr.Column) {
	if column.Declared != nil {
		k.columns[column.ID] = types.Field{Type: column.Type(), NotNull: column.Declared.NotNull}
	}
}

func (k known) define(items []plan.Named) {
	for _, item := range items {
		k.columns[item.Column.ID] = k.of(item.Expr)
	}
}

// merge records columns that each take their values from one place in several lists.
func (k known) merge(columns []*expr.Column, lists ...[]expr.Expr) {
	for i, column := range columns {
		values := make([]expr.Expr, len(lists))
		for j, list := range lists {
			values[j] = list[i]
		}
		k.columns[column.ID] = k.oneOf(column.Type(), values...)
	}
}

func (k known) allowNull(side plan.Node) {
	for _, column := range side.Output() {
		k.columns[column.ID] = types.Field{Type: k.of(column).Type}
	}
}

// common returns a field of a type that is NotNull wherever some others of its shape all are. Without any, it is nowhere.
func common(t types.Type, others ...types.Field) types.Field {
	notNull := len(others) > 0 && !slices.ContainsFunc(others, func(other types.Field) bool { return !other.NotNull })
	if slices.ContainsFunc(others, func(other types.Field) bool {
		return other.Type.Kind != t.Kind || len(other.Type.Fields) != len(t.Fields)
	}) {
		others = nil
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		members := make([]types.Field, len(others))
		for j, other := range others {
			members[j] = other.Type.Fields[i]
		}
		member := common(field.Type, members...)
		t.Fields[i] = types.Field{Name: field.Name, Type: member.Type, NotNull: member.NotNull || t.Kind == types.KindMap && i == 0}
	}
	return types.Field{Type: t, NotNull: notNull}
}

// elementOf returns an array's element, or a map's entry.
func elementOf(list types.Type) types.Field {
	switch list.Kind {
	case types.KindMap:
		return types.Field{Type: list.Element(), NotNull: true}
	case types.KindArray:
		return list.Fields[0]
	}
	return types.Field{}
}

// holding returns a nested type whose fields are like the given ones.
func holding(t types.Type, members ...types.Field) types.Type {
	return common(t, types.Field{Type: types.Type{Kind: t.Kind, Fields: members}}).Type
}

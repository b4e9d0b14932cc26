package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/storage/format"
)

// storedField is a field of a struct, at any depth, that a scan can give as a column.
type storedField struct {
	path   []int
	column *expr.Column
}

// storedFields has the fields that a plan reads, by their struct's column.
type storedFields map[expr.ID][]storedField

// readFieldsApart has scans give the fields of structs that a plan without renames reads. A struct that is then
// left unused goes unread, and a filter on a field can use its statistics.
func readFieldsApart(n plan.Node) plan.Node {
	fields := storedFields{}
	plan.Any(n, func(n plan.Node) bool {
		for _, e := range plan.Exprs(n) {
			fields.collect(e)
		}
		return false
	})
	if len(fields) == 0 {
		return n
	}
	return plan.Rewrite(n, fields.provide)
}

// fieldPath returns the column, and the places within it, of a field of a struct. For anything else the column is nil.
func fieldPath(e expr.Expr) (root *expr.Column, path []int) {
	args := expr.ArgsOf(e, "getfield")
	if args == nil || args[0].Type().Kind != types.KindStruct {
		return nil, nil
	}
	root, isColumn := args[0].(*expr.Column)
	if !isColumn {
		root, path = fieldPath(args[0])
	}
	return root, append(path, int(args[1].(*expr.Literal).Value.Int(0)))
}

func (f storedFields) find(root *expr.Column, path []int) *expr.Column {
	if at := slices.IndexFunc(f[root.ID], func(field storedField) bool { return slices.Equal(field.path, path) }); at >= 0 {
		return f[root.ID][at].column
	}
	return nil
}

func (f storedFields) collect(e expr.Expr) {
	root, path := fieldPath(e)
	if root == nil {
		for _, child := range e.Children() {
			f.collect(child)
		}
	} else if f.find(root, path) == nil {
		field := types.Field{Name: root.Name, Type: root.Type()}
		for _, place := range path {
			field = types.Field{Name: field.Name + "." + field.Type.Fields[place].Name, Type: field.Type.Fields[place].Type}
		}
		f[root.ID] = append(f[root.ID], storedField{path, expr.NewColumn(field.Name, field.Type)})
	}
}

// provide makes a node use the fields that its inputs give, and pass them on with their structs.
func (f storedFields) provide(n plan.Node) plan.Node {
	if scan, ok := n.(*plan.Scan); ok {
		return f.scan(*scan)
	}
	given := expr.ColumnSet{}
	for _, input := range n.Inputs() {
		given.Add(expr.List(input.Output())...)
	}
	var replace func(e expr.Expr) expr.Expr
	replace = func(e expr.Expr) expr.Expr {
		if root, path := fieldPath(e); root != nil {
			if column := f.find(root, path); column != nil && given.Has(column) {
				return column
			}
		}
		return expr.MapChildren(e, replace)
	}
	n = plan.MapExprs(n, replace)
	if project, ok := n.(*plan.Project); ok {
		for _, passed := range project.Output() {
			for _, field := range f[passed.ID] {
				if given.Has(field.column) {
					project.Items = append(project.Items, plan.Named{Column: field.column, Expr: field.column})
				}
			}
		}
	}
	return n
}

func (f storedFields) scan(n plan.Scan) plan.Node {
	n.Columns, n.Fields = slices.Clip(n.Columns), slices.Clip(n.Fields)
	for i, column := range n.Columns {
		for _, field := range f[column.ID] {
			if table, ok := format.WithField(n.Table, n.Fields[i], field.path); ok {
				n.Table, n.Columns, n.Fields = table, append(n.Columns, field.column), append(n.Fields, len(table.Schema())-1)
			}
		}
	}
	return &n
}

package analyzer

import (
	"fmt"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

func isGenerator(name string) bool {
	switch name {
	case "explode", "explode_outer", "posexplode", "posexplode_outer", "inline", "inline_outer", "stack", "json_tuple", "variant_explode", "variant_explode_outer":
		return true
	}
	return false
}

func errNestedGenerator(name string) error {
	return sqlerr.New("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "The generator %s must be a whole item of a select list, or stand in FROM.", quote(name))
}

// generator resolves a call that gives rows. It returns a node that still lacks its input, and the columns in terms of that.
func (r *resolver) generator(call *spec.Call) (*plan.Generate, []plan.Named, error) {
	args, err := r.exprsWithStars(call.Args)
	if err != nil {
		return nil, nil, err
	}
	name, outer := strings.CutSuffix(call.Name, "_outer")
	var list expr.Expr
	switch {
	case name == "stack":
		list, err = r.stack(args, r.at(call))
	case name == "json_tuple":
		list, err = r.jsonTuple(args, r.at(call))
	case len(args) != 1:
		err = errArgumentCount(call.Name, "1", len(args))
	case name == "variant_explode":
		name = "inline"
		list, err = r.build.Call("variant_entries", r.at(call), args...)
	default:
		list = args[0]
	}
	if err != nil {
		return nil, nil, err
	}
	t, exploding := list.Type(), strings.HasSuffix(name, "explode")
	fits := t.Kind == types.KindArray && (exploding || t.Element().Kind == types.KindStruct) || t.Kind == types.KindMap && exploding
	if !fits {
		return nil, nil, sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s cannot take %q.", quote(call.Name), t.SQL())
	}
	node := &plan.Generate{List: list, Outer: outer, Position: expr.NewColumn("pos", types.Int), Element: expr.NewColumn("col", t.Element())}
	var columns []plan.Named
	if name == "posexplode" {
		columns = append(columns, plan.Define("pos", node.Position))
	}
	if exploding && t.Kind == types.KindArray {
		return node, append(columns, plan.Define("col", node.Element)), nil
	}
	for i, field := range t.Element().Fields {
		columns = append(columns, plan.Define(field.Name, fieldAt(node.Element, i)))
	}
	return node, columns, nil
}

func fieldAt(value expr.Expr, position int) expr.Expr {
	return expr.Apply("getfield", value, expr.Constant(types.Int, int32(position)))
}

// numberedStruct makes a struct whose fields are named by a prefix and their positions.
func numberedStruct(prefix string, values ...expr.Expr) expr.Expr {
	var args []expr.Expr
	for i, value := range values {
		args = append(args, expr.Text(types.String, fmt.Sprint(prefix, i)), value)
	}
	return expr.Apply("named_struct", args...)
}

func (r *resolver) stack(args []expr.Expr, at sqlerr.Span) (expr.Expr, error) {
	if len(args) < 2 {
		return nil, errArgumentCount("stack", "> 1", len(args))
	}
	count, err := r.windowConstant("stack", args[0])
	if err != nil {
		return nil, err
	}
	const mostRows = 1 << 16
	if count < 1 || count > mostRows {
		return nil, sqlerr.New("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "stack makes from 1 to %d rows, not %d.", mostRows, count)
	}
	values := args[1:]
	columns := make([]types.Type, (len(values)-1)/int(count)+1)
	for i, value := range values {
		if column := &columns[i%len(columns)]; column.Kind == types.KindNull {
			*column = value.Type()
		} else if t := value.Type(); t.Kind != types.KindNull && !t.Equal(*column) {
			return nil, sqlerr.New("DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES", "Column %d of stack has the types %q and %q.", i%len(columns), column.SQL(), t.SQL())
		}
	}
	rows := make([]expr.Expr, count)
	for row := range rows {
		cells := make([]expr.Expr, len(columns))
		for i, t := range columns {
			if cells[i] = expr.Null(t); row*len(columns)+i < len(values) && values[row*len(columns)+i].Type().Equal(t) {
				cells[i] = values[row*len(columns)+i]
			}
		}
		rows[row] = numberedStruct("col", cells...)
	}
	return r.build.Call("array", at, rows...)
}

func (r *resolver) jsonTuple(args []expr.Expr, at sqlerr.Span) (expr.Expr, error) {
	if len(args) < 2 {
		return nil, errArgumentCount("json_tuple", "> 1", len(args))
	}
	for _, arg := range args {
		if arg.Type().Kind != types.KindString {
			return nil, sqlerr.New("DATATYPE_MISMATCH.NON_STRING_TYPE", "All arguments of json_tuple must be strings.")
		}
	}
	fields, err := r.build.Call("json_fields", at, args...)
	if err != nil {
		return nil, err
	}
	return r.build.Call("array", at, fields)
}

// generatedItems resolves an item of a select list if it is a generator, and otherwise returns nil.
func (r *resolver) generatedItems(e spec.Expr) (*plan.Generate, []item, error) {
	var names []string
	inner := e
	if as, ok := e.(*spec.As); ok {
		inner, names = as.Expr, append([]string{as.Name}, as.MoreNames...)
	}
	call, ok := inner.(*spec.Call)
	if !ok || !isGenerator(call.Name) {
		if len(names) > 1 {
			return nil, nil, sqlerr.Place(sqlerr.New("MULTI_ALIAS_WITHOUT_GENERATOR", "Only a generator can have several aliases."), r.at(e))
		}
		return nil, nil, nil
	}
	node, columns, err := r.generator(call)
	if err == nil && names != nil && len(names) != len(columns) {
		err = sqlerr.New("UDTF_ALIAS_NUMBER_MISMATCH", "There are %d aliases for the %d columns of %s.", len(names), len(columns), quote(call.Name))
	}
	if err != nil {
		return nil, nil, sqlerr.Place(err, r.at(e))
	}
	items := make([]item, len(columns))
	for i, column := range columns {
		if items[i] = (item{written: e, value: column.Expr, name: column.Column.Name}); names != nil {
			items[i].name = names[i]
		}
	}
	return node, items, nil
}

func (f frame) generatorTable(call *spec.TableFunction) (*relation, error) {
	node, columns, err := f.constants().generator(&spec.Call{At: call.At, Name: call.Name, Args: call.Args})
	if err != nil {
		return nil, err
	}
	node.Input, node.Outer = plan.OneRow(), node.Outer || call.Outer
	return relationOf(&plan.Project{Input: node, Items: columns}), nil
}

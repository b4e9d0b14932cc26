package analyzer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// A function written in SQL is analyzed at each call, with a column for each parameter. The arguments then replace those.

// IsBuiltin reports whether a name in lower case is that of a built-in function.
func IsBuiltin(name string) bool {
	_, known := arityOf(name)
	return known || function.LookupAggregate(name) != nil || isGenerator(name) || isWindowFunction(name) || name == "range"
}

// CheckFunction analyzes a new function's body and defaults.
func CheckFunction(ctx context.Context, definition *catalog.Function, names Catalog, env function.Env) error {
	f := newFrame(ctx, names, env)
	for _, parameter := range definition.Parameters {
		if parameter.Default == nil {
			continue
		}
		if value, err := f.constants().cast(parameter.Default, parameter.Type, false, f.at(parameter.Default)); err != nil {
			return err
		} else if plan.HasSubquery(value) {
			return sqlerr.New("USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_EXPRESSION", "The DEFAULT of %s cannot have a subquery.", quote(parameter.Name))
		}
	}
	var err error
	if body := f.parametersOf(definition); definition.Expr != nil {
		_, err = body.scalarBody(definition)
	} else {
		_, err = body.tableBody(definition)
	}
	if err == nil && definition.ReadsNoData && f.readsData {
		return sqlerr.New("INVALID_SQL_FUNCTION_DATA_ACCESS", "The function reads data, so it cannot be declared CONTAINS SQL.")
	}
	return err
}

// userFunction returns nil if no function has the name.
func (f frame) userFunction(name string) (*catalog.Function, error) {
	full := f.qualified[catalog.FunctionKey(name)]
	if full == nil {
		full = strings.Split(name, ".")
	}
	if len(full) > maxQualifier {
		return nil, sqlerr.New("IDENTIFIER_TOO_MANY_NAME_PARTS", "%s has too many parts for a function's name.", full)
	}
	return f.catalog.Function(f.ctx, full)
}

// ErrRecursiveFunction is the error for a function that calls itself.
func ErrRecursiveFunction(name spec.Name) error {
	return sqlerr.New("CYCLIC_FUNCTION_REFERENCE", "The function %s calls itself.", name)
}

// within returns the frame of a function's body, which sees nothing of what is around the call.
func (f frame) within(definition *catalog.Function, at sqlerr.Span) (frame, error) {
	if slices.Contains(f.calling, definition.Name.String()) {
		return f, ErrRecursiveFunction(definition.Name)
	}
	f.calling, f.readsData = append(slices.Clip(f.calling), definition.Name.String()), f.readsData || definition.ReadsData
	f.build.Env.ANSI, f.build.Env.TimeZone = definition.ANSI, definition.TimeZone
	f.outer, f.ctes, f.qualified, f.repeated, f.place = nil, visibleCTEs{}, definition.Qualified, true, cmp.Or(f.place, &at)
	return f, nil
}

// parametersOf returns a resolver whose input is a function's parameters.
func (f frame) parametersOf(definition *catalog.Function) *resolver {
	parameters := &scope{}
	for _, parameter := range definition.Parameters {
		a := newAttribute(expr.NewColumn(parameter.Name, parameter.Type))
		a.qualifier = definition.Name
		parameters.attributes = append(parameters.attributes, a)
	}
	return f.resolver(&relation{scope: parameters}, functionBody)
}

func (r *resolver) scalarBody(definition *catalog.Function) (expr.Expr, error) {
	if definition.Returns == nil {
		return r.expr(definition.Expr)
	}
	return r.cast(definition.Expr, definition.Returns[0].Type, false, r.at(definition.Expr))
}

func (r *resolver) tableBody(definition *catalog.Function) (*relation, error) {
	inner := r.frame
	inner.outer = r
	query, err := inner.relation(definition.Query)
	if err != nil {
		return nil, err
	}
	values, names := expr.List(query.columns()), []string{}
	if definition.Returns != nil && len(definition.Returns) != len(values) {
		return nil, sqlerr.New("USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH",
			"The function %s returns %d columns, but its query gives %d.", definition.Name, len(definition.Returns), len(values))
	}
	for i, a := range query.visible() {
		if names = append(names, a.name); definition.Returns != nil {
			names[i] = definition.Returns[i].Name
			if values[i], err = r.build.Cast(values[i], definition.Returns[i].Type, r.at(definition.Query)); err != nil {
				return nil, err
			}
		}
	}
	return rename(relationOf(query.converted(values)), definition.Name, names), nil
}

// binding replaces the parameters in a body by a call's arguments.
type binding struct {
	arguments map[expr.ID]func() (expr.Expr, error)
	written   []spec.Expr
	values    []expr.Expr
	err       error
}

func (r *resolver) bind(definition *catalog.Function, body *resolver, args []spec.Expr) (_ *binding, err error) {
	b := &binding{arguments: map[expr.ID]func() (expr.Expr, error){}}
	if b.written, err = spec.Arrange(strings.Join(definition.Name, "."), definition.Parameters, args); err != nil {
		return nil, err
	}
	for i, parameter := range definition.Parameters {
		from, written := r, &spec.Cast{At: b.written[i].Span(), Expr: b.written[i], Type: parameter.Type}
		if written.Expr == parameter.Default {
			from = body.constants()
		}
		first, err := from.expr(written)
		if err != nil {
			return nil, err
		}
		used := false
		b.values, b.arguments[body.input.attributes[i].column.ID] = append(b.values, first), func() (expr.Expr, error) {
			if !used {
				used = true
				return first, nil
			} else if expr.IsVolatile(first) {
				return nil, errVaryingArgument(definition)
			}
			return from.again(written, first)
		}
	}
	return b, nil
}

func errVaryingArgument(definition *catalog.Function) error {
	return sqlerr.Unsupported("a window function or a value that differs each time it is computed as an argument of %s; name it in a subquery first", definition.Name)
}

// varies reports whether an argument cannot be moved into a query.
func (b *binding) varies() bool {
	return slices.ContainsFunc(b.values, func(e expr.Expr) bool { return expr.HasWindow(e) || expr.IsVolatile(e) })
}

func (b *binding) replace(column *expr.Column) expr.Expr {
	use := b.arguments[column.ID]
	if use == nil || b.err != nil {
		return column
	}
	value, err := use()
	if b.err = err; err != nil {
		return column
	}
	return value
}

func (r *resolver) userCall(call *spec.Call) (expr.Expr, error) {
	definition, err := r.userFunction(call.Name)
	switch {
	case err != nil:
		return nil, err
	case definition == nil:
		return nil, errUnresolvedRoutine(call.Name)
	case definition.Native != nil:
		return r.call(bindNative(call, definition))
	case definition.Expr == nil:
		return nil, sqlerr.New("NOT_A_SCALAR_FUNCTION", "%s returns a table, so it can only stand in FROM.", definition.Name)
	case call.Distinct || call.Filter != nil || call.IgnoreNulls || call.Within != nil:
		return nil, errCallSyntax(call.Name, "DISTINCT, FILTER, WITHIN GROUP or IGNORE NULLS")
	}
	inner, err := r.frame.within(definition, call.At)
	if err != nil {
		return nil, err
	}
	body := inner.parametersOf(definition)
	b, err := r.bind(definition, body, call.Args)
	if err != nil {
		return nil, err
	}
	value, err := body.scalarBody(definition)
	if err != nil {
		return nil, err
	} else if b.varies() && plan.HasSubquery(value) {
		return nil, errVaryingArgument(definition)
	}
	r.labels[call] = strings.Join(definition.Name, ".") + "(" + strings.TrimPrefix(strings.Repeat(", ?", len(call.Args)), ", ") + ")"
	value = mapColumns(value, b.replace)
	return value, b.err
}

func (f frame) userTable(call *spec.TableFunction) (*relation, error) {
	definition, err := f.userFunction(call.Name)
	switch {
	case err != nil:
		return nil, err
	case definition == nil && !IsBuiltin(call.Name):
		return nil, sqlerr.New("UNRESOLVABLE_TABLE_VALUED_FUNCTION", "Could not resolve %s to a table-valued function.", quote(call.Name))
	case definition == nil || definition.Query == nil || call.View:
		return nil, sqlerr.New("NOT_A_TABLE_FUNCTION", "%s cannot stand here: it returns no table, or this is a LATERAL VIEW.", quote(call.Name))
	}
	inner, err := f.within(definition, call.At)
	if err != nil {
		return nil, err
	}
	body := inner.parametersOf(definition)
	b, err := f.constants().bind(definition, body, call.Args)
	if err != nil {
		return nil, err
	} else if b.varies() {
		return nil, errVaryingArgument(definition)
	}
	result, err := body.tableBody(definition)
	if err != nil {
		return nil, err
	}
	result.node = mapPlanColumns(result.node, b.replace)
	return result, b.err
}

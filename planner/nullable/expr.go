package nullable

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

func (k known) of(e expr.Expr) types.Field {
	result := common(e.Type())
	switch e := e.(type) {
	case *expr.Column:
		if field, ok := k.columns[e.ID]; ok {
			return field
		}
	case *expr.Parameter:
		return k.of(e.Column)
	case *expr.Literal:
		result.NotNull = !expr.IsNull(e)
	case *expr.InSet:
		result.NotNull = k.of(e.Value).NotNull && ofValues(e.Set, vector.AllRows(e.Set.Len)).NotNull
	case *plan.Subquery:
		result.NotNull = e.Kind == plan.Exists
	case *expr.Over:
		return k.aggregate(e.Function.Name, e.Type(), e.Inputs)
	case *expr.Aggregation:
		return k.aggregate(e.Function.Name, e.Type(), e.Args)
	case *expr.Loop:
		return k.loop(e)
	case *expr.Call:
		return k.call(e)
	}
	return result
}

// ofValues is for some rows of a flat vector.
func ofValues(v *vector.Vector, rows []int32) types.Field {
	given := vector.SelectValid(slices.Clone(rows), v)
	field := common(v.Type)
	switch field.NotNull = len(given) == len(rows); {
	case len(given) == 0:
	case v.Type.IsStruct():
		for i, child := range v.Children {
			member := ofValues(child, given)
			field.Type.Fields[i].Type, field.Type.Fields[i].NotNull = member.Type, member.NotNull
		}
	case v.Layout == vector.Spans:
		var elements []int32
		for _, row := range given {
			for span, i := v.Values[vector.Span]()[row], int32(0); i < span.Len; i++ {
				elements = append(elements, span.Start+i)
			}
		}
		if element := ofValues(v.Children[0], elements); v.Type.Kind == types.KindMap {
			field.Type = holding(v.Type, element.Type.Fields...)
		} else {
			field.Type = holding(v.Type, element)
		}
	}
	return field
}

func (k known) each(exprs []expr.Expr) []types.Field {
	fields := make([]types.Field, len(exprs))
	for i, e := range exprs {
		fields[i] = k.of(e)
	}
	return fields
}

// oneOf is for a value that is any of several. A bare NULL says nothing of what is nested.
func (k known) oneOf(t types.Type, values ...expr.Expr) types.Field {
	given := slices.DeleteFunc(slices.Clone(values), func(e expr.Expr) bool {
		cast, ok := e.(*expr.Call)
		return expr.IsNull(e) || ok && cast.Function.Name == "cast" && expr.IsNull(cast.Args[0])
	})
	field := common(t, k.each(given)...)
	field.NotNull = field.NotNull && len(given) == len(values)
	return field
}

func (k known) aggregate(name string, t types.Type, args []expr.Expr) types.Field {
	result := common(t)
	switch name {
	case "collect_list", "array_agg", "collect_set":
		return types.Field{Type: holding(t, types.Field{Type: k.of(args[0]).Type, NotNull: true}), NotNull: true}
	case "first", "last", "any_value", "min", "max", "min_by", "max_by":
		result.Type = common(t, k.of(args[0])).Type
	}
	result.NotNull = neverNull[name]
	return result
}

func (k known) loop(l *expr.Loop) types.Field {
	list := k.of(l.List)
	switch l.Kind {
	case expr.FilterLoop, expr.SortLoop:
		return list
	case expr.MapLoop:
		k.columns[l.Element.Column.ID] = elementOf(list.Type)
		return types.Field{Type: holding(l.Type(), k.of(l.Body)), NotNull: list.NotNull}
	}
	return common(l.Type())
}

// stride returns every other argument, from the first.
func stride(args []expr.Expr, first int) (chosen []expr.Expr) {
	for i := first; i < len(args); i += 2 {
		chosen = append(chosen, args[i])
	}
	return chosen
}

func (k known) call(c *expr.Call) types.Field {
	t, name := c.Type(), c.Function.Name
	switch name {
	case "if", "case":
		return k.choice(c)
	case "array":
		return types.Field{Type: holding(t, k.oneOf(t.Element(), c.Args...)), NotNull: true}
	case "map":
		return types.Field{Type: holding(t, k.oneOf(t.Fields[0].Type, stride(c.Args, 0)...), k.oneOf(t.Fields[1].Type, stride(c.Args, 1)...)), NotNull: true}
	case "named_struct":
		return types.Field{Type: holding(t, k.each(stride(c.Args, 1))...), NotNull: true}
	}
	args := k.each(c.Args)
	isGiven := func(arg types.Field) bool { return arg.NotNull }
	allGiven := !slices.ContainsFunc(args, func(arg types.Field) bool { return !arg.NotNull })
	result := types.Field{Type: common(t).Type, NotNull: neverNull[name] || nullOnlyForNull[name] && allGiven}
	switch name {
	case "coalesce", "greatest", "least":
		return types.Field{Type: common(t, args...).Type, NotNull: slices.ContainsFunc(args, isGiven)}
	case "concat_ws", "format_string":
		result.NotNull = args[0].NotNull
	case "cast":
		return cast(args[0], t)
	case "getfield":
		if position, ok := c.Args[1].(*expr.Literal); ok && args[0].Type.IsStruct() {
			field := args[0].Type.Fields[position.Value.Int(0)]
			return types.Field{Type: field.Type, NotNull: field.NotNull && allGiven}
		}
	case "getitem", "element_at":
		if args[0].Type.IsNested() {
			result.Type = common(t, args[0].Type.Fields[len(args[0].Type.Fields)-1]).Type
		}
	case "array_distinct", "array_except", "array_remove", "array_sort", "reverse", "shuffle", "slice", "sort_array":
		result.Type = common(t, args[0]).Type
	case "array_intersect", "array_union", "concat", "map_concat":
		result.Type = common(t, args...).Type
	case "array_compact":
		return types.Field{Type: holding(t, types.Field{Type: elementOf(args[0].Type).Type, NotNull: true}), NotNull: allGiven}
	case "array_contains":
		result.NotNull = allGiven && elementOf(args[0].Type).NotNull
	case "flatten":
		inner := elementOf(args[0].Type)
		return types.Field{Type: common(t, inner).Type, NotNull: allGiven && inner.NotNull}
	case "map_from_entries":
		entry := elementOf(args[0].Type)
		return types.Field{Type: holding(t, entry.Type.Fields...), NotNull: allGiven && entry.NotNull}
	case "map_from_arrays":
		result.Type = holding(t, elementOf(args[0].Type), elementOf(args[1].Type))
	case "array_repeat":
		result.Type = holding(t, args[0])
	case "map_entries":
		result.Type = holding(t, elementOf(args[0].Type))
	case "arrays_zip", "sequence", "split", "(time windows)":
		result.Type = holding(t, types.Field{Type: common(t.Element()).Type, NotNull: true})
	case "+", "-", "*": // Without ANSI rules, a decimal that overflows is NULL.
		result.NotNull = allGiven && (c.Function.Env.ANSI || t.Kind != types.KindDecimal)
	}
	if needsANSI[name] && len(args) > 1 { // With one argument, to_date and its kin are casts.
		result.NotNull = allGiven && c.Function.Env.ANSI
	}
	return result
}

// choice is for conditions and results in turn, and then perhaps the result for none.
func (k known) choice(c *expr.Call) types.Field {
	results := stride(c.Args, 1)
	if len(c.Args)%2 == 1 {
		return k.oneOf(c.Type(), append(results, c.Args[len(c.Args)-1])...)
	}
	result := k.oneOf(c.Type(), results...)
	// A struct with a changed field is rebuilt only where it is not NULL.
	test, ok := c.Args[0].(*expr.Call)
	result.NotNull = result.NotNull && c.Type().IsStruct() && ok && test.Function.Name == "isnotnull" && k.of(test.Args[0]).NotNull
	return result
}

func cast(from types.Field, to types.Type) types.Field {
	if !to.IsNested() || from.Type.Kind != to.Kind || len(from.Type.Fields) != len(to.Fields) {
		return types.Field{Type: common(to).Type, NotNull: from.NotNull && !mayFail(from.Type, to)}
	}
	// Spark gives the nested flags of the type that was asked for. Those that hold are kept.
	members := make([]types.Field, len(to.Fields))
	for i, field := range to.Fields {
		members[i] = cast(from.Type.Fields[i], field.Type)
		members[i].NotNull = members[i].NotNull && field.NotNull
	}
	return types.Field{Type: holding(to, members...), NotNull: from.NotNull}
}

// mayFail reports whether a cast gives NULL for some value, unless ANSI rules hold.
func mayFail(from, to types.Type) bool {
	switch {
	case from.Opaque == types.OpaqueVariant || to.Opaque != types.Plain:
		return true
	case from.Equal(to) || to.Kind == types.KindString:
		return false
	case from.Kind == types.KindString:
		return to.Kind != types.KindBinary
	case from.IsDatetime() && to.IsDatetime():
		return false
	case to.Kind == types.KindDecimal:
		if !from.IsIntegral() && from.Kind != types.KindDecimal {
			return true
		}
		exact := from.AsDecimal()
		spare := to.Precision - to.Scale - (exact.Precision - exact.Scale)
		return spare < 0 || spare == 0 && to.Scale < exact.Scale
	case to.IsIntegral():
		return !from.IsIntegral() && from.Kind != types.KindBoolean && (from.Kind != types.KindTimestamp || to.Kind != types.KindLong)
	case to.Kind == types.KindTimestamp:
		return !from.IsIntegral()
	}
	return !from.IsNumeric() && from.Kind != types.KindBoolean || !to.IsFloating() && to.Kind != types.KindBoolean
}

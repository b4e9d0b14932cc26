package analyzer

import (
	"strconv"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// lambdaScope gives the values of the variables of a lambda, and of those around it.
type lambdaScope struct {
	values map[string]expr.Expr
	parent *lambdaScope
}

func (s *lambdaScope) find(name string) expr.Expr {
	for ; s != nil; s = s.parent {
		if value := s.values[fold(name)]; value != nil {
			return value
		}
	}
	return nil
}

// higherOrder gives, for each function that takes lambdas, the kind of list and how many values come before them.
var higherOrder = map[string]struct {
	list          types.Kind
	lists, values int
}{
	"transform": {types.KindArray, 1, 1}, "filter": {types.KindArray, 1, 1}, "exists": {types.KindArray, 1, 1}, "forall": {types.KindArray, 1, 1},
	"aggregate": {types.KindArray, 1, 2}, "reduce": {types.KindArray, 1, 2}, "array_sort": {types.KindArray, 1, 1}, "zip_with": {types.KindArray, 2, 2},
	"map_filter": {types.KindMap, 1, 1}, "transform_keys": {types.KindMap, 1, 1}, "transform_values": {types.KindMap, 1, 1}, "map_zip_with": {types.KindMap, 2, 2},
}

func isHigherOrder(call *spec.Call) bool {
	_, ok := higherOrder[call.Name]
	return ok && (call.Name != "array_sort" || len(call.Args) > 1)
}

// loopBuilder writes one higher-order call as loops.
type loopBuilder struct{ rewriter }

func (b *loopBuilder) field(value expr.Expr, position int32) expr.Expr {
	return b.apply("getfield", value, expr.Constant(types.Int, position))
}

// body resolves a lambda, whose variables stand for at least the required of the values. Any other expression ignores them.
func (b *loopBuilder) body(argument, required int, values ...expr.Expr) expr.Expr {
	inner, written := *b.resolver, b.written.Args[argument]
	inner.lambda = &lambdaScope{values: map[string]expr.Expr{}, parent: b.lambda}
	if lambda, ok := written.(*spec.Lambda); ok {
		if len(lambda.Parameters) < required || len(lambda.Parameters) > len(values) {
			return b.check(nil, sqlerr.New("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "The lambda has %d variables, but %s gives it %d.", len(lambda.Parameters), quote(b.written.Name), len(values)))
		}
		for i, name := range lambda.Parameters {
			if inner.lambda.values[fold(name)] != nil {
				return b.check(nil, sqlerr.New("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "The lambda has two variables named %s.", quote(name)))
			}
			inner.lambda.values[fold(name)] = values[i]
		}
		written = lambda.Body
	}
	body := b.check(inner.expr(written))
	if plan.HasSubquery(body) {
		return b.check(nil, sqlerr.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION", "A lambda cannot hold a subquery."))
	}
	return body
}

func (b *loopBuilder) typed(body expr.Expr, t types.Type, mismatch string) expr.Expr {
	if own := body.Type(); own.Kind != types.KindNull && !withFieldNames(own, t).Equal(t) {
		return b.check(nil, sqlerr.New("DATATYPE_MISMATCH."+mismatch, "The lambda of %s must give %q, but gives %q.", quote(b.written.Name), t.SQL(), own.SQL()))
	}
	return b.check(b.build.Cast(body, t, b.at(b.written)))
}

func (b *loopBuilder) condition(body expr.Expr) expr.Expr {
	return b.typed(body, types.Boolean, "UNEXPECTED_INPUT_TYPE")
}

// loop makes a loop whose second parameter has the given type.
func (b *loopBuilder) loop(kind expr.LoopKind, list, initial expr.Expr, second types.Type, body func(element, second expr.Expr) expr.Expr) expr.Expr {
	if b.err != nil {
		return list
	}
	l := &expr.Loop{Kind: kind, List: list, Initial: initial, Element: expr.NewParameter("x", list.Type().Element()), Second: expr.NewParameter("y", second)}
	l.Body = body(l.Element, l.Second)
	return b.check(l, nil)
}

func (b *loopBuilder) each(list expr.Expr, body func(element, position expr.Expr) expr.Expr) expr.Expr {
	return b.loop(expr.MapLoop, list, nil, types.Int, body)
}

// let computes a value once, for a body that may use it often.
func (b *loopBuilder) let(value expr.Expr, body func(expr.Expr) expr.Expr) expr.Expr {
	results := b.each(b.apply("array", value), func(element, _ expr.Expr) expr.Expr { return body(element) })
	return b.apply("getitem", results, expr.Constant(types.Int, int32(0)))
}

func (b *loopBuilder) newMap(list expr.Expr, entry func(element expr.Expr) (key, value expr.Expr)) expr.Expr {
	return b.apply("map_from_entries", b.each(list, func(element, _ expr.Expr) expr.Expr {
		key, value := entry(element)
		return numberedStruct("_", key, value)
	}))
}

func (r *resolver) higherOrderCall(call *spec.Call) (expr.Expr, error) {
	shape := higherOrder[call.Name]
	if lambdas := len(call.Args) - shape.values; lambdas < 1 || lambdas > 1+shape.values-shape.lists {
		return nil, errArgumentCount(call.Name, strconv.Itoa(shape.values+1), len(call.Args))
	}
	args, err := r.exprs(call.Args[:shape.values])
	if err != nil {
		return nil, err
	}
	for i, list := range args[:shape.lists] {
		if list.Type().Kind != shape.list {
			return nil, sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "Argument %d of %s cannot be %q.", i+1, quote(call.Name), list.Type().SQL())
		}
	}
	b := &loopBuilder{rewriter{resolver: r, written: call}}
	if shape.list == types.KindMap {
		return b.check(b.onMaps(args), nil), b.err
	}
	return b.check(b.onArrays(args), nil), b.err
}

func (b *loopBuilder) onArrays(args []expr.Expr) expr.Expr {
	list := args[0]
	switch name := b.written.Name; name {
	case "transform":
		return b.each(list, func(element, position expr.Expr) expr.Expr { return b.body(1, 1, element, position) })
	case "filter":
		return b.loop(expr.FilterLoop, list, nil, types.Int, func(element, position expr.Expr) expr.Expr { return b.condition(b.body(1, 1, element, position)) })
	case "exists", "forall":
		return b.loop(expr.FoldLoop, list, expr.Bool(name == "forall"), types.Boolean, func(element, sofar expr.Expr) expr.Expr {
			return b.apply(map[string]string{"exists": "or", "forall": "and"}[name], sofar, b.condition(b.body(1, 1, element)))
		})
	case "array_sort":
		return b.loop(expr.SortLoop, list, nil, list.Type().Element(), func(x, y expr.Expr) expr.Expr {
			return b.typed(b.body(1, 2, x, y), types.Int, "UNEXPECTED_RETURN_TYPE")
		})
	case "zip_with":
		return b.each(b.apply("arrays_zip", args...), func(pair, _ expr.Expr) expr.Expr { return b.body(2, 2, b.field(pair, 0), b.field(pair, 1)) })
	}
	folded := func(list expr.Expr) expr.Expr {
		return b.loop(expr.FoldLoop, list, args[1], args[1].Type(), func(element, sofar expr.Expr) expr.Expr {
			return b.typed(b.body(2, 2, sofar, element), sofar.Type(), "UNEXPECTED_INPUT_TYPE")
		})
	}
	if len(b.written.Args) == 3 {
		return folded(list)
	}
	return b.let(list, func(list expr.Expr) expr.Expr {
		return b.apply("case", b.apply("isnotnull", list), b.let(folded(list), func(result expr.Expr) expr.Expr { return b.body(3, 1, result) }))
	})
}

func (b *loopBuilder) onMaps(args []expr.Expr) expr.Expr {
	ofEntry := func(entry expr.Expr) expr.Expr { return b.body(1, 2, b.field(entry, 0), b.field(entry, 1)) }
	switch b.written.Name {
	case "map_filter":
		return b.loop(expr.FilterLoop, args[0], nil, types.Int, func(entry, _ expr.Expr) expr.Expr { return b.condition(ofEntry(entry)) })
	case "transform_keys":
		return b.newMap(args[0], func(entry expr.Expr) (_, _ expr.Expr) { return ofEntry(entry), b.field(entry, 1) })
	case "transform_values":
		return b.newMap(args[0], func(entry expr.Expr) (_, _ expr.Expr) { return b.field(entry, 0), ofEntry(entry) })
	}
	key, ok := types.Wider(args[0].Type().Fields[0].Type, args[1].Type().Fields[0].Type, b.build.Env.ANSI)
	if left, right := args[0].Type().Fields[0].Type, args[1].Type().Fields[0].Type; !ok || types.CastMayGiveNull(left, key) || types.CastMayGiveNull(right, key) {
		return b.check(nil, sqlerr.New("DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES", "The keys of the two maps have no common type."))
	}
	for i, m := range args {
		args[i] = b.check(b.build.Cast(m, types.Map(key, m.Type().Fields[1].Type), b.at(b.written)))
	}
	return b.let(numberedStruct("_", args...), func(both expr.Expr) expr.Expr {
		left, right := b.field(both, 0), b.field(both, 1)
		return b.newMap(b.apply("array_union", b.apply("map_keys", left), b.apply("map_keys", right)), func(key expr.Expr) (_, _ expr.Expr) {
			return key, b.body(2, 3, key, b.apply("getitem", left, key), b.apply("getitem", right, key))
		})
	})
}

package function

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// relation is a comparison as "equal" or "less", perhaps of swapped operands, perhaps negated.
type relation struct{ less, swap, negate bool }

func comparisons() []Scalar {
	operator := func(name, doc, result string, r relation, aliases ...string) Scalar {
		return Scalar{
			Name: name, Aliases: aliases, Doc: doc, Examples: []Example{{"1 " + name + " 2", result}},
			Resolve: resolveComparison, Kernel: always(r.kernel), Total: true,
		}
	}
	nullTest := func(name, doc, result string, null bool) Scalar {
		return Scalar{
			Name: name, Doc: doc, Examples: []Example{{name + "(NULL)", result}}, SeesNulls: true, Total: true,
			Resolve: func(s Site) error {
				s.Result = types.Boolean
				return s.arity(1, 1)
			},
			Kernel: always(func(out *vector.Vector, args []*vector.Vector) error {
				if valid := args[0].Valid; valid != nil {
					simd.SpreadBits(out.Values[bool](), valid, null)
				} else {
					memory.Fill(out.Values[bool](), !null)
				}
				return nil
			}),
		}
	}
	return []Scalar{
		operator("=", "Whether two values are equal. NaN equals NaN.", "false", relation{}, "=="),
		operator("!=", "Whether two values differ.", "true", relation{negate: true}, "<>"),
		operator("<", "Whether the first value is less. NaN is greater than any other number.", "true", relation{less: true}),
		operator("<=", "Whether the first value is less or equal.", "true", relation{less: true, swap: true, negate: true}),
		operator(">", "Whether the first value is greater.", "false", relation{less: true, swap: true}),
		operator(">=", "Whether the first value is greater or equal.", "false", relation{less: true, negate: true}),
		{
			Name: "<=>", Aliases: []string{"equal_null"}, Doc: "Whether two values are equal, or both NULL.",
			Examples: []Example{{"NULL <=> NULL", "true"}},
			Resolve:  resolveComparison, Kernel: always(equalOrBothNull), SeesNulls: true, Total: true,
		},
		nullTest("isnull", "Whether a value is NULL.", "true", true),
		nullTest("isnotnull", "Whether a value is not NULL.", "false", false),
		{
			Name: "not", Aliases: []string{"!"}, Doc: "Negates a condition.", Examples: []Example{{"not(true)", "false"}},
			Resolve: takes(types.Boolean, types.Boolean), Total: true,
			Kernel: always(func(out *vector.Vector, args []*vector.Vector) error {
				for i, value := range args[0].Data {
					out.Data[i] = value ^ 1
				}
				return nil
			}),
		},
	}
}

func isEquality(name string) bool {
	return name == "=" || name == "!=" || name == "<=>" || name == "nullif"
}

func resolveComparison(s Site) error {
	if err := s.arity(2, 2); err != nil {
		return err
	}
	a, b := s.Args[0], s.Args[1]
	if a.Kind == types.KindString {
		a, b = b, a
	}
	common, ok := types.Wider(a, b, s.Env.ANSI)
	switch {
	case common.Kind == types.KindDecimal:
		s.asDecimals()
		common, _ = types.Wider(s.Args[0], s.Args[1], s.Env.ANSI)
	case !s.Env.ANSI && b.Kind == types.KindString && a.Kind == types.KindDecimal:
		common = types.Double
	case !s.Env.ANSI && b.Kind == types.KindString && a.Kind != types.KindNull && !a.IsNested():
		common, ok = a, true
	case (!s.Env.ANSI || s.Env.Loose) && isEquality(s.Name) && a.Kind == types.KindBoolean && b.IsNumeric():
		common, ok = b, true
	case (!s.Env.ANSI || s.Env.Loose) && isEquality(s.Name) && b.Kind == types.KindBoolean && a.IsNumeric():
		common, ok = a, true
	case !ok && a.Kind == types.KindStruct && b.Kind == types.KindStruct:
		common, ok = types.Wider(a, withFieldNames(b, a), s.Env.ANSI)
	}
	if !ok {
		return s.errOperands()
	}
	s.Args[0], s.Args[1], s.Result = common, common, types.Boolean
	return s.orderable(common)
}

// withFieldNames renames a struct's fields after another's, since structs compare by position.
func withFieldNames(t, names types.Type) types.Type {
	fields := append([]types.Field(nil), t.Fields...)
	for i := range min(len(fields), len(names.Fields)) {
		fields[i].Name = names.Fields[i].Name
	}
	return types.Struct(fields...)
}

func (r relation) kernel(out *vector.Vector, args []*vector.Vector) error {
	results, a, b := out.Values[bool](), args[0], args[1]
	if r.swap {
		a, b = b, a
	}
	switch max(a.Layout, b.Layout) {
	case vector.Bools, vector.Int8s:
		r.integers[int8](results, a, b)
	case vector.Int16s:
		r.integers[int16](results, a, b)
	case vector.Int32s:
		r.integers[int32](results, a, b)
	case vector.Int64s:
		r.integers[int64](results, a, b)
	case vector.Float32s:
		simd.CompareFloats(results, a.Values[float32](), b.Values[float32](), r.less, r.negate)
	case vector.Float64s:
		simd.CompareFloats(results, a.Values[float64](), b.Values[float64](), r.less, r.negate)
	case vector.Views:
		r.strings(results, a, b)
	default:
		for i := range results {
			order := vector.Compare(a, i, b, i)
			results[i] = (r.less && order < 0 || !r.less && order == 0) != r.negate
		}
	}
	return nil
}

func (r relation) integers[T vector.Integer](results []bool, a, b *vector.Vector) {
	if r.less {
		simd.Less(results, a.Values[T](), b.Values[T](), r.negate)
	} else {
		simd.Equal(results, a.Values[T](), b.Values[T](), r.negate)
	}
}

func (r relation) strings(results []bool, a, b *vector.Vector) {
	x, y := a.Values[vector.View]()[:len(results)], b.Values[vector.View]()[:len(results)]
	for i := range results {
		if r.less {
			results[i] = (vector.CompareViews(&x[i], a.Buffers, &y[i], b.Buffers) < 0) != r.negate
		} else {
			results[i] = (x[i].Head == y[i].Head && vector.EqualViews(&x[i], a.Buffers, &y[i], b.Buffers)) != r.negate
		}
	}
}

func equalOrBothNull(out *vector.Vector, args []*vector.Vector) error {
	results, rows := out.Values[bool](), vector.AllRows(out.Len)
	for i := range results {
		results[i] = true
	}
	vector.Match(args[0], rows, args[1], rows, results)
	return nil
}

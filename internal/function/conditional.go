package function

import (
	"slices"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func conditionals() []Scalar {
	lazy := func(name, doc string, example Example, resolve func(Site) error, aliases ...string) Scalar {
		return Scalar{Name: name, Aliases: aliases, Doc: doc, Examples: []Example{example}, Resolve: resolve, SeesNulls: true, Total: true}
	}
	extreme := func(name, doc, result string, sign int) Scalar {
		return Scalar{
			Name: name, Doc: doc, Examples: []Example{{name + "(2, NULL, 1)", result}}, SeesNulls: true, Total: true,
			Resolve: func(s Site) error {
				hasString := slices.ContainsFunc(s.Args, func(t types.Type) bool { return t.Kind == types.KindString })
				if hasString && slices.ContainsFunc(s.Args, func(t types.Type) bool { return t.Kind != types.KindString && t.Kind != types.KindNull }) {
					return s.mismatch("DATA_DIFF_TYPES", "a string meets a value of another type")
				}
				if err := resolveAlike(2)(s); err != nil {
					return err
				}
				return s.orderable(s.Result)
			},
			Kernel: func(Site) (Kernel, error) { return extremeKernel(sign), nil },
		}
	}
	return []Scalar{
		lazy("and", "Whether all conditions hold. FALSE outweighs NULL.", Example{"false AND NULL", "false"}, resolveConnective),
		lazy("or", "Whether any condition holds. TRUE outweighs NULL.", Example{"true OR NULL", "true"}, resolveConnective),
		lazy("case", "The result after the first condition that holds.", Example{"CASE WHEN 1 > 2 THEN 'a' ELSE 'b' END", "b"}, resolveCase),
		lazy("if", "The second argument if the first is true, and otherwise the third.", Example{"if(1 < 2, 'a', 'b')", "a"}, func(s Site) error {
			if err := s.arity(3, 3); err != nil {
				return err
			}
			return resolveCase(s)
		}),
		lazy("coalesce", "The first argument that is not NULL.", Example{"coalesce(NULL, 1, 2)", "1"}, resolveAlike(1), "nvl", "ifnull"),
		fallible("nullif", "The first argument, or NULL if it equals the second.", Example{"nullif(5, 5.0)", "NULL"}, resolveNullIf, nullIfKernel).seeingNulls(),
		rewritten("nullifzero", "A number, or NULL if it is 0.", Example{"nullifzero(0.0)", "NULL"}),
		rewritten("zeroifnull", "A number, or 0 if it is NULL.", Example{"zeroifnull(NULL)", "0"}),
		rewritten("nvl2", "The second argument if the first is not NULL, and otherwise the third.", Example{"nvl2(NULL, 'a', 'b')", "b"}),
		rewritten("nanvl", "The first argument, or the second if that is NaN.", Example{"nanvl(sqrt(-1), 0)", "0.0"}),
		extreme("greatest", "The greatest argument, ignoring NULLs.", "2", 1),
		extreme("least", "The least argument, ignoring NULLs.", "1", -1),
	}
}

func resolveConnective(s Site) error {
	for i := range s.Args {
		if s.expect(i, types.Boolean) != nil {
			return s.mismatch("BINARY_OP_DIFF_TYPES", "it takes conditions, not %q", s.Args[i].SQL())
		}
	}
	s.Result = types.Boolean
	return s.arity(2, unlimited)
}

func resolveCase(s Site) (err error) {
	results := s.every(1, 2)
	for _, result := range results {
		if s.Args[result-1].Kind == types.KindString || s.expect(result-1, types.Boolean) != nil {
			return s.errArgument(result-1, `"BOOLEAN"`)
		}
	}
	if len(s.Args)%2 == 1 {
		results = append(results, len(s.Args)-1)
	}
	if s.Result, err = s.unify(results); err != nil {
		return err
	}
	return s.arity(2, unlimited)
}

func resolveAlike(fewest int) func(Site) error {
	return func(s Site) (err error) {
		if s.Result, err = s.unify(s.every(0, 1)); err != nil {
			return err
		}
		return s.arity(fewest, unlimited)
	}
}

// extremeKernel takes the argument that compares with a sign to all others that are not NULL.
func extremeKernel(sign int) Kernel {
	var pool vector.Vector
	var best []int32
	return func(out *vector.Vector, args []*vector.Vector) error {
		if !slices.ContainsFunc(args, func(v *vector.Vector) bool { return v.Valid != nil || v.Layout != out.Layout }) {
			switch out.Layout {
			case vector.Int32s:
				return extremeLoop[int32](out, args, sign)
			case vector.Int64s:
				return extremeLoop[int64](out, args, sign)
			case vector.Float64s:
				return extremeLoop[float64](out, args, sign)
			}
		}
		pool.Reset(out.Type, 0)
		best = append(best[:0], vector.AllRows(out.Len)...)
		for _, arg := range args {
			start := pool.Len
			pool.Append(arg, nil)
			for row := 0; row < len(best) && start > 0; row++ {
				if arg.Valid.Allows(int32(row)) && (!pool.Valid.Allows(best[row]) || vector.Compare(arg, row, &pool, int(best[row])) == sign) {
					best[row] = int32(start + row)
				}
			}
		}
		out.Gather(&pool, best)
		return nil
	}
}

func extremeLoop[T int32 | int64 | float64](out *vector.Vector, args []*vector.Vector, sign int) error {
	results := out.Values[T]()
	copy(results, args[0].Values[T]())
	for _, arg := range args[1:] {
		for i, value := range arg.Values[T]()[:len(results)] {
			low, high := results[i], value
			if sign < 0 {
				low, high = high, low
			}
			if low < high || high != high && low == low { //nolint:gocritic // NaN is the greatest.
				results[i] = value
			}
		}
	}
	return nil
}

// resolveNullIf leaves the first argument as it is. The kernel casts it to compare it.
func resolveNullIf(s Site) error {
	if err := s.arity(2, 2); err != nil {
		return err
	}
	first := s.Args[0]
	err := resolveComparison(s)
	s.Args[0], s.Result = first, first
	return err
}

func nullIfKernel(s Site) (Kernel, error) {
	first, err := s.converter(s.Args[0], s.Args[1])
	var equal vector.Vector
	return func(out *vector.Vector, args []*vector.Vector) error {
		compared, err := first.convert(args[0])
		if err != nil {
			return err
		}
		_ = relation{}.kernel(equal.Reset(types.Boolean, out.Len), []*vector.Vector{compared, args[1]}) // A comparison never fails.
		out.Gather(args[0], vector.AllRows(out.Len))
		for row, same := range equal.Values[bool]() {
			if same && compared.Valid.Allows(int32(row)) && args[1].Valid.Allows(int32(row)) {
				out.SetNull(row)
			}
		}
		return nil
	}, err
}

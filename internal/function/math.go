package function

import (
	"math"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func mathematics() []Scalar {
	return []Scalar{
		{
			Name: "round", Doc: "Rounds half away from zero, to a number of digits after the point: 0 if left out.",
			Examples: []Example{{"round(2.555, 2)", "2.56"}, {"round(1250, -2)", "1300"}, {"round(2.675d, 2)", "2.68"}},
			Resolve:  resolveRound, Kernel: roundKernel,
		},
		toWhole("floor", "Rounds down to a whole number.", "-2", decimal.Floor, math.Floor),
		toWhole("ceil", "Rounds up to a whole number.", "-1", decimal.Ceiling, math.Ceil, "ceiling"),
		{
			Name: "sqrt", Doc: "The square root.", Examples: []Example{{"sqrt(9)", "3.0"}},
			Resolve: takes(types.Double, types.Double), Kernel: always(mapValues(math.Sqrt)), Total: true,
		},
	}
}

// roundingDigits returns round's second argument, kept where it still makes a difference.
func (s Site) roundingDigits() (int, error) {
	if len(s.Args) == 1 {
		return 0, nil
	}
	digits := s.Constant(1)
	if digits == nil {
		return 0, s.mismatch("NON_FOLDABLE_INPUT", "the number of digits must be a constant")
	}
	if digits.IsNull(0) {
		return 0, nil
	}
	if !digits.Type.IsIntegral() {
		return 0, s.errArgument(1, `"INT"`)
	}
	return int(min(max(digits.Int(0), -400), 400)), nil
}

func resolveRound(s Site) error {
	if err := s.arity(1, 2); err != nil {
		return err
	}
	digits, err := s.roundingDigits()
	if err == nil {
		err = s.expectNumber(0)
	}
	if s.Result = s.Args[0]; s.Result.Kind == types.KindDecimal {
		scale := min(max(digits, 0), int(s.Result.Scale))
		s.Result = types.Decimal(min(max(s.Result.WholeDigits(), -digits)+1+scale, types.MaxPrecision), scale)
	}
	return err
}

func roundKernel(s Site) (Kernel, error) {
	digits, err := s.roundingDigits()
	return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		if s.Result.IsFloating() {
			f := args[0].Float(row)
			// A value with too many digits for a decimal has none left to round off.
			if rounded, ok := floatToDecimal(f, digits); ok && digits >= 0 {
				f = decimal.Float64(rounded, digits)
			} else if ok {
				f = decimal.Float64(rounded, 0) * math.Pow10(min(-digits, 308))
			}
			setFloat(out, row, f)
			return nil
		}
		kept := min(digits, int(args[0].Type.Scale))
		value, _ := decimal.Shift(exactValue(args[0], row), kept-int(args[0].Type.Scale), decimal.HalfUp)
		value, ok := decimal.Shift(value, int(s.Result.Scale)-kept, decimal.HalfUp)
		if s.Result.IsIntegral() {
			return s.setChecked(out, row, value)
		}
		return s.setDecimal(out, row, value, ok)
	}), err
}

func toWhole(name, doc, result string, rounding decimal.Rounding, round func(float64) float64, aliases ...string) Scalar {
	return Scalar{
		Name: name, Aliases: aliases, Doc: doc, Examples: []Example{{name + "(-1.5)", result}}, Total: true,
		Resolve: func(s Site) error {
			if len(s.Args) == 2 {
				return sqlerr.Unsupported("`%s` with a number of digits", name)
			}
			if err := s.arity(1, 1); err != nil {
				return err
			}
			switch t := s.Args[0]; t.Kind {
			case types.KindDecimal:
				s.Result = types.Decimal(min(t.WholeDigits()+min(int(t.Scale), 1), types.MaxPrecision), 0)
			case types.KindLong:
				s.Result = t
			default:
				return takes(types.Long, types.Double)(s)
			}
			return nil
		},
		Kernel: always(eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			if args[0].Type.IsFloating() {
				out.Values[int64]()[row], _ = saturate(round(args[0].Float(row)), 64)
			} else {
				whole, _ := decimal.Shift(exactValue(args[0], row), -int(args[0].Type.Scale), rounding)
				out.SetDecimal(row, whole)
			}
			return nil
		})),
	}
}

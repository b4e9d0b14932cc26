package function

import (
	"math"
	"strconv"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func roundings() []Scalar {
	return []Scalar{
		{
			Name: "round", Doc: "Rounds half away from zero, to a number of digits after the point: 0 if left out.",
			Examples: []Example{{"round(2.555, 2)", "2.56"}, {"round(1250, -2)", "1300"}, {"round(2.675d, 2)", "2.68"}},
			Resolve:  checked(1, 2, number(0), argument(1, types.Int), resolveRound), Kernel: roundKernel(decimal.HalfUp),
		},
		fallible("bround", "Like `round`, but a tie goes to the even neighbor.", Example{"bround(2.565, 2)", "2.56"},
			checked(1, 2, number(0), argument(1, types.Int), resolveRound), roundKernel(decimal.HalfEven)),
		toWhole("floor", "down", "-2", decimal.Floor),
		toWhole("ceil", "up", "-1", decimal.Ceiling, "ceiling"),
	}
}

// roundingDigits returns the second argument, kept where it still makes a difference.
func (s Site) roundingDigits() (int, error) {
	if len(s.Args) == 1 {
		return 0, nil
	}
	digits := s.Constant(1)
	if digits == nil {
		return 0, s.mismatch("NON_FOLDABLE_INPUT", "the number of digits must be a constant")
	}
	digits, err := s.converted(digits, types.Int)
	if err != nil || digits.IsNull(0) {
		return 0, err
	}
	return int(min(max(digits.Int(0), -400), 400)), nil
}

func resolveRound(s Site) error {
	digits, err := s.roundingDigits()
	if s.Result = s.Args[0]; s.Result.Kind == types.KindDecimal {
		scale := min(max(digits, 0), int(s.Result.Scale))
		s.Result = types.Decimal(min(max(s.Result.WholeDigits(), -digits)+1+scale, types.MaxPrecision), scale)
	}
	return err
}

func roundKernel(rounding decimal.Rounding) kernelMaker {
	return func(s Site) (Kernel, error) {
		digits, err := s.roundingDigits()
		switch s.Result.Kind {
		case types.KindDouble:
			return mapValues(func(f float64) float64 { return roundFloat(f, digits, rounding) }), err
		case types.KindFloat:
			return mapValues(func(f float32) float32 { return float32(roundFloat(float64(f), digits, rounding)) }), err
		}
		scale := int(s.Args[0].Scale)
		kept := min(digits, scale)
		exact := eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			value, _ := decimal.Shift(exactValue(args[0], row), kept-scale, rounding)
			value, ok := decimal.Shift(value, int(s.Result.Scale)-kept, rounding)
			if s.Result.IsIntegral() {
				return s.setChecked(out, row, value)
			}
			return s.setDecimal(out, row, value, ok)
		})
		if digits < 0 {
			return exact, err
		}
		return withRescaling(s.Args[0], s.Result, rounding, exact), err
	}
}

// roundFloat rounds the shortest text of f, as Spark does, rather than its exact value.
func roundFloat(f float64, digits int, rounding decimal.Rounding) float64 {
	if n, ok := roundClearly(f, digits); ok {
		return float64(n) / math.Pow10(digits)
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	if n, ok := withOneMoreDigit(f, digits); ok {
		n, _ = decimal.Shift(n, -1, rounding)
		return decimal.Float64(n, digits)
	}
	// The text has at most 17 digits, which make an integer times a power of ten.
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], f, 'e', -1, 64)
	var mantissa int64
	at, exponent := 0, 1
	for ; text[at] != 'e'; at++ {
		if digit := text[at] - '0'; digit <= 9 {
			mantissa, exponent = 10*mantissa+int64(digit), exponent-1
		}
	}
	written, _ := strconv.Atoi(string(text[at+1:]))
	if exponent += written; exponent+digits >= 0 {
		return f + 0 // Not -0.
	}
	if f < 0 {
		mantissa = -mantissa
	}
	rounded, _ := decimal.Shift(decimal.FromInt64(mantissa), max(exponent+digits, -decimal.NarrowDigits), rounding)
	text = strconv.AppendInt(append(strconv.AppendInt(buffer[:0], int64(rounded.Lo), 10), 'e'), int64(-digits), 10)
	f, _ = strconv.ParseFloat(string(text), 64)
	return f
}

// roundClearly returns f times a power of ten as an integer, unless it is large or near a tie.
func roundClearly(f float64, digits int) (int64, bool) {
	scaled := f * math.Pow10(digits)
	rounded := math.RoundToEven(scaled)
	return int64(rounded), uint(digits) <= decimal.NarrowDigits && math.Abs(scaled) < 1e12 && math.Abs(scaled-rounded) < 0.499
}

// withOneMoreDigit returns the digits of f if just one follows those to keep, as it does in most ties.
func withOneMoreDigit(f float64, digits int) (decimal.Int128, bool) {
	n, ok := roundClearly(f, digits+1)
	return decimal.FromInt64(n), ok && digits >= 0 && float64(n)/math.Pow10(digits+1) == f
}

func toWhole(name, direction, result string, rounding decimal.Rounding, aliases ...string) Scalar {
	return fallible(name, "Rounds "+direction+" to a whole number, or to a number of digits after the point.", Example{name + "(-1.5)", result},
		checked(1, 2, resolveWhole), func(s Site) (Kernel, error) {
			switch {
			case len(s.Args) == 2:
				return roundKernel(rounding)(s)
			case s.Args[0].IsFloating():
				return wholeDoubles(rounding == decimal.Ceiling), nil
			}
			return withRescaling(s.Args[0], s.Result, rounding, eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
				whole, _ := decimal.Shift(exactValue(args[0], row), -int(args[0].Type.Scale), rounding)
				out.SetDecimal(row, whole)
				return nil
			})), nil
		}, aliases...)
}

func wholeDoubles(up bool) Kernel {
	return func(out *vector.Vector, args []*vector.Vector) error {
		results := out.Values[int64]()
		for i, f := range args[0].Values[float64]() {
			if up {
				f = math.Ceil(f)
			} else {
				f = math.Floor(f)
			}
			if results[i] = int64(f); !(math.Abs(f) < 1<<63) {
				results[i], _ = saturate(f, 64)
			}
		}
		return nil
	}
}

func resolveWhole(s Site) error {
	switch t := s.Args[0]; {
	case len(s.Args) == 2:
		if digits := s.Constant(1); digits == nil || digits.Type.Kind != types.KindInt || digits.IsNull(0) {
			return errConstantArgument(s.Name, "scale")
		}
		return checked(2, 2, anyDecimal(0), resolveRound)(s)
	case t.Kind == types.KindDecimal:
		s.Result = types.Decimal(min(t.WholeDigits()+min(int(t.Scale), 1), types.MaxPrecision), 0)
	case t.Kind == types.KindLong:
		s.Result = t
	default:
		return takes(types.Long, types.Double)(s)
	}
	return nil
}

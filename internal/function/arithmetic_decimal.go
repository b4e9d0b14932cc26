package function

import (
	"math/bits"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// asDecimals treats two operands, one of them a decimal, as decimals. An integer literal takes only the digits it has.
func (s Site) asDecimals() {
	for i, t := range s.Args {
		switch {
		case t.Kind == types.KindNull:
			s.Args[i] = s.Args[1-i]
		case t.IsIntegral() && t.Kind != types.KindByte && s.Literal(i):
			value, digits := exactValue(s.Constant(i), 0), 1
			for !value.Fits(digits) {
				digits++
			}
			s.Args[i] = types.Decimal(digits, 0)
		default:
			s.Args[i] = t.AsDecimal()
		}
	}
}

// decimalResult gives up digits after the point, down to six, to keep those before it.
func (c *Call) decimalResult(whole, scale int) types.Type {
	if c.Env.KeepDecimalScale {
		if c.Name == "/" {
			whole, scale = min(whole, types.MaxPrecision), min(scale, types.MaxPrecision)
			if excess := whole + scale - types.MaxPrecision; excess > 0 {
				scale -= excess/2 + 1
				whole = types.MaxPrecision - scale
			}
		}
		return types.Decimal(min(whole+scale, types.MaxPrecision), min(scale, types.MaxPrecision))
	}
	if whole+scale > types.MaxPrecision {
		return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, 6)))
	}
	return types.Decimal(whole+scale, scale)
}

func resolveDecimal(s Site) {
	s.asDecimals()
	a, b := s.Args[0], s.Args[1]
	scale := int(max(a.Scale, b.Scale))
	switch s.Name {
	case "+", "-":
		whole := max(a.WholeDigits(), b.WholeDigits()) + 1
		s.Result = s.decimalResult(whole, scale)
		// Operands of the result's scale add as plain integers.
		for i, t := range s.Args {
			if int(s.Result.Scale) == scale && t.WholeDigits()+scale <= types.MaxPrecision {
				s.Args[i] = types.Decimal(t.WholeDigits()+scale, scale)
			}
		}
	case "*":
		s.Result = s.decimalResult(a.WholeDigits()+b.WholeDigits()+1, int(a.Scale+b.Scale))
	case "/":
		s.Result = s.decimalResult(a.WholeDigits()+int(b.Scale), max(6, int(a.Scale+b.Precision)+1))
	case "%", "pmod":
		s.Result = s.decimalResult(min(a.WholeDigits(), b.WholeDigits()), scale)
	case "div":
		s.Result = types.Long
	}
}

func decimalKernel(c *Call) Kernel {
	aScale, bScale, scale := int(c.Args[0].Scale), int(c.Args[1].Scale), int(c.Result.Scale)
	if c.Name == "/" {
		return divideDecimals(c, scale-aScale+bScale)
	}
	exact := eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		a, b := args[0].Decimal(row), args[1].Decimal(row)
		var ok bool
		switch {
		case c.Name == "+":
			a, ok = decimal.Add(a, aScale, b, bScale, scale)
		case c.Name == "-":
			a, ok = decimal.Add(a, aScale, b.Neg(), bScale, scale)
		case c.Name == "*":
			a, ok = decimal.Mul(a, b, scale-aScale-bScale)
		case b.IsZero():
			return c.fail(out, row, c.errByZero)
		case c.Name == "%":
			a, ok = decimal.Rem(a, aScale, b, bScale)
		case c.Name == "pmod":
			if a, ok = decimal.Rem(a, aScale, b, bScale); a.Hi < 0 {
				a, _ = decimal.Add(a, scale, b, bScale, scale)
				a, ok = decimal.Rem(a, scale, b, bScale)
			}
		default:
			if a, ok = decimal.Div(a, b, bScale-aScale, decimal.Down); ok {
				return c.setChecked(out, row, a)
			}
		}
		return c.setDecimal(out, row, a, ok)
	})
	// The result's type leaves room for whatever fits an int64.
	if c.Name == "*" && scale == aScale+bScale || (c.Name == "+" || c.Name == "-") && scale == aScale && scale == bScale {
		return withIntegerLoop(c.Name, exact)
	}
	if digits := scale - aScale - bScale; c.Name == "*" && digits < 0 {
		return withScalingLoop(digits, exact)
	}
	return exact
}

// withScalingLoop multiplies or divides as decimal.ScaleAll does, and leaves to the exact kernel what that cannot.
func withScalingLoop(digits int, exact Kernel) Kernel {
	if digits == 0 || max(digits, -digits) > decimal.NarrowDigits {
		return exact
	}
	return func(out *vector.Vector, args []*vector.Vector) error {
		if args[0].Layout != vector.Int64s || args[1].Layout != vector.Int64s {
			return exact(out, args)
		}
		out.Widen()
		defer out.Narrow()
		if decimal.ScaleAll(out.Values[decimal.Int128](), args[0].Values[int64](), args[1].Values[int64](), digits, int(out.Type.Precision)) {
			return nil
		}
		return exact(out, args)
	}
}

// divideDecimals computes a * 10^digits / b.
func divideDecimals(c *Call, digits int) Kernel {
	exact := func(out *vector.Vector, args []*vector.Vector, row int) error {
		divisor := args[1].Decimal(row)
		if divisor.IsZero() {
			return c.fail(out, row, c.errByZero)
		}
		quotient, ok := decimal.Div(args[0].Decimal(row), divisor, digits, decimal.HalfUp)
		return c.setDecimal(out, row, quotient, ok)
	}
	general := eachRow(exact)
	if digits < 0 || digits > decimal.NarrowDigits+1 {
		return general
	}
	general = withScalingLoop(digits, general)
	// Quotients that stay in 64 bits have a loop of their own, which takes a third less time.
	factor, limit := decimal.Pow10(digits).Lo, decimal.Pow10(min(int(c.Result.Precision), decimal.NarrowDigits+1)).Lo
	return func(out *vector.Vector, args []*vector.Vector) error {
		if args[0].Layout != vector.Int64s || args[1].Layout != vector.Int64s {
			return general(out, args)
		}
		results, divisors := out.Values[int64](), args[1].Values[int64]()
		for row, a := range args[0].Values[int64]() {
			b := divisors[row]
			hi, lo := bits.Mul64(uint64(max(a, -a)), factor)
			divisor := uint64(max(b, -b))
			if hi >= divisor>>2 { // The quotient may take more than 62 bits.
				if hi > 0 || lo >= 1<<62 || divisor == 0 && !out.IsNull(row) {
					return general(out, args)
				}
				divisor = max(divisor, 1)
			}
			quotient, rest := bits.Div64(hi, lo, divisor)
			if quotient += uint64(vector.Bit(rest >= divisor-rest)); quotient >= limit {
				return general(out, args)
			}
			sign := (a ^ b) >> 63
			results[row] = int64(quotient) ^ sign - sign
		}
		return nil
	}
}

// setDecimal stores a value, unless it overflowed on the way or has too many digits for out's type.
func (c *Call) setDecimal(out *vector.Vector, row int, value decimal.Int128, ok bool) error {
	if ok && value.Fits(int(out.Type.Precision)) {
		out.SetDecimal(row, value)
		return nil
	}
	return c.fail(out, row, func() error {
		subject := "The result of `" + c.Name + "`"
		if ok {
			subject = string(decimal.Append(nil, value, int(out.Type.Scale)))
		}
		return sqlerr.New("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "%s does not fit in %s.", subject, out.Type.SQL())
	})
}

package function

import (
	"math"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/function/javamath"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func arithmetic() []Scalar {
	operator := func(name, doc string, example Example, aliases ...string) Scalar {
		return Scalar{
			Name: name, Aliases: aliases, Doc: doc, Examples: []Example{example},
			Resolve: resolveArithmetic, Kernel: arithmeticKernel,
		}
	}
	try := func(name, base string, example Example) Scalar {
		f := operator(base, "", example).tryVersion(name, example)
		f.Total = true
		return f
	}
	return []Scalar{
		try("try_add", "+", Example{"try_add(127Y, 1Y)", "NULL"}),
		try("try_subtract", "-", Example{"try_subtract(-128Y, 1Y)", "NULL"}),
		try("try_multiply", "*", Example{"try_multiply(100000, 100000)", "NULL"}),
		try("try_divide", "/", Example{"try_divide(5, 0)", "NULL"}),
		try("try_mod", "%", Example{"try_mod(5, 0)", "NULL"}),
		operator("pmod", "The remainder of a division, plus the divisor if it would be negative.", Example{"pmod(-7, 3)", "2"}),
		operator("+", "Adds numbers or intervals, or moves a date or timestamp forward.", Example{"DATE'2024-01-31' + INTERVAL 1 MONTH", "2024-02-29"}),
		operator("-", "Subtracts numbers, intervals, dates or timestamps.", Example{"1.5 - 2", "-0.5"}),
		operator("*", "Multiplies numbers, or an interval and a number.", Example{"1.5 * 1.5", "2.25"}),
		operator("/", "Divides, giving a DOUBLE unless an operand is a decimal.", Example{"7 / 2", "3.5"}),
		operator("div", "Divides, and drops the fraction.", Example{"-7 div 2", "-3"}),
		operator("%", "The remainder of a division, with the sign of the dividend.", Example{"-7 % 2", "-1"}, "mod"),
		{
			Name: "negative", Doc: "Changes the sign.", Examples: []Example{{"negative(1.5)", "-1.5"}},
			Resolve: resolveSigned, Kernel: func(s Site) (Kernel, error) {
				if isCalendar(s.Result) {
					return calendarKernel(s)
				}
				return negation(s.Call, false), nil
			},
		},
		{
			Name: "abs", Doc: "Drops the sign.", Examples: []Example{{"abs(-3)", "3"}},
			Resolve: resolveSigned, Kernel: func(s Site) (Kernel, error) { return negation(s.Call, true), nil },
		},
		{
			Name: "positive", Doc: "Gives its argument.", Examples: []Example{{"positive(-3)", "-3"}},
			Resolve: resolveSigned, Kernel: always(copyFirst), Total: true,
		},
	}
}

func resolveSigned(s Site) error {
	err := s.arity(1, 1)
	if err == nil && !s.Args[0].IsInterval() && (!isCalendar(s.Args[0]) || s.Name == "abs") {
		err = s.expectNumber(0)
	}
	if err == nil {
		s.Result = s.Args[0]
	}
	return err
}

func isTemporal(t types.Type) bool { return t.IsDatetime() || isSpan(t) }

// isSpan reports whether t is any of the three kinds of interval.
func isSpan(t types.Type) bool { return t.IsInterval() || isCalendar(t) }

func resolveArithmetic(s Site) error {
	if err := s.arity(2, 2); err != nil {
		return err
	}
	a, b := s.Args[0], s.Args[1]
	if isTemporal(a) || isTemporal(b) {
		return resolveTemporal(s)
	}
	common, ok := types.Wider(a, b, s.Env.ANSI)
	if common.Kind == types.KindNull && s.Name == "div" {
		common = types.Long
	} else if common.Kind == types.KindNull || common.Kind == types.KindString && !s.Env.ANSI || s.Name == "/" && a.Kind == types.KindNull && b.IsNumeric() {
		common = types.Double
	}
	switch {
	case !ok || !common.IsNumeric() || s.Name == "div" && common.IsFloating():
		return s.errOperands()
	case common.Kind == types.KindDecimal:
		resolveDecimal(s)
		return nil
	case s.Name == "/":
		common = types.Double
	case s.Name == "div":
		common = types.Long
	}
	s.Args[0], s.Args[1], s.Result = common, common, common
	return nil
}

func arithmeticKernel(s Site) (Kernel, error) {
	switch t := s.Args[0]; {
	case isCalendar(s.Result):
		return calendarKernel(s)
	case s.Result.Kind == types.KindString:
		return moveText(s.Call)
	case isTemporal(t) || isTemporal(s.Args[1]):
		return temporalKernel(s.Call), nil
	case t.Kind == types.KindDecimal:
		return decimalKernel(s.Call), nil
	case t.Kind == types.KindFloat:
		return floatKernel[float32](s.Call), nil
	case t.Kind == types.KindDouble:
		return floatKernel[float64](s.Call), nil
	}
	return integerKernel(s.Call), nil
}

func (c *Call) errByZero() error {
	if c.Name == "%" || c.Name == "pmod" {
		return sqlerr.New("REMAINDER_BY_ZERO", "Remainder by zero. To get NULL instead, divide by nullif(divisor, 0).")
	}
	return sqlerr.New("DIVIDE_BY_ZERO", "Division by zero. To get NULL instead, divide by nullif(divisor, 0).")
}

func (c *Call) errOverflow() error {
	condition := "ARITHMETIC_OVERFLOW"
	if c.Result.IsInterval() {
		condition = "INTERVAL_ARITHMETIC_OVERFLOW"
	} else if len(c.Name) == 1 && (c.Result.Kind == types.KindByte || c.Result.Kind == types.KindShort) {
		condition = "BINARY_ARITHMETIC_OVERFLOW"
	}
	return sqlerr.New(condition, "The result of `%s` does not fit in %s.", c.Name, c.Result.SQL())
}

// setChecked stores an exact result in an integer layout. With ANSI off, only plain integers may wrap around.
func (c *Call) setChecked(out *vector.Vector, row int, exact decimal.Int128) error {
	n, fits := exact.Int64()
	if fits = setInt(out, row, n) && fits; !fits && (c.Env.ANSI || !c.Result.IsIntegral()) {
		return c.raise(out, row, c.errOverflow)
	}
	return nil
}

func integerKernel(c *Call) Kernel {
	exact := eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		a, b := args[0].Int(row), args[1].Int(row)
		x, y := decimal.FromInt64(a), decimal.FromInt64(b)
		switch {
		case c.Name == "+":
			x = x.Add(y)
		case c.Name == "-":
			x = x.Add(y.Neg())
		case c.Name == "*":
			x, _ = x.MulChecked(y)
		case b == 0:
			return c.fail(out, row, c.errByZero)
		case c.Name == "%":
			x = decimal.FromInt64(a % b)
		case c.Name == "pmod":
			if a %= b; a < 0 {
				a = (a + b) % b
			}
			x = decimal.FromInt64(a)
		case b == -1:
			x = x.Neg()
		default:
			x = decimal.FromInt64(a / b)
		}
		return c.setChecked(out, row, x)
	})
	return withIntegerLoop(c.Name, exact)
}

// withIntegerLoop computes whole vectors of one integer layout at once, and
// leaves to exact those in which a value might overflow.
func withIntegerLoop(operator string, exact Kernel) Kernel {
	return func(out *vector.Vector, args []*vector.Vector) error {
		done := false
		if args[0].Layout == out.Layout && args[1].Layout == out.Layout {
			switch out.Layout {
			case vector.Int8s:
				done = integerLoop[int8](operator, out, args)
			case vector.Int16s:
				done = integerLoop[int16](operator, out, args)
			case vector.Int32s:
				done = integerLoop[int32](operator, out, args)
			case vector.Int64s:
				done = integerLoop[int64](operator, out, args)
			}
		}
		if done {
			return nil
		}
		return exact(out, args)
	}
}

func integerLoop[T vector.Integer](operator string, out *vector.Vector, args []*vector.Vector) bool {
	results, a, b := out.Values[T](), args[0].Values[T](), args[1].Values[T]()
	switch operator {
	case "+":
		return simd.Add(results, a, b)
	case "-":
		return simd.Subtract(results, a, b)
	case "*":
		return simd.Multiply(results, a, b)
	case "%":
		for i := range results {
			if b[i] == 0 {
				return false
			}
			results[i] = a[i] % b[i]
		}
		return true
	case "div", "pmod":
		quotient := operator == "div"
		for i := range results {
			switch {
			case b[i] <= 0:
				return false
			case quotient:
				results[i] = a[i] / b[i]
			default:
				if results[i] = a[i] % b[i]; results[i] < 0 {
					results[i] += b[i]
				}
			}
		}
		return true
	}
	return false
}

func floatKernel[T vector.Float](c *Call) Kernel {
	return func(out *vector.Vector, args []*vector.Vector) error {
		results := out.Values[T]()
		a, b := args[0].Values[T]()[:len(results)], args[1].Values[T]()[:len(results)]
		if c.Name == "%" || c.Name == "pmod" {
			for i := range results {
				results[i] = floatRemainder(a[i], b[i], c.Name == "pmod")
			}
		} else if simd.Combine(results, a, b, c.Name[0]); c.Name != "/" {
			return nil
		}
		for i, divisor := range b {
			if divisor == 0 && !out.IsNull(i) {
				if err := c.fail(out, i, c.errByZero); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func floatRemainder[T vector.Float](a, b T, positive bool) T {
	rest := T(javamath.Mod(float64(a), float64(b)))
	if rest < 0 && positive {
		return T(javamath.Mod(float64(rest+b), float64(b)))
	}
	return rest
}

// negation changes the sign of every value, or only of the negative ones.
func negation(c *Call, onlyNegative bool) Kernel {
	exact := eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		value := exactValue(args[0], row)
		if !onlyNegative || value.Hi < 0 {
			value = value.Neg()
		}
		if c.Result.Kind == types.KindDecimal {
			out.SetDecimal(row, value)
			return nil
		}
		return c.setChecked(out, row, value)
	})
	return func(out *vector.Vector, args []*vector.Vector) error {
		switch args[0].Layout {
		case vector.Float32s:
			flipSigns(out.Values[int32](), args[0].Values[int32](), math.MinInt32, onlyNegative)
		case vector.Float64s:
			flipSigns(out.Values[int64](), args[0].Values[int64](), math.MinInt64, onlyNegative)
		default:
			if args[0].Layout == vector.Int32s && negate(out.Values[int32](), args[0].Values[int32](), onlyNegative) ||
				args[0].Layout == vector.Int64s && negate(out.Values[int64](), args[0].Values[int64](), onlyNegative) {
				break
			}
			return exact(out, args)
		}
		return nil
	}
}

// flipSigns works on the bits of floats.
func flipSigns[T int32 | int64](results, values []T, sign T, onlyNegative bool) {
	cleared := sign * T(vector.Bit(onlyNegative))
	for i, value := range values {
		results[i] = (value ^ sign) &^ cleared
	}
}

// negate reports false if a value is the least, which has no opposite.
func negate[T int32 | int64](results, values []T, onlyNegative bool) bool {
	always, overflows := -T(vector.Bit(!onlyNegative)), T(0)
	for i, value := range values {
		mask := T(int64(value)>>63) | always
		results[i] = value ^ mask - mask
		overflows |= value & results[i]
	}
	return overflows >= 0
}

// exactValue returns a row of a decimal vector, unscaled, or of one with an integer layout.
func exactValue(v *vector.Vector, row int) decimal.Int128 {
	if v.Layout == vector.Int128s {
		return v.Decimal(row)
	}
	return decimal.FromInt64(v.Int(row))
}

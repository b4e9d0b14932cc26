package function

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"

	"github.com/gosql/gosql/internal/function/javamath"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func mathematics() []Scalar {
	bulk := func(name, doc, argument, result string, f func(dst, x []float64)) Scalar {
		return safe(name, doc, Example{name + "(" + argument + ")", result}, takes(types.Double, types.Double), always(func(out *vector.Vector, args []*vector.Vector) error {
			f(out.Values[float64](), args[0].Values[float64]())
			return nil
		}))
	}
	unary := func(name, doc, argument, result string, f func(float64) float64) Scalar {
		return bulk(name, doc, argument, result, oneByOne(f))
	}
	binary := func(name, doc, arguments, result string, kernel Kernel, aliases ...string) Scalar {
		return safe(name, doc, Example{name + "(" + arguments + ")", result}, takes(types.Double, types.Double, types.Double), always(kernel), aliases...)
	}
	logarithm := func(name, doc, argument, result string, bound float64, f func(dst, x []float64)) Scalar {
		return safe(name, doc+", or NULL where there is none.", Example{name + "(" + argument + ")", result}, takes(types.Double, types.Double),
			always(func(out *vector.Vector, args []*vector.Vector) error {
				f(out.Values[float64](), args[0].Values[float64]())
				nullUpTo(bound, out, args[0])
				return nil
			}))
	}
	fixed := func(name, doc string, value float64) Scalar {
		return safe(name, doc, Example{name + "()", strconv.FormatFloat(value, 'f', -1, 64)}, takes(types.Double),
			repeated(func(Site) (*vector.Vector, error) { return vector.Of(types.Double, value), nil }))
	}
	return []Scalar{
		fixed("pi", "A circle's circumference over its diameter.", math.Pi),
		fixed("e", "The base of natural logarithms.", math.E),
		bulk("sqrt", "The square root.", "9", "3.0", simd.SquareRoots),
		unary("cbrt", "The cube root.", "-8", "-2.0", javamath.Cbrt),
		bulk("exp", "e to a power.", "2", "7.38905609893065", javamath.Exps),
		unary("expm1", "e to a power, minus 1.", "1e-20", "1.0E-20", math.Expm1),
		binary("power", "A number to a power.", "2, 10", "1024.0", raise, "pow"),
		binary("hypot", "The length of the hypotenuse, given the other two sides.", "5, 12", "13.0", mapPairs(javamath.Hypot)),
		logarithm("ln", "The natural logarithm", "2", "0.6931471805599453", 0, javamath.Logs),
		logarithm("log10", "The logarithm to base 10", "1000", "3.0", 0, oneByOne(javamath.Log10)),
		logarithm("log2", "The logarithm to base 2", "32", "5.0", 0, binaryLogarithms),
		logarithm("log1p", "The natural logarithm of 1 plus a number", "1e-20", "1.0E-20", -1, oneByOne(math.Log1p)),
		safe("log", "The logarithm to a base, which comes first and is e if left out, or NULL where there is none.", Example{"log(4, 16)", "2.0"},
			takesAtLeast(1, types.Double, types.Double, types.Double), logarithmToBase),
		unary("sin", "The sine of an angle in radians.", "1", "0.8414709848078965", javamath.Sin),
		unary("cos", "The cosine of an angle in radians.", "1", "0.5403023058681398", javamath.Cos),
		unary("tan", "The tangent of an angle in radians.", "1", "1.5574077246549023", javamath.Tan),
		unary("cot", "1 over the tangent.", "2", "-0.45765755436028577", func(x float64) float64 { return 1 / javamath.Tan(x) }),
		unary("sec", "1 over the cosine.", "pi()", "-1.0", func(x float64) float64 { return 1 / javamath.Cos(x) }),
		unary("csc", "1 over the sine.", "pi() / 2", "1.0", func(x float64) float64 { return 1 / javamath.Sin(x) }),
		unary("asin", "The angle with a sine.", "1", "1.5707963267948966", javamath.Asin),
		unary("acos", "The angle with a cosine.", "-1", "3.141592653589793", javamath.Acos),
		unary("atan", "The angle with a tangent.", "1", "0.7853981633974483", javamath.Atan),
		binary("atan2", "The angle of a point, given y and then x.", "0, -1", "3.141592653589793", mapPairs(func(y, x float64) float64 { return javamath.Atan2(y+0, x+0) })),
		unary("sinh", "The hyperbolic sine.", "1", "1.1752011936438014", javamath.Sinh),
		unary("cosh", "The hyperbolic cosine.", "1", "1.543080634815244", javamath.Cosh),
		unary("tanh", "The hyperbolic tangent.", "1", "0.7615941559557649", javamath.Tanh),
		unary("asinh", "The inverse of `sinh`.", "1", "0.8813735870195429", func(x float64) float64 { return inverseHyperbolic(x, 1) }),
		unary("acosh", "The inverse of `cosh`.", "2", "1.3169578969248166", func(x float64) float64 { return inverseHyperbolic(x, -1) }),
		unary("atanh", "The inverse of `tanh`.", "0.5", "0.5493061443340548", func(x float64) float64 { return 0.5 * (math.Log1p(x) - math.Log1p(-x)) }),
		unary("degrees", "Turns radians into degrees.", "pi() / 2", "90.0", func(x float64) float64 { return x * (180 / math.Pi) }),
		unary("radians", "Turns degrees into radians.", "90", "1.5707963267948966", func(x float64) float64 { return x * (math.Pi / 180) }),
		unary("rint", "The nearest whole DOUBLE. A tie goes to the even one.", "2.5", "2.0", math.RoundToEven),
		safe("signum", "-1, 0 or 1, as a number or an interval is negative, zero or positive.", Example{"signum(-7)", "-1.0"},
			checked(1, 1, measures(1), gives(types.Double)), signs, "sign"),
		safe("isnan", "Whether a number is NaN. NULL is not.", Example{"isnan(sqrt(-1))", "true"}, takes(types.Boolean, types.Double),
			giving(func(c *cell) bool { return !c.isNull(0) && math.IsNaN(c.float(0)) })).seeingNulls(),
		safe("factorial", "The product of 1 through n, or NULL unless n is from 0 to 20.", Example{"factorial(6)", "720"}, takes(types.Long, types.Int), giving(factorial)),
		safe("width_bucket", "Which of some equal buckets between two bounds holds a value, from 1. One more lies beyond each bound.", Example{"width_bucket(35, 0, 100, 10)", "4"},
			checked(4, 4, measures(3), argument(3, types.Long), gives(types.Long)), giving(widthBucket)),
		fallible("conv", "Rewrites a number of 64 bits from one base to another. It has a sign only if the second base is negative.", Example{"conv('ff', 16, 2)", "11111111"},
			takes(types.String, types.String, types.Int, types.Int), givingText(convertBase)),
		safe("bin", "The binary digits of a BIGINT.", Example{"bin(10)", "1010"}, takes(types.String, types.Long),
			givingText(func(c *cell, dst []byte) []byte { return strconv.AppendUint(dst, uint64(c.int(0)), 2) })),
	}
}

// measures is the rule that the first arguments are all DOUBLE, or all intervals of one kind.
func measures(count int) resolver {
	return func(s Site) error {
		wanted := types.Double
		if s.Args[0].IsInterval() {
			wanted = finestInterval(s.Args[0])
		}
		for i := range count {
			if err := s.expect(i, wanted); err != nil {
				return err
			}
		}
		return nil
	}
}

// measure returns a DOUBLE, or the length of an interval.
func (c *cell) measure(arg int) float64 {
	if c.args[arg].Layout == vector.Float64s {
		return c.float(arg)
	}
	return float64(c.int(arg))
}

func signs(s Site) (Kernel, error) {
	if s.Args[0].IsInterval() {
		return giving(func(c *cell) float64 { return float64(cmp.Compare(c.int(0), 0)) })(s)
	}
	return mapValues(func(x float64) float64 {
		if x == 0 || math.IsNaN(x) {
			return x
		}
		return math.Copysign(1, x)
	}), nil
}

func oneByOne(f func(float64) float64) func(dst, x []float64) {
	return func(dst, x []float64) {
		for i, value := range x {
			dst[i] = f(value)
		}
	}
}

func nullUpTo(bound float64, out, arg *vector.Vector) {
	for row, x := range arg.Values[float64]() {
		if x <= bound {
			out.SetNull(row)
		}
	}
}

func binaryLogarithms(dst, x []float64) {
	javamath.Logs(dst, x)
	for i := range dst {
		dst[i] /= math.Ln2
	}
}

func logarithmToBase(Site) (Kernel, error) {
	var divisors []float64
	return func(out *vector.Vector, args []*vector.Vector) error {
		results := out.Values[float64]()
		if javamath.Logs(results, args[len(args)-1].Values[float64]()); len(args) > 1 {
			divisors = memory.Resize(divisors, len(results))
			javamath.Logs(divisors, args[0].Values[float64]())
			simd.Combine(results, results, divisors, '/')
		}
		for _, arg := range args {
			nullUpTo(0, out, arg)
		}
		return nil
	}, nil
}

// inverseHyperbolic follows Spark's formula, which departs from it only where the square would overflow.
func inverseHyperbolic(x, offset float64) float64 {
	if square := float64(x * x); isFinite(square) || x < 0 && offset < 0 {
		return javamath.Log(x + math.Sqrt(square+offset))
	}
	return math.Copysign(javamath.Log(math.Abs(x))+math.Ln2, x)
}

func factorial(c *cell) int64 {
	n, product := c.int(0), int64(1)
	if n < 0 || n > 20 {
		c.setNull()
		return 0
	}
	for i := range n {
		product *= i + 1
	}
	return product
}

func widthBucket(c *cell) int64 {
	value, from, to, count := c.measure(0), c.measure(1), c.measure(2), c.int(3)
	if from > to {
		value, from, to = -value, -from, -to
	}
	switch {
	case count <= 0 || count == math.MaxInt64 || math.IsNaN(value) || from == to || !isFinite(from) || !isFinite(to):
		c.setNull()
		return 0
	case value < from:
		return 0
	case value >= to:
		return count + 1
	}
	bucket, _ := saturate(float64(count)*(value-from)/(to-from), 64)
	return bucket + 1
}

// convertBase reads up to the first character that is no digit, as Hive does.
func convertBase(c *cell, dst []byte) []byte {
	text, from, to := trimSpaces(c.text(0)), uint64(c.int(1)), c.int(2)
	if base := max(to, -to); len(text) == 0 || from < 2 || from > 36 || base < 2 || base > 36 {
		c.setNull()
		return dst
	}
	negative, value := text[0] == '-', uint64(0)
	for _, b := range text[vector.Bit(negative):] {
		digit := uint64(digitValue(b))
		if digit >= from {
			break
		}
		lost, product := bits.Mul64(value, from)
		if value = product + digit; lost != 0 || value < product {
			if value = math.MaxUint64; c.Env.ANSI {
				c.reject("ARITHMETIC_OVERFLOW", "The number %q takes more than 64 bits.", text)
			}
			break
		}
	}
	switch large := int64(value) < 0; {
	case to > 0 && negative && large:
		value = math.MaxUint64
	case to > 0 && negative:
		value = -value
	case to < 0 && large:
		dst, value = append(dst, '-'), -value
	case to < 0 && negative:
		dst = append(dst, '-')
	}
	return toUpperASCII(strconv.AppendUint(dst, value, int(max(to, -to))))
}

// digitValue returns what a digit or a letter counts in bases up to 36, and 36 for anything else.
func digitValue(b byte) byte {
	if b-'0' <= 9 {
		return b - '0'
	}
	return min(b|0x20-'a', 26) + 10
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func raise(out *vector.Vector, args []*vector.Vector) error {
	javamath.Powers(out.Values[float64](), args[0].Values[float64](), args[1].Values[float64]())
	return nil
}

package javamath

import "math"

// Spark leaves sines to the JVM's own routines, which no standard defines but which nearly
// always round correctly. So do these, by carrying the leading terms in two doubles.

// pair is a sum of two doubles that do not overlap.
type pair struct{ hi, lo float64 }

func product(a, b float64) pair {
	hi := float64(a * b)
	return pair{hi, math.FMA(a, b, -hi)}
}

func (a pair) add(b pair) pair {
	sum := a.hi + b.hi
	part := sum - a.hi
	rest := (a.hi - (sum - part)) + (b.hi - part) + a.lo + b.lo
	hi := sum + rest
	return pair{hi, rest - (hi - sum)}
}

func (a pair) times(b pair) pair {
	p := product(a.hi, b.hi)
	return pair{p.hi, p.lo + a.hi*b.lo + a.lo*b.hi}
}

// reducible reports whether three doubles of half pi are enough for an angle.
func reducible(x float64) bool { return x != 0 && math.Abs(x) < 1e12 }

// sine returns the sine of an angle that is some quarter turns more than x.
func sine(x float64, quarters int64) pair {
	turns := math.RoundToEven(x * (2 / math.Pi))
	r := pair{hi: x}
	if turns != 0 {
		r = r.add(product(-turns, math.Pi/2)).add(product(-turns, halfPiLow)).add(pair{hi: turns * 1.4973849048591698e-33})
	}
	var result pair
	z := r.times(r)
	if quarters += int64(turns); quarters&1 == 0 {
		tail := z.hi * polynomial(z.hi, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800, 1.0/6227020800, -1.0/1307674368000, 1.0/355687428096000, -1.0/121645100408832000)
		result = r.add(r.times(z).times(pair{-1.0 / 6, -9.25185853854297e-18}.add(pair{hi: tail})))
	} else {
		tail := z.hi * polynomial(z.hi, -1.0/720, 1.0/40320, -1.0/3628800, 1.0/479001600, -1.0/87178291200, 1.0/20922789888000, -1.0/6402373705728000)
		result = pair{hi: 1}.add(z.times(pair{hi: -0.5}.add(z.times(pair{1.0 / 24, 2.3129646346357427e-18}.add(pair{hi: tail})))))
	}
	if quarters&2 != 0 {
		return pair{-result.hi, -result.lo}
	}
	return result
}

// Sin returns the sine of an angle in radians.
func Sin(x float64) float64 {
	if !reducible(x) {
		return math.Sin(x)
	}
	return sine(x, 0).hi
}

// Cos returns the cosine of an angle in radians.
func Cos(x float64) float64 {
	if !reducible(x) {
		return math.Cos(x)
	}
	return sine(x, 1).hi
}

// Tan returns the tangent of an angle in radians.
func Tan(x float64) float64 {
	if !reducible(x) {
		return math.Tan(x)
	}
	sin, cos := sine(x, 0), sine(x, 1)
	quotient := sin.hi / cos.hi
	return quotient + sin.add(cos.times(pair{hi: -quotient})).hi/cos.hi
}

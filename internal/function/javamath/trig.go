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

// addSmaller is a faster add, for a b that is no larger than a.
func (a pair) addSmaller(b pair) pair {
	sum := a.hi + b.hi
	rest := b.hi - (sum - a.hi) + (a.lo + b.lo)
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
		// The first step is exact: what it leaves is below 1, and has no bit below those of x and of half pi.
		low := product(-turns, halfPiLow)
		r = pair{hi: math.FMA(-turns, math.Pi/2, x)}.add(pair{low.hi, low.lo + turns*1.4973849048591698e-33})
	}
	var result pair
	z := r.times(r)
	// The small terms go in pairs, which shortens the chain.
	w := z.hi * z.hi
	if quarters += int64(turns); quarters&1 == 0 {
		tail := z.hi * (1.0/120 - z.hi*(1.0/5040) + w*(1.0/362880-z.hi*(1.0/39916800)+
			w*(1.0/6227020800-z.hi*(1.0/1307674368000)+w*(1.0/355687428096000-z.hi*(1.0/121645100408832000)))))
		result = r.addSmaller(r.times(z).times(pair{-1.0 / 6, -9.25185853854297e-18}.addSmaller(pair{hi: tail})))
	} else {
		tail := z.hi * (-1.0/720 + z.hi*(1.0/40320) + w*(-1.0/3628800+z.hi*(1.0/479001600)+
			w*(-1.0/87178291200+z.hi*(1.0/20922789888000)-w*(1.0/6402373705728000))))
		result = pair{hi: 1}.addSmaller(z.times(pair{hi: -0.5}.addSmaller(z.times(pair{1.0 / 24, 2.3129646346357427e-18}.addSmaller(pair{hi: tail})))))
	}
	sign := float64(1 - quarters&2)
	return pair{sign * result.hi, sign * result.lo}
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

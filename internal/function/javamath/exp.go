package javamath

import "math"

// The parts of ln 2, of which the first has zeros to spare.
const (
	ln2High = 6.93147180369123816490e-01
	ln2Low  = 1.90821492927058770002e-10
)

// The series of the two functions.
const (
	exp1, exp2, exp3 = 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05
	exp4, exp5       = -1.65339022054652515390e-06, 4.13813679705723846039e-08
	log1, log2, log3 = 6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01
	log4, log5, log6 = 2.222219843214978396e-01, 1.818357216161805012e-01, 1.531383769920937332e-01
	log7             = 1.479819860511658591e-01
)

// expCorrection is the polynomial part of e^r for a small r.
func expCorrection(r float64) float64 {
	t := r * r
	series := exp3 + float64(t*(exp4+float64(t*exp5)))
	return r - float64(t*(exp1+float64(t*(exp2+float64(t*series)))))
}

// Exp returns e to a power.
func Exp(x float64) float64 {
	size := highWord(math.Abs(x))
	switch {
	case !(-7.45133219101941108420e+02 <= x && x <= 7.09782712893383973096e+02):
		return math.Exp(x)
	case size < 0x3e300000:
		return 1 + x
	}
	// A small x takes no halving or doubling.
	whole := int32(float64(x*math.Log2E)+math.Copysign(0.5, x)) & ((0x3fd62e42 - size) >> 31)
	k := float64(whole)
	high, low := x-k*ln2High, float64(k*ln2Low)
	c := expCorrection(high - low)
	return scale(1-((low-(high-low)*c/(2-c))-high), int(whole))
}

// scale multiplies a number near 1 by a power of two.
func scale(x float64, exponent int) float64 {
	if -1020 < exponent && exponent < 1020 {
		return math.Float64frombits(math.Float64bits(x) + uint64(exponent)<<52)
	}
	return math.Ldexp(x, exponent)
}

// normalize returns a positive number's exponent, and the number with all 53 bits.
func normalize(x float64) (exponent int32, normal float64) {
	if x < 0x1p-1022 {
		x, exponent = x*0x1p54, -54
	}
	return exponent + highWord(x)>>20 - 1023, x
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !(x > 0 && isFinite(x)) {
		return math.Log(x)
	}
	exponent, x := normalize(x)
	fraction := highWord(x) & 0xfffff
	aboveRoot := (fraction + 0x95f64) & 0x100000
	k, f := float64(exponent+aboveRoot>>20), withHighWord(x, fraction|aboveRoot^0x3ff00000)-1
	high, low := float64(k*ln2High), float64(k*ln2Low)
	if (fraction+2)&0xfffff < 3 {
		return high - ((float64(f*f*(0.5-float64(f*(1.0/3)))) - low) - f)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	// Written out, since a loop is slower.
	odd := log1 + float64(w*(log3+float64(w*(log5+float64(w*log7)))))
	even := log2 + float64(w*(log4+float64(w*log6)))
	r := float64(z*odd) + float64(w*even)
	if uint32(fraction-0x6147a) <= 0x6b851-0x6147a {
		half := float64(0.5 * f * f)
		return high - ((half - (float64(s*(half+r)) + low)) - f)
	}
	return high - ((float64(s*(f-r)) - low) - f)
}

// Log10 returns the logarithm to base 10.
func Log10(x float64) float64 {
	if !(x > 0 && isFinite(x)) {
		return math.Log(x)
	}
	exponent, x := normalize(x)
	below := int32(uint32(exponent) >> 31)
	k := float64(exponent + below)
	return float64(k*3.69423907715893078616e-13) + float64(math.Log10E*Log(withHighWord(x, highWord(x)&0xfffff|(0x3ff-below)<<20))) + float64(k*3.01029995663611771306e-01)
}

// halfExp returns half of e to a large power, even where the whole would overflow.
func halfExp(x float64) float64 {
	if highWord(x) < 0x40862e42 {
		return 0.5 * Exp(x)
	}
	root := Exp(0.5 * x)
	return 0.5 * root * root
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch t := math.Expm1(size); {
	case size < 0x1p-28:
		return x
	case size < 1:
		return math.Copysign(0.5*(2*t-t*t/(t+1)), x)
	case size < 22:
		return math.Copysign(0.5*(t+t/(t+1)), x)
	}
	return math.Copysign(halfExp(size), x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case highWord(x) < 0x3fd62e43:
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < 22:
		t := Exp(x)
		return 0.5*t + 0.5/t
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	}
	t := math.Expm1(-2 * size)
	return math.Copysign(t/(t+2), x)
}

package javamath

import "math"

// Pow returns x to the power y.
func Pow(x, y float64) float64 {
	switch size := math.Abs(x); {
	case y == 2:
		return x * x
	case size == 1 && !isFinite(y):
		return math.NaN()
	case y == 0, y == 1, y == -1, y == 0.5, size == 0, size == 1, !isFinite(x), !isFinite(y), x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(size, y)
	}
	logHigh, logLow := preciseLog2(math.Abs(x))
	yHigh := upper(y)
	return preciseExp2(float64(yHigh*logHigh), float64((y-yHigh)*logHigh)+float64(y*logLow))
}

// preciseLog2 returns a logarithm to some 70 bits, as a short part and the rest.
func preciseLog2(x float64) (high, low float64) {
	exponent, x := normalize(x)
	fraction := highWord(x) & 0xfffff
	top := fraction | 0x3ff00000
	// The series is taken around 1 or 1.5, whichever is nearer.
	center, centerHigh, centerLow, offset := 1.0, 0.0, 0.0, int32(0)
	if fraction >= 0xbb67a {
		exponent, top = exponent+1, top-1<<20
	} else if fraction > 0x3988e {
		center, centerHigh, centerLow, offset = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08, 1<<18
	}
	x = withHighWord(x, top)
	u, v := x-center, 1/(x+center)
	s := float64(u * v)
	sHigh, tHigh := upper(s), withHighWord(0, (top>>1|0x20000000)+0x80000+offset)
	sLow := float64(v * ((u - float64(sHigh*tHigh)) - float64(sHigh*(x-(tHigh-center)))))
	square := s * s
	r := float64(square*square*polynomial(square, 5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01,
		2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01)) + float64(sLow*(sHigh+s))
	square = float64(sHigh * sHigh)
	tHigh = upper(3 + square + r)
	u, v = float64(sHigh*tHigh), float64(sLow*tHigh)+float64((r-((tHigh-3)-square))*s)
	pHigh := upper(u + v)
	// The factor is 2/(3 ln 2), in parts.
	zHigh := float64(9.61796700954437255859e-01 * pHigh)
	zLow := float64(-7.02846165095275826516e-09*pHigh) + float64((v-(pHigh-u))*9.61796693925975554329e-01) + centerLow
	high = upper(zHigh + zLow + centerHigh + float64(exponent))
	return high, zLow - (high - float64(exponent) - centerHigh - zHigh)
}

// preciseExp2 returns 2 to the power of a sum.
func preciseExp2(high, low float64) float64 {
	sum, whole := high+low, 0.0
	switch size := math.Abs(sum); {
	case math.IsNaN(sum):
		return math.Exp2(high)
	case size > 1100:
		return math.Exp2(sum)
	case highWord(size) > 0x3fe00000:
		whole = math.Round(sum)
		high -= whole
	}
	t := upper(low + high)
	u, v := float64(t*6.93147182464599609375e-01), float64((low-(t-high))*math.Ln2)+float64(t*-1.90465429995776804525e-09)
	z := u + v
	w, c := v-(z-u), expCorrection(z)
	return scale(1-((z*c/(c-2)-(w+float64(z*w)))-z), int(whole))
}

// Cbrt returns the cube root.
func Cbrt(signed float64) float64 {
	x := math.Abs(signed)
	if !(0x1p-1022 <= x && isFinite(x)) {
		return math.Cbrt(signed)
	}
	// A third of the exponent gives 5 bits, a rational function 23, and a step of Newton's method all.
	t := withHighWord(0, highWord(x)/3+715094163)
	s := 19.0/35 + float64(t*t/x*t)
	t *= 5.0/14 + 45.0/28/(s+99.0/70-864.0/1225/s)
	t = withHighWord(0, highWord(t)+1)
	r := x / (t * t)
	return math.Copysign(t+float64(t*((r-t)/(t+t+r))), signed)
}

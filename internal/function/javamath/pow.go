package javamath

import "math"

// Pow returns x to the power y.
func Pow(x, y float64) float64 {
	if power, ok := specialPow(x, y); ok {
		return power
	}
	high, low := preciseLog2(math.Abs(x))
	yHigh := upper(y)
	return preciseExp2(float64(yHigh*high), float64((y-yHigh)*high)+float64(y*low))
}

// specialPow returns a power that needs no logarithm, or that is negative.
func specialPow(x, y float64) (_ float64, ok bool) {
	switch size := math.Abs(x); {
	case y == 2:
		return x * x, true
	case size == 1 && !isFinite(y):
		return math.NaN(), true
	case y == 0, y == 1, y == -1, y == 0.5, size == 0, size == 1, !isFinite(x), !isFinite(y), x < 0 && y != math.Trunc(y):
		return math.Pow(x, y), true
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(size, y), true
	}
	return 0, false
}

// The series of a power's logarithm.
const (
	pow1, pow2, pow3 = 5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01
	pow4, pow5, pow6 = 2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01
)

// The parts of 2/(3 ln 2), of the logarithm of 1.5 to base 2, and of ln 2.
const (
	factor, factorHigh, factorLow = 9.61796693925975554329e-01, 9.61796700954437255859e-01, -7.02846165095275826516e-09
	middleHigh, middleLow         = 5.84962487220764160156e-01, 1.35003920212974897128e-08
	shortLn2High, shortLn2Low     = 6.93147182464599609375e-01, -1.90465429995776804525e-09
)

// The fractions, as in a high word, past which a series is taken around 1.5 rather than 1, and around 2.
const nearMiddle, nearTwo = 0x3988e, 0xbb679

// centers has 1 and 1.5, each with the two parts of its logarithm.
var centers = [2][3]float64{{1, 0, 0}, {1.5, middleHigh, middleLow}}

// preciseLog2 returns the logarithm to base 2, to some 70 bits, as a sum.
func preciseLog2(x float64) (high, low float64) {
	whole, x := normalize(x)
	fraction := highWord(x) & 0xfffff
	// The choice has no branch, which would be mispredicted.
	above := (nearTwo - fraction) >> 31 & 1
	middle := (nearMiddle-fraction)>>31&1 - above
	exponent, top := float64(whole+above), fraction|0x3ff00000-above<<20
	center, centerHigh, centerLow := centers[middle&1][0], centers[middle&1][1], centers[middle&1][2]
	x = withHighWord(x, top)
	u, v := x-center, 1/(x+center)
	s := float64(u * v)
	sHigh, tHigh := upper(s), withHighWord(0, top>>1+0x20080000+middle<<18)
	sLow := float64(v * ((u - float64(sHigh*tHigh)) - float64(sHigh*(x-(tHigh-center)))))

	square := s * s
	series := pow4 + float64(square*(pow5+float64(square*pow6)))
	series = pow1 + float64(square*(pow2+float64(square*(pow3+float64(square*series)))))
	r := float64(square*square*series) + float64(sLow*(sHigh+s))

	square = float64(sHigh * sHigh)
	tHigh = upper(3 + square + r)
	u, v = float64(sHigh*tHigh), float64(sLow*tHigh)+float64((r-((tHigh-3)-square))*s)
	pHigh := upper(u + v)
	zHigh, zLow := float64(factorHigh*pHigh), float64(factorLow*pHigh)+float64((v-(pHigh-u))*factor)+centerLow
	high = upper(zHigh + zLow + centerHigh + exponent)
	return high, zLow - (high - exponent - centerHigh - zHigh)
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
		whole = math.Trunc(sum + math.Copysign(0.5, sum))
		high -= whole
	}
	t := upper(low + high)
	u, v := float64(t*shortLn2High), float64((low-(t-high))*math.Ln2)+float64(t*shortLn2Low)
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

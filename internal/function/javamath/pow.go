package javamath

import (
	"math"
	"slices"
)

// Pow returns x to the power y.
func Pow(x, y float64) float64 {
	if power, ok := specialPow(x, y); ok {
		return power
	}
	var p powerWork
	p.reduce(math.Abs(x))
	p.sumSeries()
	p.takeLog2(y)
	return preciseExp2(p.high, p.low)
}

// Powers is Pow for many pairs. Each step is one long chain, so it takes a step for many pairs at a time, which the CPU overlaps.
func Powers(dst, x, y []float64) {
	var room [128]powerWork
	var special [len(room)]bool
	for some := range slices.Chunk(dst, len(room)) {
		work := room[:len(some)]
		for i := range work {
			some[i], special[i] = specialPow(x[i], y[i])
			work[i].reduce(math.Abs(x[i]))
		}
		for i := range work {
			work[i].sumSeries()
		}
		for i := range work {
			work[i].takeLog2(y[i])
		}
		for i := range work {
			if !special[i] {
				some[i] = preciseExp2(work[i].high, work[i].low)
			}
		}
		x, y = x[len(some):], y[len(some):]
	}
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

// powerWork finds a power's logarithm to base 2, to some 70 bits, as high plus low.
type powerWork struct {
	exponent, center int32
	s, sLow, series  float64
	high, low        float64
}

// centers has 1 and 1.5, each with the two parts of its logarithm.
var centers = [2][3]float64{{1, 0, 0}, {1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08}}

// reduce finds the small number s, whose series gives the logarithm of x.
func (p *powerWork) reduce(x float64) {
	exponent, x := normalize(x)
	fraction := highWord(x) & 0xfffff
	top := fraction | 0x3ff00000
	// The series is taken around 1 or 1.5, whichever is nearer.
	// The choice has no branch, which would be mispredicted.
	above := (0xbb679 - fraction) >> 31 & 1
	middle := (0x3988e-fraction)>>31&1 - above
	exponent, top = exponent+above, top-above<<20
	center, offset := centers[middle&1][0], middle<<18
	x = withHighWord(x, top)
	u, v := x-center, 1/(x+center)
	s := float64(u * v)
	sHigh, tHigh := upper(s), withHighWord(0, (top>>1|0x20000000)+0x80000+offset)
	p.exponent, p.center, p.s, p.sLow = exponent, middle, s, float64(v*((u-float64(sHigh*tHigh))-float64(sHigh*(x-(tHigh-center)))))
}

func (p *powerWork) sumSeries() {
	square := p.s * p.s
	series := 2.72728123808534006489e-01 + float64(square*(2.30660745775561754067e-01+float64(square*2.06975017800338417784e-01)))
	series = 5.99999999999994648725e-01 + float64(square*(4.28571428578550184252e-01+float64(square*(3.33333329818377432918e-01+float64(square*series)))))
	p.series = float64(square*square*series) + float64(p.sLow*(upper(p.s)+p.s))
}

func (p *powerWork) takeLog2(y float64) {
	s, sHigh, sLow, r := p.s, upper(p.s), p.sLow, p.series
	exponent, centerHigh, centerLow := float64(p.exponent), centers[p.center&1][1], centers[p.center&1][2]
	square := float64(sHigh * sHigh)
	tHigh := upper(3 + square + r)
	u, v := float64(sHigh*tHigh), float64(sLow*tHigh)+float64((r-((tHigh-3)-square))*s)
	pHigh := upper(u + v)
	// The factor is 2/(3 ln 2), in parts.
	zHigh := float64(9.61796700954437255859e-01 * pHigh)
	zLow := float64(-7.02846165095275826516e-09*pHigh) + float64((v-(pHigh-u))*9.61796693925975554329e-01) + centerLow
	high, yHigh := upper(zHigh+zLow+centerHigh+exponent), upper(y)
	low := zLow - (high - exponent - centerHigh - zHigh)
	p.high, p.low = float64(yHigh*high), float64((y-yHigh)*high)+float64(y*low)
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

package javamath

import "math"

// halfPiLow is what a double of half pi leaves out.
const halfPiLow = 6.12323399573676603587e-17

// arcSeries approximates (asin(x) - x) / x, given the square of x.
func arcSeries(t float64) float64 {
	return t * polynomial(t, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		polynomial(t, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// Asin returns the angle with a sine.
func Asin(x float64) float64 {
	size := math.Abs(x)
	switch {
	case !(size < 1):
		return math.Asin(x)
	case size < 0.5:
		return x + float64(x*arcSeries(x*x))
	}
	t := (1 - size) * 0.5
	root, r := math.Sqrt(t), arcSeries(t)
	if highWord(size) >= 0x3fef3333 {
		return math.Copysign(math.Pi/2-(2*(root+float64(root*r))-halfPiLow), x)
	}
	short := upper(root)
	p := float64(2*root*r) - (halfPiLow - 2*((t-short*short)/(root+short)))
	return math.Copysign(math.Pi/4-(p-(math.Pi/4-2*short)), x)
}

// Acos returns the angle with a cosine.
func Acos(x float64) float64 {
	size := math.Abs(x)
	switch {
	case !(size < 1):
		return math.Acos(x)
	case size < 0.5:
		return math.Pi/2 - (x - (halfPiLow - float64(x*arcSeries(x*x))))
	}
	t := (1 - size) * 0.5
	root := math.Sqrt(t)
	rest := float64(arcSeries(t) * root)
	if x < 0 {
		return math.Pi - 2*(root+(rest-halfPiLow))
	}
	short := upper(root)
	return 2 * (short + (rest + (t-short*short)/(root+short)))
}

// Atan returns the angle with a tangent.
func Atan(signed float64) float64 {
	var near pair // the angle of a tangent near this one
	x := math.Abs(signed)
	switch {
	case x < 0.4375:
	case x < 0.6875:
		near, x = pair{4.63647609000806093515e-01, 2.26987774529616870924e-17}, (2*x-1)/(2+x)
	case x < 1.1875:
		near, x = pair{math.Pi / 4, halfPiLow / 2}, (x-1)/(x+1)
	case x < 2.4375:
		near, x = pair{9.82793723247329054082e-01, 1.39033110312309984516e-17}, (x-1.5)/(1+float64(1.5*x))
	default:
		near, x = pair{math.Pi / 2, halfPiLow}, -1/x
	}
	z := x * x
	w := z * z
	series := float64(z*polynomial(w, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02)) +
		float64(w*polynomial(w, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
			-5.83357013379057348645e-02, -3.65315727442169155270e-02))
	return math.Copysign(near.hi-((float64(x*series)-near.lo)-x), signed)
}

// Atan2 returns the angle of a point.
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !isFinite(x) || !isFinite(y) {
		return math.Atan2(y, x)
	}
	angle := Atan(math.Abs(y / x))
	if x < 0 {
		angle = math.Pi - (angle - 2*halfPiLow)
	}
	return math.Copysign(angle, y)
}

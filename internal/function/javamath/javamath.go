// Package javamath computes elementary functions to the last bit as Spark does.
//
// Java's StrictMath is defined by the methods and coefficients of Sun's fdlibm, whose results
// often differ from those of package math in the last digit, and that digit gets printed.
// The conversions to float64 keep the compiler from fusing a product with a sum.
package javamath

import "math"

// polynomial evaluates by Horner's rule. The constant term comes first.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := coefficients[len(coefficients)-1]
	for i := len(coefficients) - 2; i >= 0; i-- {
		sum = coefficients[i] + float64(x*sum)
	}
	return sum
}

// highWord returns the upper half of a double, in which the methods state their thresholds.
func highWord(x float64) int32 { return int32(math.Float64bits(x) >> 32) }

func withHighWord(x float64, high int32) float64 {
	return math.Float64frombits(uint64(uint32(high))<<32 | math.Float64bits(x)&math.MaxUint32)
}

// upper drops the lower half of a double, so that products of the rest are exact.
func upper(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32) }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Hypot returns the root of the sum of two squares.
func Hypot(x, y float64) float64 {
	a, b := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if !isFinite(a) || b == 0 {
		return math.Hypot(x, y)
	}
	a, exponent := math.Frexp(a)
	b = math.Ldexp(b, -exponent)
	gap := a - b
	if gap > b {
		high := upper(a)
		return math.Ldexp(math.Sqrt(float64(high*high)+(float64(b*b)+float64((a-high)*(a+high)))), exponent)
	}
	high, low := upper(2*a), upper(b)
	return math.Ldexp(math.Sqrt(float64(high*low)+(float64(gap*gap)+(float64(high*(b-low))+float64((2*a-high)*b)))), exponent)
}

// Mod is math.Mod without a step for each bit of the quotient.
func Mod(a, b float64) float64 {
	x, y := math.Abs(a), math.Abs(b)
	// The fused remainder is exact. It is negative if the quotient was rounded up to a whole number.
	if quotient := math.Trunc(x / y); quotient < 1<<52 {
		if rest := math.FMA(-quotient, y, x); rest >= 0 {
			return math.Copysign(rest, a)
		}
	}
	return math.Mod(a, b)
}

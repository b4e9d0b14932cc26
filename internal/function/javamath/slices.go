package javamath

import (
	"iter"
	"math"
)

// Exps sets dst, which is not x, to the Exp of each value.
func Exps(dst, x []float64) {
	for i := range leftOver(dst, exps(dst, x[:len(dst)])) {
		dst[i] = Exp(x[i])
	}
}

// Logs is like Exps, for Log.
func Logs(dst, x []float64) {
	for i := range leftOver(dst, logs(dst, x[:len(dst)])) {
		dst[i] = Log(x[i])
	}
}

// Powers is like Exps, for Pow.
func Powers(dst, x, y []float64) {
	for i := range leftOver(dst, powers(dst, x[:len(dst)], y[:len(dst)])) {
		dst[i] = Pow(x[i], y[i])
	}
}

// leftOver gives the places that a vector loop has not set: those from done on, and the rare cases, which it marks with NaN.
func leftOver(results []float64, done int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, result := range results {
			if (math.IsNaN(result) || i >= done) && !yield(i) {
				return
			}
		}
	}
}

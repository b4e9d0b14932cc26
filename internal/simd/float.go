package simd

import "math"

// Combine sets dst[i] to a[i] and b[i] joined by an operator: one of + - * /.
func Combine[T float32 | float64](dst, a, b []T, operator byte) {
	a, b = a[:len(dst)], b[:len(dst)]
	if n := vectorized(len(dst)); n > 0 && as[float64](dst) != nil {
		combineDoubles(as[float64](dst), as[float64](a), as[float64](b), n, operator)
		dst, a, b = dst[n:], a[n:], b[n:]
	}
	switch operator {
	case '+':
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case '-':
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	case '*':
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	default:
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	}
}

// SquareRoots sets dst[i] to the root of a[i].
func SquareRoots(dst, a []float64) {
	a = a[:len(dst)]
	i := vectorized(len(dst))
	if i > 0 {
		squareRoots(&dst[0], &a[0], i)
	}
	for ; i < len(dst); i++ {
		dst[i] = math.Sqrt(a[i])
	}
}

// CompareFloats is Less, or else Equal, in an order in which NaN equals itself and is the greatest.
func CompareFloats[T float32 | float64](dst []bool, a, b []T, less, negate bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	i := 0
	if n := vectorized(len(dst)); n > 0 && as[float64](a) != nil {
		compareDoubles(&dst[0], as[float64](a), as[float64](b), n, &flagsOf, 0xff*bit(negate), less)
		i = n
	}
	for ; i < len(dst); i++ {
		switch x, y := a[i], b[i]; {
		case x != x || y != y: //nolint:gocritic // The test for NaN.
			dst[i] = (y != y && (x == x) == less) != negate //nolint:gocritic // Likewise.
		case less:
			dst[i] = (x < y) != negate
		default:
			dst[i] = (x == y) != negate
		}
	}
}

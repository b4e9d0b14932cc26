package simd

// Equal sets dst[i] to whether a[i] equals b[i], or to the opposite if negate is set.
func Equal[T Integer](dst []bool, a, b []T, negate bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = (a[i] == b[i]) != negate
	}
}

// Less sets dst[i] to whether a[i] is below b[i], or to the opposite if negate is set.
func Less[T Integer](dst []bool, a, b []T, negate bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = (a[i] < b[i]) != negate
	}
}

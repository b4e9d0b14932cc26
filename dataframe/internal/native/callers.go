package native

// Unary is a Caller of one parameter.
type Unary[A, R any] struct{ F func(A) R }

func (f Unary[A, R]) CallEach(results []R, a []A, _, _ []None) error {
	for i, value := range a {
		results[i] = f.F(value)
	}
	return nil
}

// Binary is a Caller of two parameters.
type Binary[A, B, R any] struct{ F func(A, B) R }

func (f Binary[A, B, R]) CallEach(results []R, a []A, b []B, _ []None) error {
	for i := range results {
		results[i] = f.F(a[i], b[i])
	}
	return nil
}

// Ternary is a Caller of three parameters.
type Ternary[A, B, C, R any] struct{ F func(A, B, C) R }

func (f Ternary[A, B, C, R]) CallEach(results []R, a []A, b []B, c []C) error {
	for i := range results {
		results[i] = f.F(a[i], b[i], c[i])
	}
	return nil
}

// Fallible is a Caller of one parameter that may fail.
type Fallible[A, R any] struct{ F func(A) (R, error) }

func (f Fallible[A, R]) CallEach(results []R, a []A, _, _ []None) (err error) {
	for i := 0; err == nil && i < len(a); i++ {
		results[i], err = f.F(a[i])
	}
	return err
}

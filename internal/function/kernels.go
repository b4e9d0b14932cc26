package function

import (
	"github.com/gosql/gosql/internal/vector"
)

// Cheap, hot functions loop over whole slices themselves. The others use these drivers, at a call a value.

// rowKernel computes one row that is not NULL yet.
type rowKernel func(out *vector.Vector, args []*vector.Vector, row int) error

func eachRow(compute rowKernel) Kernel {
	return func(out *vector.Vector, args []*vector.Vector) error {
		for row := range out.Len {
			if out.Valid == nil || out.Valid.Has(row) {
				if err := compute(out, args, row); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// mapValues applies a function that cannot fail, even to what lies under a NULL.
func mapValues[A, R vector.Value](f func(A) R) Kernel {
	return func(out *vector.Vector, args []*vector.Vector) error {
		results := out.Values[R]()
		for i, value := range args[0].Values[A]() {
			results[i] = f(value)
		}
		return nil
	}
}

// always is the Kernel field of a function whose kernel has no state and does not depend on the call.
func always(kernel Kernel) func(Site) (Kernel, error) {
	return func(Site) (Kernel, error) { return kernel, nil }
}

// copyFirst gives the first argument, under the result's type.
func copyFirst(out *vector.Vector, args []*vector.Vector) error {
	result := out.Type
	out.Gather(args[0], vector.AllRows(out.Len)).Type = result
	return nil
}

// allNull is the kernel of a function whose argument is a bare NULL.
func allNull(out *vector.Vector, _ []*vector.Vector) error {
	n := out.Len
	out.Reset(out.Type, 0).AppendNulls(n)
	return nil
}

// fail is raise in ANSI mode. Otherwise it makes the row NULL.
func (c *Call) fail(out *vector.Vector, row int, err func() error) error {
	if c.Env.ANSI {
		return c.raise(out, row, err)
	}
	out.SetNull(row)
	return nil
}

// raise returns err, or makes the row NULL in a function's try_ version.
func (c *Call) raise(out *vector.Vector, row int, err func() error) error {
	if c.try || c.Name == "try_cast" {
		out.SetNull(row)
		return nil
	}
	return err()
}

// setInt stores n in a vector with an integer layout, wrapping around, and reports whether it fits.
func setInt(out *vector.Vector, row int, n int64) bool {
	switch out.Layout {
	case vector.Int8s:
		out.Values[int8]()[row] = int8(n)
	case vector.Int16s:
		out.Values[int16]()[row] = int16(n)
	case vector.Int32s:
		out.Values[int32]()[row] = int32(n)
	default:
		out.Values[int64]()[row] = n
	}
	return out.Int(row) == n
}

func setFloat(out *vector.Vector, row int, f float64) {
	if out.Layout == vector.Float32s {
		out.Values[float32]()[row] = float32(f)
	} else {
		out.Values[float64]()[row] = f
	}
}

// mapPairs is mapValues for two arguments.
func mapPairs[A, R vector.Value](f func(a, b A) R) Kernel {
	return func(out *vector.Vector, args []*vector.Vector) error {
		results, second := out.Values[R](), args[1].Values[A]()
		for i, value := range args[0].Values[A]() {
			results[i] = f(value, second[i])
		}
		return nil
	}
}

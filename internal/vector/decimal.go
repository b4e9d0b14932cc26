package vector

import (
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
)

// Decimal returns the unscaled value in row i of a flat decimal vector of either width.
func (v *Vector) Decimal(i int) decimal.Int128 {
	if v.Layout == Int128s {
		return v.Values[decimal.Int128]()[i]
	}
	return decimal.FromInt64(v.Values[int64]()[i])
}

// SetDecimal sets row i of a flat decimal vector, and widens the vector if it has to.
func (v *Vector) SetDecimal(i int, value decimal.Int128) {
	if n, fits := value.Int64(); fits && v.Layout == Int64s {
		v.Values[int64]()[i] = n
		return
	}
	v.Widen()
	v.Values[decimal.Int128]()[i] = value
}

// Widen gives a flat decimal vector 128 bits a value, in place.
func (v *Vector) Widen() {
	if v.Layout == Int128s {
		return
	}
	v.Layout, v.Data = Int128s, memory.Extend(v.Data, 2*len(v.Data))
	narrow, wide := v.Values[int64](), v.Values[decimal.Int128]()
	for i := len(wide) - 1; i >= 0; i-- {
		wide[i] = decimal.FromInt64(narrow[i])
	}
}

// Narrow gives a flat decimal vector 64 bits a value, in place, if every value fits.
func (v *Vector) Narrow() {
	if v.Layout != Int128s {
		return
	}
	narrow, wide := v.Values[int64](), v.Values[decimal.Int128]()
	for i, value := range wide {
		if _, fits := value.Int64(); !fits && !v.IsNull(i) {
			return
		}
	}
	for i, value := range wide {
		narrow[i] = int64(value.Lo)
	}
	v.Layout, v.Data = Int64s, v.Data[:len(v.Data)/2]
}

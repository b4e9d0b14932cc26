package column

import (
	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// canWiden reports whether a file's values can be read as another type, which holds them all.
func canWiden(from, to types.Type) bool {
	switch {
	case from.IsIntegral() && to.IsIntegral():
		return from.Kind <= to.Kind
	case to.Kind == types.KindDouble:
		return from.Kind == types.KindFloat || from.IsIntegral() && from.Kind != types.KindLong
	case to.Kind == types.KindDecimal && (from.IsIntegral() || from.Kind == types.KindDecimal):
		from = from.AsDecimal()
		return from.Scale <= to.Scale && from.Precision-from.Scale <= to.Precision-to.Scale
	case from.Kind == types.KindDate:
		return to.Kind == types.KindTimestampNTZ
	}
	return vector.LayoutOf(from) == vector.Views && vector.LayoutOf(to) == vector.Views
}

// widened returns what the leaf has read in the reader's type.
func (r *Reader) widened(v *vector.Vector, err error) (*vector.Vector, error) {
	if err != nil || !r.widens {
		return v, err
	}
	v, out := v.Flat(&r.narrow), r.wide.Reset(r.typ, v.Len)
	for i := range v.Len {
		switch {
		case v.IsNull(i):
			out.SetNull(i)
		case out.Layout == vector.Views:
			out.SetBytes(i, v.Bytes(i))
		case r.typ.Kind == types.KindDecimal:
			var n decimal.Int128
			if v.Type.IsIntegral() {
				n = decimal.FromInt64(v.Int(i))
			} else {
				n = v.Decimal(i)
			}
			n, fits := decimal.Shift(n, int(r.typ.Scale-v.Type.Scale), decimal.HalfUp)
			if !fits || !n.Fits(int(r.typ.Precision)) {
				return nil, errDecimal
			}
			out.SetDecimal(i, n)
		case v.Type.Kind == types.KindFloat:
			out.Values[float64]()[i] = v.Float(i)
		case r.typ.Kind == types.KindDouble:
			out.Values[float64]()[i] = float64(v.Int(i))
		case v.Type.Kind == types.KindDate:
			var fits bool
			if out.Values[int64]()[i], fits = datetime.Join(v.Int(i), 0); !fits {
				return nil, errMillis
			}
		case out.Layout == vector.Int16s:
			out.Values[int16]()[i] = int16(v.Int(i))
		case out.Layout == vector.Int32s:
			out.Values[int32]()[i] = int32(v.Int(i))
		default:
			out.Values[int64]()[i] = v.Int(i)
		}
	}
	return out, nil
}

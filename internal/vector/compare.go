package vector

import (
	"cmp"
	"math/bits"

	"github.com/gosql/gosql/internal/simd"
)

// Compare orders row i of a and row j of b, flat vectors of one type.
// NULL equals NULL and precedes all else, also within nested values.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if aNull, bNull := a.IsNull(i), b.IsNull(j); aNull || bNull {
		return Bit(bNull) - Bit(aNull)
	}
	switch max(a.Layout, b.Layout) {
	case Bools:
		return cmp.Compare(a.Data[i], b.Data[j])
	case Int128s:
		return a.Decimal(i).Cmp(b.Decimal(j))
	case Float32s, Float64s:
		return cmp.Compare(OrderedBits(a.Float(i)), OrderedBits(b.Float(j)))
	case Views:
		return CompareViews(&a.Values[View]()[i], a.Buffers, &b.Values[View]()[j], b.Buffers)
	case Spans:
		x, y := a.Values[Span]()[i], b.Values[Span]()[j]
		for element := range min(x.Len, y.Len) {
			if order := Compare(a.Children[0], int(x.Start+element), b.Children[0], int(y.Start+element)); order != 0 {
				return order
			}
		}
		return cmp.Compare(x.Len, y.Len)
	case Structs:
		for field, child := range a.Children {
			if order := Compare(child, i, b.Children[field], j); order != 0 {
				return order
			}
		}
		return 0
	}
	return cmp.Compare(a.Int(i), b.Int(j))
}

// Match clears equal[k] unless Compare finds row aRows[k] of a and row bRows[k] of b equal.
func Match(a *Vector, aRows []int32, b *Vector, bRows []int32, equal []bool) {
	bRows, equal = bRows[:len(aRows)], equal[:len(aRows)]
	if a.Layout == Structs && a.Valid == nil && b.Valid == nil {
		for i, field := range a.Children {
			Match(field, aRows, b.Children[i], bRows, equal)
		}
		return
	}
	if a.Layout != b.Layout || !a.Layout.IsInteger() && a.Layout != Bools && a.Layout != Views {
		for k, row := range aRows {
			equal[k] = equal[k] && Compare(a, int(row), b, int(bRows[k])) == 0
		}
		return
	}
	if a.Valid != nil || b.Valid != nil {
		matchNulls(a.Valid, aRows, b.Valid, bRows, equal)
	}
	// What lies under two NULLs may differ.
	switch a.Layout {
	case Bools, Int8s:
		matchIntegers(a.Values[int8](), a.Valid, aRows, b.Values[int8](), bRows, equal)
	case Int16s:
		matchIntegers(a.Values[int16](), a.Valid, aRows, b.Values[int16](), bRows, equal)
	case Int32s:
		matchIntegers(a.Values[int32](), a.Valid, aRows, b.Values[int32](), bRows, equal)
	case Int64s:
		matchIntegers(a.Values[int64](), a.Valid, aRows, b.Values[int64](), bRows, equal)
	default:
		x, y := a.Values[View](), b.Values[View]()
		for k, row := range aRows {
			if k%touchedAtOnce == 0 && len(b.Buffers) > 0 {
				touch(y, bRows[k:min(k+touchedAtOnce, len(bRows))], b.Buffers)
			}
			p, q := &x[row], &y[bRows[k]]
			if (*p != *q || p.Len() > MaxInline) && !EqualViews(p, a.Buffers, q, b.Buffers) && a.Valid.Allows(row) {
				equal[k] = false
			}
		}
	}
}

// matchNulls clears equal where just one of the two rows is NULL.
func matchNulls(a Bitmap, aRows []int32, b Bitmap, bRows []int32, equal []bool) {
	const step = 1024
	var x, y [step / 64]uint64
	take := func(dst, valid Bitmap, rows []int32) {
		if valid == nil {
			dst.Fill()
		} else {
			simd.TakeBits(dst, valid, rows)
		}
	}
	for start := 0; start < len(equal); start += step {
		end := min(start+step, len(equal))
		take(x[:], a, aRows[start:end])
		take(y[:], b, bRows[start:end])
		for i := range Words(end - start) {
			for differing := x[i] ^ y[i]; differing != 0; differing &= differing - 1 {
				if k := start + 64*i + bits.TrailingZeros64(differing); k < end {
					equal[k] = false
				}
			}
		}
	}
}

func matchIntegers[T Integer](a []T, aValid Bitmap, aRows []int32, b []T, bRows []int32, equal []bool) {
	for k, row := range aRows {
		if a[row] != b[bRows[k]] && aValid.Allows(row) {
			equal[k] = false
		}
	}
}

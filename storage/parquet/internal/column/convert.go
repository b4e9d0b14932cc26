package column

import (
	"encoding/binary"
	"errors"
	"math"
	"uuid"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

const (
	microsPerDay   = 86_400_000_000
	epochJulianDay = 2_440_588

	// From these on, Spark's legacy calendar agrees with the current one.
	firstGregorianDay = -141_427               // 1582-10-15
	firstModernMicros = -25_567 * microsPerDay // 1900-01-01
)

var (
	errDecimal = errors.New("a decimal has more digits than its type")
	errMillis  = errors.New("a timestamp is out of range")
	errLegacy  = sqlerr.Unsupported("dates before 1582-10-15 or timestamps before 1900 in Spark's legacy calendar")
)

// layoutOf returns the layout that a leaf's values are decoded into.
func layoutOf(node *footer.Node) vector.Layout {
	if node.Type.Kind == types.KindDecimal && node.Type.Precision > decimal.NarrowDigits {
		return vector.Int128s
	}
	return vector.LayoutOf(node.Type)
}

// isVerbatim reports whether a leaf's plain values are already those of a vector.
func isVerbatim(node *footer.Node) bool {
	leaf := node.Leaf
	return leaf.Physical != footer.FixedBytes && leaf.Width == layoutOf(node).Width() && !leaf.Millis && !leaf.Nanos && !leaf.LegacyCalendar
}

// addPlain appends values of a fixed width, from the plain encoding.
func (v *values) addPlain(plain []byte) error {
	leaf := v.node.Leaf
	dst := v.grow(len(plain) / leaf.Width)
	switch {
	case leaf.Physical == footer.FixedBytes:
		if err := v.convertArrays(dst, plain); err != nil {
			return err
		}
	case leaf.Physical == footer.Int96:
		convertInt96(encoding.As[int64](dst), plain)
	case len(dst) == len(plain):
		copy(dst, plain)
	case v.layout == vector.Int8s:
		convert(encoding.As[int8](dst), encoding.As[int32](plain))
	case v.layout == vector.Int16s:
		convert(encoding.As[int16](dst), encoding.As[int32](plain))
	case v.layout == vector.Int128s:
		wide := encoding.As[decimal.Int128](dst)
		for i, n := range encoding.As[uint64](plain) {
			wide[i] = decimal.Int128{Lo: n}
		}
	case leaf.Unsigned:
		convert(encoding.As[int64](dst), encoding.As[uint32](plain))
	default:
		convert(encoding.As[int64](dst), encoding.As[int32](plain))
	}
	if leaf.Millis {
		if err := convertMillis(encoding.As[int64](dst)); err != nil {
			return err
		}
	}
	if leaf.Nanos {
		convertNanos(encoding.As[int64](dst))
	}
	switch {
	case !leaf.LegacyCalendar:
		return nil
	case v.layout == vector.Int32s:
		return refuseBefore(encoding.As[int32](dst), firstGregorianDay)
	}
	return refuseBefore(encoding.As[int64](dst), firstModernMicros)
}

func convert[To vector.Integer, From int32 | uint32](dst []To, src []From) {
	dst = dst[:len(src)]
	for i, n := range src {
		dst[i] = To(n)
	}
}

// convertInt96 reads nanoseconds of the day and a Julian day. It wraps around as Spark does, whose writer relies on that.
func convertInt96(dst []int64, plain []byte) {
	for i := range dst {
		value := plain[12*i:][:12]
		nanos, day := int64(binary.LittleEndian.Uint64(value)), int32(binary.LittleEndian.Uint32(value[8:]))
		dst[i] = int64(day-epochJulianDay)*microsPerDay + nanos/1000
	}
}

func convertMillis(times []int64) error {
	for i, t := range times {
		if t > math.MaxInt64/1000 || t < math.MinInt64/1000 {
			return errMillis
		}
		times[i] = t * 1000
	}
	return nil
}

func convertNanos(times []int64) {
	for i, t := range times {
		times[i] = datetime.FloorDiv(t, 1000)
	}
}

func refuseBefore[T int32 | int64](times []T, first T) error {
	for _, t := range times {
		if t < first {
			return errLegacy
		}
	}
	return nil
}

// convertArrays reads fixed-length arrays, which are binary values or decimals.
func (v *values) convertArrays(dst, plain []byte) (err error) {
	width := v.node.Leaf.Width
	n, done := len(plain)/width, 0
	switch {
	case v.node.Leaf.UUID:
		views := encoding.As[vector.View](dst)
		for i := 0; i < n && err == nil; i++ {
			views[i], err = v.heap.Copy([]byte(uuid.UUID(plain[i*width:]).String()))
		}
		return err
	case v.layout == vector.Views:
		views := encoding.As[vector.View](dst)
		for i := 0; i < n && err == nil; i++ {
			views[i], err = v.heap.Copy(plain[i*width:][:width])
		}
		return err
	case v.layout == vector.Int64s && width <= 8:
		// A value is the top of a word that runs on into the next.
		narrow, shift := encoding.As[int64](dst), uint(64-8*width)&63
		for at := 0; at+8 <= len(plain); at, done = at+width, done+1 {
			narrow[done] = int64(binary.BigEndian.Uint64(plain[at:at+8])) >> shift
		}
	case v.layout == vector.Int128s && width >= 9 && width <= 16:
		wide, shift := encoding.As[decimal.Int128](dst), uint(128-8*width)&63
		for ; done < n; done++ {
			value := plain[done*width:][:width]
			wide[done] = decimal.Int128{Hi: int64(binary.BigEndian.Uint64(value)) >> shift, Lo: binary.BigEndian.Uint64(value[width-8:])}
		}
	}
	for ; done < n && err == nil; done++ {
		err = v.setDecimal(dst, done, plain[done*width:][:width])
	}
	return err
}

// setDecimal sets value i of dst from big-endian two's complement of any length.
func (v *values) setDecimal(dst []byte, i int, bigEndian []byte) error {
	var n decimal.Int128
	if len(bigEndian) > 0 && bigEndian[0] >= 0x80 {
		n = decimal.FromInt64(-1)
	}
	for _, b := range bigEndian {
		if n.Hi<<8>>8 != n.Hi {
			return errDecimal
		}
		n = decimal.Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(b)}
	}
	if v.layout == vector.Int128s {
		encoding.As[decimal.Int128](dst)[i] = n
		return nil
	}
	narrow, fits := n.Int64()
	if !fits {
		return errDecimal
	}
	encoding.As[int64](dst)[i] = narrow
	return nil
}

// Bound sets row i of dst to a bound from a footer, and reports false if that is no value of the leaf.
func Bound(dst *vector.Vector, i int, node *footer.Node, bound []byte) bool {
	v := values{node: node, layout: layoutOf(node)}
	var err error
	switch leaf := node.Leaf; {
	case bound == nil, leaf.UUID:
		return false
	case v.layout == vector.Views:
		dst.SetBytes(i, bound)
		return true
	case leaf.Physical == footer.ByteArray && len(bound) > 0:
		err = v.setDecimal(v.grow(1), 0, bound)
	case leaf.Physical == footer.ByteArray, len(bound) != leaf.Width, leaf.Physical == footer.Boolean && bound[0] > 1:
		return false
	default:
		err = v.addPlain(bound)
	}
	switch {
	case err != nil:
		return false
	case node.Type.Kind == types.KindDecimal:
		dst.SetDecimal(i, (&vector.Vector{Layout: v.layout, Data: v.data}).Decimal(0))
	default:
		copy(dst.Data[i*len(v.data):], v.data)
	}
	return true
}

package writing

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/metadata"

	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const longestBound = 256

// plainValues holds values in the plain encoding, but booleans as a byte each, and their bounds.
type plainValues struct {
	physical parquet.Type
	data     []byte
	bounds   *vector.Vector // the least and the greatest so far, or no rows
	hasNaN   bool
	integers []int64
}

func newPlainValues(t types.Type) plainValues {
	physical, _ := storedAs(t)
	return plainValues{physical: physical, bounds: vector.New(t, 0)}
}

func (p *plainValues) reset() {
	p.data, p.hasNaN = p.data[:0], false
	p.bounds.Reset(p.bounds.Type, 0)
}

// add takes a flat vector with no NULLs.
func (p *plainValues) add(v *vector.Vector) {
	if v.Len == 0 {
		return
	}
	if cap(p.data)-len(p.data) < min(len(p.data), pageBytes) { // append would grow a long chunk by quarters, and copy it each time.
		p.data = slices.Grow(p.data, len(p.data))
	}
	p.data = p.encode(p.data, v)
	least, greatest := p.extremes(v)
	p.bounds.Append(v, []int32{int32(least), int32(greatest)})
	least, greatest = p.extremes(p.bounds)
	p.bounds = p.bounds.Clone([]int32{int32(least), int32(greatest)})
}

func (p *plainValues) encode(dst []byte, v *vector.Vector) []byte {
	switch {
	case v.Layout == vector.Views:
		views := v.Values[vector.View]()
		for i := range views {
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(views[i].Len())), views[i].Bytes(v.Buffers)...)
		}
	case p.physical == parquet.Types.FixedLenByteArray:
		for i := range v.Len {
			value := v.Decimal(i)
			dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(value.Hi)), value.Lo)
		}
	case p.physical == parquet.Types.Int32 && v.Layout != vector.Int32s:
		for _, value := range v.Int64s(&p.integers) {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(value))
		}
	default:
		dst = append(dst, v.Data...)
	}
	return dst
}

// extremes returns the rows of the least and the greatest value.
func (p *plainValues) extremes(v *vector.Vector) (least, greatest int) {
	switch {
	case v.Layout.IsInteger():
		values := v.Int64s(&p.integers)
		low, high := simd.MinMax(values)
		return slices.Index(values, low), slices.Index(values, high)
	case v.Layout == vector.Float64s:
		return floatExtremes(v.Values[float64](), &p.hasNaN)
	case v.Layout == vector.Float32s:
		return floatExtremes(v.Values[float32](), &p.hasNaN)
	case v.Layout == vector.Views:
		views := v.Values[vector.View]()
		for i := range views {
			if vector.CompareViews(&views[i], v.Buffers, &views[least], v.Buffers) < 0 {
				least = i
			} else if vector.CompareViews(&views[i], v.Buffers, &views[greatest], v.Buffers) > 0 {
				greatest = i
			}
		}
		return least, greatest
	}
	for i := range v.Len {
		if vector.Compare(v, i, v, least) < 0 {
			least = i
		} else if vector.Compare(v, i, v, greatest) > 0 {
			greatest = i
		}
	}
	return least, greatest
}

func floatExtremes[T vector.Float](values []T, hasNaN *bool) (least, greatest int) {
	low, high := values[0], values[0]
	for i, value := range values {
		switch {
		case value < low:
			low, least = value, i
		case value > high:
			high, greatest = value, i
		case math.IsNaN(float64(value)):
			*hasNaN = true
		}
	}
	return least, greatest
}

// statistics has no bounds for values with a NaN, about whose order readers disagree.
func (p *plainValues) statistics() (stats metadata.EncodedStatistics) {
	if p.bounds.Len == 0 || p.hasNaN {
		return stats
	}
	var low, high []byte
	if p.bounds.Layout == vector.Views {
		low, high = bytes.Clone(p.bounds.Bytes(0)), bytes.Clone(p.bounds.Bytes(1))
	} else {
		both := p.encode(nil, p.bounds)
		low, high = both[:len(both)/2], both[len(both)/2:]
	}
	if p.bounds.Type.IsFloating() { // The format wants -0 as a lower bound and +0 as an upper one.
		if p.bounds.Float(0) == 0 {
			low[len(low)-1] = 0x80
		}
		if p.bounds.Float(1) == 0 {
			high[len(high)-1] = 0
		}
	}
	if max(len(low), len(high)) <= longestBound {
		stats.HasMin, stats.Min, stats.HasMax, stats.Max = true, low, true, high
	}
	return stats
}

// Package sparkhash hashes values as Spark's hash and xxhash64 do, bit for bit.
package sparkhash

import (
	"encoding/binary"
	"math"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Seed is the hash of no values.
const Seed = 42

// Algorithm mixes a value of each primitive kind into a hash.
type Algorithm struct {
	Int   func(value uint32, seed uint64) uint64
	Long  func(value, seed uint64) uint64
	Bytes func(value []byte, seed uint64) uint64
}

// Update mixes each row of a flat vector into that row's hash. NULL changes nothing.
func (a *Algorithm) Update(hashes []uint64, v *vector.Vector) {
	switch {
	case v.Valid == nil && v.Layout == vector.Int32s:
		for row, value := range v.Values[int32]() {
			hashes[row] = a.Int(uint32(value), hashes[row])
		}
	case v.Valid == nil && v.Layout == vector.Int64s && v.Type.Precision <= decimal.NarrowDigits:
		for row, value := range v.Values[int64]() {
			hashes[row] = a.Long(uint64(value), hashes[row])
		}
	default:
		for row := range v.Len {
			hashes[row] = a.Value(v, row, hashes[row])
		}
	}
}

// Value mixes one row of a flat vector into a hash.
func (a *Algorithm) Value(v *vector.Vector, row int, seed uint64) uint64 {
	if v.Valid != nil && !v.Valid.Has(row) {
		return seed
	}
	switch v.Layout {
	case vector.Views:
		return a.Bytes(v.Bytes(row), seed)
	case vector.Bools:
		return a.Int(uint32(v.Data[row]), seed)
	case vector.Int8s, vector.Int16s, vector.Int32s:
		return a.Int(uint32(v.Int(row)), seed)
	case vector.Float32s:
		return a.Int(math.Float32bits(float32(canonical(v.Float(row)))), seed)
	case vector.Float64s:
		return a.Long(math.Float64bits(canonical(v.Float(row))), seed)
	case vector.Spans:
		span := v.Values[vector.Span]()[row]
		for at := range span.Len {
			seed = a.Value(v.Children[0], int(span.Start+at), seed)
		}
		return seed
	case vector.Structs:
		return a.fields(v, row, seed)
	}
	if v.Type.Precision > decimal.NarrowDigits {
		return a.wideDecimal(v.Decimal(row), seed)
	}
	return a.Long(v.Decimal(row).Lo, seed)
}

func (a *Algorithm) fields(v *vector.Vector, row int, seed uint64) uint64 {
	switch v.Type.Opaque {
	case types.OpaqueTime:
		return a.Long(uint64(v.Children[0].Int(row))*1000, seed)
	case types.OpaqueInterval:
		return a.Value(v.Children[0], row, a.Value(v.Children[1], row, a.Value(v.Children[2], row, seed)))
	}
	for _, child := range v.Children {
		seed = a.Value(child, row, seed)
	}
	return seed
}

// wideDecimal hashes the shortest two's complement of a value, as Java's BigInteger writes it.
func (a *Algorithm) wideDecimal(value decimal.Int128, seed uint64) uint64 {
	bytes := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(value.Hi)), value.Lo)
	for len(bytes) > 1 && int8(bytes[0]) == int8(bytes[1])>>7 {
		bytes = bytes[1:]
	}
	return a.Bytes(bytes, seed)
}

// canonical gives both zeros the same bits, and each NaN Java's.
func canonical(f float64) float64 {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return math.Float64frombits(0x7ff8 << 48)
	}
	return f
}

package formattest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

var scalars = []types.Type{
	types.Boolean, types.Byte, types.Short, types.Int, types.Long, types.Float, types.Double,
	types.Decimal(5, 2), types.Decimal(18, 0), types.Decimal(18, 18), types.Decimal(38, 9),
	types.String, types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ,
	types.Interval(types.Year, types.Month), types.Interval(types.Day, types.Second),
}

// Pick returns one of some choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// RandomSchema returns a few columns, nested at most so deep. The keys of maps are strings.
func RandomSchema(r *rand.Rand, depth int) (schema types.Schema) {
	for i := range 1 + r.IntN(6) {
		schema = append(schema, types.Field{Name: fmt.Sprint(Pick(r, "c", "a b", "é\"", "x,"), i), Type: randomType(r, depth)})
	}
	return schema
}

func randomType(r *rand.Rand, depth int) types.Type {
	switch kind := r.IntN(7); {
	case depth == 0 || kind > 2:
		return Pick(r, scalars...)
	case kind == 0:
		return types.Array(randomType(r, depth-1))
	case kind == 1:
		return types.Map(types.String, randomType(r, depth-1))
	}
	return types.Struct(RandomSchema(r, depth-1)...)
}

// RandomRows returns up to a few batches of rows. Strings are made of some pieces, and are empty only if one is.
func RandomRows(r *rand.Rand, schema types.Schema, pieces ...string) *vector.Batch {
	rows := &vector.Batch{Len: 1 + r.IntN(Pick(r, 3, 100, 100, 3*vector.BatchRows))}
	for _, column := range schema {
		rows.Columns = append(rows.Columns, randomVector(r, column.Type, rows.Len, Pick(r, 0, 0.2), pieces))
	}
	return rows
}

// Pieces are what text formats must take care of.
var Pieces = []string{"a", "word", "more than twelve bytes", "é", "日本", "😀", ",", ";", "|", "\t", " ", "\"", "'", "\\", "\n", "\r", "\r\n", "#", "0", "\x01", "\ufeff"}

func randomVector(r *rand.Rand, t types.Type, n int, nulls float64, pieces []string) *vector.Vector {
	v := vector.New(t, n)
	switch v.Layout {
	case vector.Structs:
		for i, field := range t.Fields {
			v.Children[i] = randomVector(r, field.Type, n, nulls*float64(vector.Bit(!field.NotNull)), pieces)
		}
	case vector.Spans:
		total := int32(0)
		for i := range n {
			v.Values[vector.Span]()[i] = vector.Span{Start: total, Len: r.Int32N(3)}
			total += v.Values[vector.Span]()[i].Len
		}
		v.Children[0] = randomVector(r, t.Element(), int(total), nulls, pieces)
		if t.Kind == types.KindMap {
			v.Children[0].Valid = nil
		}
	default:
		for i := range n {
			setRandom(r, v, i, pieces)
		}
	}
	for i := range n {
		if r.Float64() < nulls {
			v.SetNull(i)
		}
	}
	return v
}

func setRandom(r *rand.Rand, v *vector.Vector, i int, pieces []string) {
	const days = 700_000 // to about the year 50
	n := int64(r.Uint64()) >> r.IntN(64)
	f := Pick(r, float64(n)/100, r.NormFloat64(), math.Float64frombits(r.Uint64()), Pick(r, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)))
	switch v.Type.Kind {
	case types.KindBoolean:
		v.Values[bool]()[i] = n&1 == 1
	case types.KindByte:
		v.Values[int8]()[i] = int8(n)
	case types.KindShort:
		v.Values[int16]()[i] = int16(n)
	case types.KindInt, types.KindYearMonth:
		v.Values[int32]()[i] = int32(n)
	case types.KindLong, types.KindDayTime:
		v.Values[int64]()[i] = n
	case types.KindFloat:
		v.Values[float32]()[i] = float32(f)
	case types.KindDouble:
		v.Values[float64]()[i] = f
	case types.KindDate:
		v.Values[int32]()[i] = int32(n % days)
	case types.KindTimestamp, types.KindTimestampNTZ:
		unit := Pick[int64](r, 1, 1000, datetime.Second)
		v.Values[int64]()[i] = n % (days * datetime.Day) / unit * unit
	case types.KindDecimal:
		if v.Type.Precision > decimal.NarrowDigits {
			v.SetDecimal(i, Pick(r, decimal.FromInt64(n), decimal.Int128{Hi: n >> 8, Lo: r.Uint64()}))
		} else {
			v.SetDecimal(i, decimal.FromInt64(n%int64(decimal.Pow10(int(v.Type.Precision)).Lo)))
		}
	default:
		var text strings.Builder
		for range 1 + r.IntN(4) {
			text.WriteString(Pick(r, pieces...))
		}
		v.SetBytes(i, []byte(text.String()))
	}
}

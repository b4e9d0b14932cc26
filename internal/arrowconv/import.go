package arrowconv

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// maxElements bounds the list elements in one vector.
const maxElements = 1 << 27

// Import makes out, of the type t, a copy of some rows of an array. A negative row gives NULL, and so does a nil array.
// Struct fields are found by name. It panics if the array's buffers contradict each other.
func Import(out *vector.Vector, t types.Type, from arrow.Array, rows []int) error {
	if from == nil || from.DataType().ID() == arrow.NULL {
		out.Reset(t, 0).AppendNulls(len(rows))
		return nil
	}
	rows = withNulls(from, rows)
	if coded, ok := from.(*array.Dictionary); ok {
		entries := slices.Clone(rows)
		copyValues(entries, rows, coded.GetValueIndex)
		return Import(out, t, coded.Dictionary(), entries)
	}
	if has, err := ImportType(from.DataType()); err != nil {
		return err
	} else if has.Kind != t.Kind || has.Precision != t.Precision || has.Scale != t.Scale {
		return fmt.Errorf("the table has the type %s here, and the file has %s", t, has)
	}
	out.Reset(t, len(rows))
	for i, row := range rows {
		if row < 0 {
			out.SetNull(i)
		}
	}
	switch a := from.(type) {
	case *array.Struct:
		return importFields(out, a, rows)
	case array.ListLike:
		return importElements(out, a, rows)
	}
	return importScalars(out, from, rows)
}

// AppendRecord copies a record's rows to the end of a batch, which has the types that ImportSchema gives for it.
func AppendRecord(to *vector.Batch, record arrow.Record) error {
	var imported vector.Vector
	rows := make([]int, 0, vector.BatchRows)
	for start, end := 0, int(record.NumRows()); start < end; start += len(rows) {
		rows = rows[:min(end-start, cap(rows))]
		for i := range rows {
			rows[i] = start + i
		}
		for i, column := range to.Columns {
			if err := Import(&imported, column.Type, record.Column(i), rows); err != nil {
				return err
			}
			column.Append(&imported, nil)
		}
		to.Len += len(rows)
	}
	return nil
}

// withNulls returns the rows, with -1 for those that are NULL.
func withNulls(from arrow.Array, rows []int) []int {
	if from.NullN() == 0 {
		return rows
	}
	marked := slices.Clone(rows)
	for i, row := range rows {
		if row >= 0 && from.IsNull(row) {
			marked[i] = -1
		}
	}
	return marked
}

// Find returns the place of the field with a name, in any case, or -1.
func Find(fields []arrow.Field, name string) (int, error) {
	isNamed := func(field arrow.Field) bool { return types.SameName(field.Name, name) }
	i := slices.IndexFunc(fields, isNamed)
	if i >= 0 && slices.ContainsFunc(fields[i+1:], isNamed) {
		return i, fmt.Errorf("two fields are named %s", name)
	}
	return i, nil
}

func importFields(out *vector.Vector, from *array.Struct, rows []int) error {
	for i, field := range out.Type.Fields {
		at, err := Find(from.DataType().(*arrow.StructType).Fields(), field.Name)
		if err != nil {
			return err
		}
		var values arrow.Array
		if at >= 0 {
			values = from.Field(at)
		}
		if err := Import(out.Children[i], field.Type, values, rows); err != nil {
			return err
		}
	}
	return nil
}

func importElements(out *vector.Vector, from array.ListLike, rows []int) error {
	var elements []int
	for i, row := range rows {
		if row < 0 {
			continue
		}
		start, end := from.ValueOffsets(row)
		if start < 0 || end < start || end > int64(from.ListValues().Len()) {
			return errors.New("a list lies outside its elements")
		} else if end-start > int64(maxElements-len(elements)) {
			return fmt.Errorf("%d rows hold more than %d list elements", len(rows), maxElements)
		}
		out.Values[vector.Span]()[i] = vector.Span{Start: int32(len(elements)), Len: int32(end - start)}
		for element := start; element < end; element++ {
			elements = append(elements, int(element))
		}
	}
	entries, isMap := from.(*array.Map)
	if !isMap {
		return Import(out.Children[0], out.Type.Element(), from.ListValues(), elements)
	}
	pairs := out.Children[0].Reset(out.Type.Element(), len(elements))
	for i, part := range []arrow.Array{entries.Keys(), entries.Items()} {
		if err := Import(pairs.Children[i], out.Type.Fields[i].Type, part, elements); err != nil {
			return err
		}
	}
	if pairs.Children[0].Valid != nil {
		return errors.New("a map has a NULL key")
	}
	return nil
}

func importScalars(out *vector.Vector, from arrow.Array, rows []int) error {
	switch a := from.(type) {
	case *array.Boolean:
		out.Blank()
		copyValues(out.Values[bool](), rows, a.Value)
	case *array.Int8:
		copyNumbers(out.Values[int8](), rows, a.Int8Values())
	case *array.Int16:
		copyNumbers(out.Values[int16](), rows, a.Int16Values())
	case *array.Int32:
		copyNumbers(out.Values[int32](), rows, a.Int32Values())
	case *array.Int64:
		copyNumbers(out.Values[int64](), rows, a.Int64Values())
	case *array.Uint8:
		copyNumbers(out.Values[int16](), rows, a.Uint8Values())
	case *array.Uint16:
		copyNumbers(out.Values[int32](), rows, a.Uint16Values())
	case *array.Uint32:
		copyNumbers(out.Values[int64](), rows, a.Uint32Values())
	case *array.Float16:
		copyValues(out.Values[float32](), rows, func(row int) float32 { return halfFloat(a.Value(row).Uint16()) })
	case *array.Float32:
		copyNumbers(out.Values[float32](), rows, a.Float32Values())
	case *array.Float64:
		copyNumbers(out.Values[float64](), rows, a.Float64Values())
	case *array.Date32:
		copyNumbers(out.Values[int32](), rows, a.Date32Values())
	case *array.Date64:
		copyValues(out.Values[int32](), rows, func(row int) int32 { return int32(datetime.FloorDiv(int64(a.Value(row)), datetime.Day/1000)) })
	case *array.MonthInterval:
		copyNumbers(out.Values[int32](), rows, a.MonthIntervalValues())
	case *array.Timestamp:
		copyNumbers(out.Values[int64](), rows, a.TimestampValues())
		return toMicroseconds(out.Values[int64](), a.DataType().(*arrow.TimestampType).Unit)
	case *array.Duration:
		copyNumbers(out.Values[int64](), rows, a.DurationValues())
		return toMicroseconds(out.Values[int64](), a.DataType().(*arrow.DurationType).Unit)
	case *array.Uint64:
		return copyDecimals(out, rows, func(row int) decimal.Int128 { return decimal.Int128{Lo: a.Value(row)} })
	case *array.Decimal128:
		return copyDecimals(out, rows, func(row int) decimal.Int128 {
			return decimal.Int128{Hi: a.Value(row).HighBits(), Lo: a.Value(row).LowBits()}
		})
	case interface{ Value(row int) []byte }:
		copyBytes(out, rows, a.Value)
	case interface{ Value(row int) string }:
		copyBytes(out, rows, func(row int) []byte {
			text := a.Value(row)
			return unsafe.Slice(unsafe.StringData(text), len(text))
		})
	}
	return nil
}

func copyValues[T any](dst []T, rows []int, value func(row int) T) {
	for i, row := range rows {
		if row >= 0 {
			dst[i] = value(row)
		}
	}
}

type number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~float32 | ~float64
}

func copyNumbers[To, From number](dst []To, rows []int, src []From) {
	for i, row := range rows {
		if dst[i] = 0; row >= 0 {
			dst[i] = To(src[row])
		}
	}
}

func copyBytes(out *vector.Vector, rows []int, value func(row int) []byte) {
	for i, row := range rows {
		if row >= 0 {
			out.SetBytes(i, value(row))
		}
	}
}

func copyDecimals(out *vector.Vector, rows []int, value func(row int) decimal.Int128) error {
	out.Blank()
	for i, row := range rows {
		if row < 0 {
			continue
		}
		n := value(row)
		if !n.Fits(int(out.Type.Precision)) {
			return errors.New("a decimal has more digits than its type")
		}
		out.SetDecimal(i, n)
	}
	return nil
}

func toMicroseconds(times []int64, unit arrow.TimeUnit) error {
	factor := int64(unit.Multiplier()) / 1000
	for i := 0; i < len(times) && factor != 1; i++ {
		if t := times[i]; factor == 0 {
			times[i] = datetime.FloorDiv(t, 1000)
		} else if times[i] *= factor; times[i]/factor != t {
			return errors.New("a timestamp or a duration is out of range")
		}
	}
	return nil
}

// halfFloat is not Arrow's conversion, which misreads the smallest values.
func halfFloat(bits uint16) float32 {
	sign, rest := uint32(bits>>15)<<31, uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 { // Infinite, or NaN.
		return math.Float32frombits(sign | rest | 0xff<<23)
	}
	return math.Float32frombits(sign|rest) * 0x1p112
}

// Package arrowconv copies values between vectors and Arrow arrays, with the types that Spark gives its clients.
//
// The records that it makes lie in Go's heap, so they need no Release.
package arrowconv

import (
	"bytes"
	"math"
	"slices"
	"unsafe"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/bitutil"
	"github.com/apache/arrow/go/v15/arrow/decimal128"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Record copies a batch whose columns are those of a schema that Schema returned.
func Record(schema *arrow.Schema, batch *vector.Batch) (arrow.Record, error) {
	return record(schema, batch, bytes.Clone)
}

// Lend is Record for a reader that is done before the batch changes. It spares the copies of numbers.
func Lend(schema *arrow.Schema, batch *vector.Batch) (arrow.Record, error) {
	return record(schema, batch, func(data []byte) []byte { return data })
}

func record(schema *arrow.Schema, batch *vector.Batch, take func([]byte) []byte) (arrow.Record, error) {
	columns := make([]arrow.Array, len(batch.Columns))
	for i, column := range batch.Columns {
		data, err := convert(column.Flat(new(vector.Vector)), schema.Field(i).Type, take)
		if err != nil {
			return nil, err
		}
		columns[i] = array.MakeFromData(data)
	}
	return array.NewRecord(schema, columns, int64(batch.Len)), nil
}

func convert(v *vector.Vector, to arrow.DataType, take func([]byte) []byte) (arrow.ArrayData, error) {
	valid, nulls := validity(v)
	buffers := []*memory.Buffer{valid}
	var children []*vector.Vector
	switch {
	case v.Type.Kind == types.KindNull:
		buffers[0], nulls = nil, v.Len
	case v.Layout == vector.Bools:
		buffers = append(buffers, packBools(v.Values[bool]()))
	case v.Type.Kind == types.KindDecimal:
		buffers = append(buffers, widenDecimals(v))
	case v.Layout == vector.Views:
		views := v.Values[vector.View]()
		ends, err := offsets(v, func(i int) int { return views[i].Len() })
		if err != nil {
			return nil, err
		}
		buffers = append(buffers, ends, buffer(PackBytes(v)))
	case v.Layout == vector.Spans:
		spans := v.Values[vector.Span]()
		ends, err := offsets(v, func(i int) int { return int(spans[i].Len) })
		if err != nil {
			return nil, err
		}
		buffers = append(buffers, ends)
		children = append(children, PackElements(v))
	case v.Layout == vector.Structs:
		children = v.Children
	default:
		buffers = append(buffers, buffer(take(v.Data)))
	}
	converted := make([]arrow.ArrayData, len(children))
	for i, child := range children {
		var err error
		if converted[i], err = convert(child, to.(arrow.NestedType).Fields()[i].Type, take); err != nil {
			return nil, err
		}
	}
	return array.NewData(to, v.Len, buffers, converted, nulls, 0), nil
}

func buffer[T any](values []T) *memory.Buffer {
	return memory.NewBufferBytes(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T)))))
}

func validity(v *vector.Vector) (valid *memory.Buffer, nulls int) {
	if v.Valid == nil {
		return nil, 0
	}
	valid = buffer(slices.Clone(v.Valid))
	return valid, v.Len - bitutil.CountSetBits(valid.Bytes(), 0, v.Len)
}

func packBools(values []bool) *memory.Buffer {
	bits := make(vector.Bitmap, vector.Words(len(values)))
	for i, value := range values {
		bits[i/64] |= uint64(vector.Bit(value)) << (i % 64)
	}
	return buffer(bits)
}

func widenDecimals(v *vector.Vector) *memory.Buffer {
	values := make([]decimal128.Num, v.Len)
	for i := range values {
		d := v.Decimal(i)
		values[i] = decimal128.New(d.Hi, d.Lo)
	}
	return buffer(values)
}

// offsets returns where each row starts and the last one ends. A NULL takes no room.
func offsets(v *vector.Vector, length func(row int) int) (*memory.Buffer, error) {
	ends, total := make([]int32, v.Len+1), int64(0)
	for i := range v.Len {
		if !v.IsNull(i) {
			total += int64(length(i))
		}
		ends[i+1] = int32(total)
	}
	if total > math.MaxInt32 {
		return nil, sqlerr.New("RESULT_TOO_LARGE", "%d rows of a %s column hold more than the 2 GiB that an Arrow array can.", v.Len, v.Type.SQL())
	}
	return buffer(ends), nil
}

package govalue

import (
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// encoder sets the rows of a flat vector from at on, one for each slot. The vector has those rows, and its lists no later ones.
type encoder func(in slots, out *vector.Vector, at int) error

// Encoder copies Go values into vectors.
type Encoder[T any] struct {
	Type   types.Type
	encode encoder
}

// NewEncoder returns the encoder of a Go type, which also decides the SQL type.
func NewEncoder[T any]() (Encoder[T], error) {
	t := reflect.TypeFor[T]()
	to, encode, err := newEncoder(target{t, t.String()}, nil)
	return Encoder[T]{to, encode}, err
}

// Encode makes out a copy of some values.
func (e Encoder[T]) Encode(out *vector.Vector, values []T) error {
	out.Reset(e.Type, len(values))
	return e.encode(slots{unsafe.Pointer(unsafe.SliceData(values)), unsafe.Sizeof(*new(T)), len(values)}, out, 0)
}

// InPlace returns the values of a flat vector of the encoder's Type without a copy, or nil unless T is a number that is stored as it is.
func (e Encoder[T]) InPlace(v *vector.Vector) []T {
	switch e.Type.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong, types.KindFloat, types.KindDouble:
		if t := reflect.TypeFor[T](); t.Kind() != reflect.Pointer && int(t.Size()) == v.Layout.Width() {
			return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(v.Data))), v.Len)
		}
	}
	return nil
}

// Schema returns the columns of rows of T: a struct's fields, or else the one column "value".
func (e Encoder[T]) Schema() types.Schema {
	if e.Type.IsStruct() {
		return e.Type.Fields
	}
	return types.Schema{{Name: "value", Type: e.Type}}
}

// EncodeRows is Encode for the columns of Schema, which it lends from scratch.
func (e Encoder[T]) EncodeRows(scratch *vector.Vector, rows []T) (*vector.Batch, error) {
	if err := e.Encode(scratch, rows); e.Type.IsStruct() {
		return &vector.Batch{Len: len(rows), Columns: scratch.Children}, err
	} else if err != nil {
		return nil, err
	}
	return vector.BatchOf(scratch), nil
}

// EncodeValue returns one row of any value. Nil is NULL.
func EncodeValue(value any) (*vector.Vector, error) {
	if value == nil {
		return vector.Nulls(types.Null, 1), nil
	}
	t := reflect.TypeOf(value)
	to, encode, err := newEncoder(target{t, t.String()}, nil)
	if err != nil {
		return nil, err
	}
	in, slice := newSlots(t, 1)
	slice.Index(0).Set(reflect.ValueOf(value))
	out := vector.New(to, 1)
	return out, encode(in, out, 0)
}

func newEncoder(from target, enclosing []reflect.Type) (types.Type, encoder, error) {
	if slices.Contains(enclosing, from.Type) {
		return types.Null, nil, sqlerr.New("ENCODER_NOT_FOUND", "No SQL type holds %s, whose type %s contains itself.", from.path, from.Type)
	}
	enclosing = append(slices.Clip(enclosing), from.Type)
	switch kind := from.Kind(); {
	case from.Type == reflect.TypeFor[time.Time]():
		return types.Timestamp, converting(time.Time.UnixMicro), nil
	case from.Type == reflect.TypeFor[time.Duration]():
		return types.Interval(types.Day, types.Second), converting(time.Duration.Microseconds), nil
	case from.Type == reflect.TypeFor[big.Rat]():
		return ratType, encodeRats(from), nil
	case kind == reflect.String:
		return types.String, encodeStrings, nil
	case kind == reflect.Slice && from.Elem().Kind() == reflect.Uint8:
		return types.Binary, encodeBytes, nil
	case kind == reflect.Pointer && from.Elem().Kind() != reflect.Pointer:
		return newPointerEncoder(from, enclosing)
	case kind == reflect.Slice:
		return newSliceEncoder(from, enclosing)
	case kind == reflect.Map:
		return newMapEncoder(from, enclosing)
	case kind == reflect.Struct:
		return newStructEncoder(from, enclosing)
	}
	if plain, ok := plainEncoders[from.Kind()]; ok {
		return plain.to, plain.encode, nil
	}
	return types.Null, nil, sqlerr.New("ENCODER_NOT_FOUND", "No SQL type holds %s, which is a %s.", from.path, from.Type)
}

var plainEncoders = map[reflect.Kind]struct {
	to     types.Type
	encode encoder
}{
	reflect.Bool: {types.Boolean, converting(func(b bool) bool { return b })},
	reflect.Int8: {types.Byte, encodeNumbers[int8, int8]}, reflect.Int16: {types.Short, encodeNumbers[int16, int16]},
	reflect.Int32: {types.Int, encodeNumbers[int32, int32]}, reflect.Int64: {types.Long, encodeNumbers[int64, int64]},
	reflect.Int:     {types.Long, encodeNumbers[int, int64]},
	reflect.Float32: {types.Float, encodeNumbers[float32, float32]}, reflect.Float64: {types.Double, encodeNumbers[float64, float64]},
}

func encodeNumbers[From number | int, To number](in slots, out *vector.Vector, at int) error {
	values := out.Values[To]()[at:][:in.count]
	for i := range values {
		values[i] = To(*(*From)(in.at(i)))
	}
	return nil
}

func converting[From any, To vector.Value](convert func(From) To) encoder {
	return func(in slots, out *vector.Vector, at int) error {
		values := out.Values[To]()[at:][:in.count]
		for i := range values {
			values[i] = convert(*(*From)(in.at(i)))
		}
		return nil
	}
}

func encodeStrings(in slots, out *vector.Vector, at int) error {
	for i := range in.count {
		text := *(*string)(in.at(i))
		out.SetBytes(at+i, unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	return nil
}

func encodeBytes(in slots, out *vector.Vector, at int) error {
	for i := range in.count {
		if value := *(*[]byte)(in.at(i)); value == nil {
			out.SetNull(at + i)
		} else {
			out.SetBytes(at+i, value)
		}
	}
	return nil
}

var ratType = types.Decimal(types.MaxPrecision, 18)

func encodeRats(from target) encoder {
	return func(in slots, out *vector.Vector, at int) error {
		for i := range in.count {
			text := (*big.Rat)(in.at(i)).FloatString(int(ratType.Scale))
			value, err := decimal.Parse([]byte(text), int(ratType.Scale))
			if err != nil || !value.Fits(types.MaxPrecision) {
				return sqlerr.New("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "%s in %s does not fit in %s.", strings.TrimRight(text, "0"), from.path, ratType.SQL())
			}
			out.SetDecimal(at+i, value)
		}
		return nil
	}
}

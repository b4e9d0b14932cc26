package govalue

import (
	"fmt"
	"reflect"
	"time"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

var naturalTypes = [...]reflect.Type{
	types.KindNull: reflect.TypeFor[string](), types.KindBoolean: reflect.TypeFor[bool](),
	types.KindByte: reflect.TypeFor[int64](), types.KindShort: reflect.TypeFor[int64](), types.KindInt: reflect.TypeFor[int64](), types.KindLong: reflect.TypeFor[int64](),
	types.KindDecimal: reflect.TypeFor[string](), types.KindFloat: reflect.TypeFor[float64](), types.KindDouble: reflect.TypeFor[float64](),
	types.KindString: reflect.TypeFor[string](), types.KindBinary: reflect.TypeFor[[]byte](),
	types.KindDate: reflect.TypeFor[time.Time](), types.KindTimestamp: reflect.TypeFor[time.Time](), types.KindTimestampNTZ: reflect.TypeFor[time.Time](),
	types.KindYearMonth: reflect.TypeFor[int64](), types.KindDayTime: reflect.TypeFor[time.Duration](),
}

// NewRowDecoder is NewDecoder for columns that a program does not know ahead. Each row has a value for each column.
func NewRowDecoder(schema types.Schema) (func(*vector.Batch) ([][]any, error), error) {
	return func(batch *vector.Batch) ([][]any, error) {
		rows, cells := make([][]any, batch.Len), make([]any, batch.Len*len(schema))
		for i := range rows {
			rows[i] = cells[i*len(schema):][:len(schema):len(schema)]
		}
		for i, column := range batch.Columns {
			values, err := dynamicValues(column.Flat(new(vector.Vector)), "the column "+schema[i].Name)
			if err != nil {
				return nil, err
			}
			for row, value := range values {
				rows[row][i] = value
			}
		}
		return rows, nil
	}, nil
}

// dynamicValues gives an array as a []any, and a map or a struct as a map[string]any.
func dynamicValues(v *vector.Vector, path string) (values []any, err error) {
	var value func(row int) any
	if v.Type.IsNested() {
		value, err = nestedValues(v, path)
	} else {
		to := target{reflect.PointerTo(naturalTypes[v.Type.Kind]), path}
		out, slice := newSlots(to.Type, v.Len)
		var decode decoder
		if decode, err = newDecoder(v.Type, to); err == nil {
			value, err = func(row int) any { return slice.Index(row).Elem().Interface() }, decode(v, out)
		}
	}
	values = make([]any, v.Len)
	for row := 0; err == nil && row < v.Len; row++ {
		if !v.IsNull(row) {
			values[row] = value(row)
		}
	}
	return values, err
}

func nestedValues(v *vector.Vector, path string) (_ func(row int) any, err error) {
	if v.Layout == vector.Spans {
		v = v.Clone(nil) // Its elements may be shared with many other rows.
	}
	children := v.Children
	if v.Type.Kind == types.KindMap {
		children = children[0].Children
	}
	parts := make([][]any, len(children))
	for i := 0; err == nil && i < len(parts); i++ {
		parts[i], err = dynamicValues(children[i], path)
	}
	return func(row int) any {
		members := map[string]any{}
		if v.Layout == vector.Structs {
			for i, field := range v.Type.Fields {
				members[field.Name] = parts[i][row]
			}
			return members
		}
		span := v.Values[vector.Span]()[row]
		if v.Type.Kind == types.KindArray {
			return parts[0][span.Start:][:span.Len:span.Len]
		}
		for i := span.Start; i < span.Start+span.Len; i++ {
			members[fmt.Sprint(parts[0][i])] = parts[1][i]
		}
		return members
	}, err
}

// Package govalue copies between vectors and Go values.
//
// Reflection matches a Go type to a schema once. Values are then written a column
// at a time through pointers, and a batch's strings, slices and pointers are cut
// from one allocation a column. Only maps are built by reflection.
package govalue

import (
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// NewDecoder returns a function, for one goroutine at a time, that copies a batch into new values.
// A struct takes columns by name, and any other type takes the only column.
func NewDecoder[T any](schema types.Schema) (func(*vector.Batch) ([]T, error), error) {
	decodeRows, err := newRowDecoder(schema, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return func(batch *vector.Batch) ([]T, error) {
		if batch.Len == 0 {
			return nil, nil
		}
		rows := make([]T, batch.Len)
		return rows, decodeRows(batch.Columns, slots{unsafe.Pointer(&rows[0]), unsafe.Sizeof(rows[0]), len(rows)})
	}, nil
}

// NewValueDecoder is NewDecoder for one vector, whatever T is. The place names it in errors.
func NewValueDecoder[T any](from types.Type, place string) (func(*vector.Vector) ([]T, error), error) {
	decode, err := newDecoder(from, target{reflect.TypeFor[T](), place})
	return func(v *vector.Vector) ([]T, error) {
		values := make([]T, v.Len)
		return values, decode(v, slots{unsafe.Pointer(unsafe.SliceData(values)), unsafe.Sizeof(values[0]), v.Len})
	}, err
}

func newRowDecoder(schema types.Schema, to reflect.Type) (columnsDecoder, error) {
	if isRecord(to) {
		return newColumnsDecoder(schema, to, to.Name())
	}
	if to.Kind() == reflect.Pointer && isRecord(to.Elem()) {
		decodeRows, err := newRowDecoder(schema, to.Elem())
		return func(columns []*vector.Vector, out slots) error {
			rows, _ := newSlots(to.Elem(), out.count)
			for i := range out.count {
				*(*unsafe.Pointer)(out.at(i)) = rows.at(i)
			}
			return decodeRows(columns, rows)
		}, err
	}
	if len(schema) != 1 {
		return nil, sqlerr.New("UNSUPPORTED_DESERIALIZER.FIELD_NUMBER_MISMATCH",
			"A %s holds one column, but there are %d. Use a struct.", to, len(schema))
	}
	decode, err := newDecoder(schema[0].Type, target{to, "the result"})
	return func(columns []*vector.Vector, out slots) error { return decode(columns[0], out) }, err
}

// slots are zeroed Go values at even distances, such as one field in a slice of structs.
type slots struct {
	first  unsafe.Pointer
	stride uintptr
	count  int
}

func newSlots(t reflect.Type, n int) (slots, reflect.Value) {
	slice := reflect.MakeSlice(reflect.SliceOf(t), n, n)
	return slots{slice.UnsafePointer(), t.Size(), n}, slice
}

func (s slots) at(i int) unsafe.Pointer { return unsafe.Add(s.first, uintptr(i)*s.stride) }

// decoder writes each row of a vector, which has at least one, into its slot.
type decoder func(v *vector.Vector, out slots) error

// target is a Go type, and what to call its place in an error.
type target struct {
	reflect.Type
	path string
}

func (t target) element() target { return target{t.Elem(), "an element of " + t.path} }

// newDecoder returns a decoder for any vector of a type.
func newDecoder(from types.Type, to target) (decoder, error) {
	decode, err := newFlatDecoder(from, to)
	if err != nil {
		return nil, err
	}
	if decode == nil {
		return nil, sqlerr.New("CANNOT_UP_CAST_DATATYPE", "Values of the type %q do not fit %s, which is a %s. Cast the column, or change the Go type.",
			from.SQL(), to.path, to.Type)
	}
	holdsNull := to.Kind() == reflect.Pointer || to.Kind() == reflect.Slice || to.Kind() == reflect.Map
	var scratch vector.Vector
	return func(v *vector.Vector, out slots) error {
		if v.Len == 0 {
			return nil
		}
		if v = v.Flat(&scratch); !holdsNull && hasNull(v) {
			return sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "A NULL does not fit %s, which is a %s. Make it a pointer.", to.path, to.Type)
		}
		return decode(v, out)
	}, nil
}

func hasNull(v *vector.Vector) bool {
	for i := 0; v.Valid != nil && i < v.Len; i++ {
		if !v.Valid.Has(i) {
			return true
		}
	}
	return false
}

// newFlatDecoder returns nil if the types do not fit.
func newFlatDecoder(from types.Type, to target) (decoder, error) {
	switch {
	case from.Kind == types.KindNull:
		return func(*vector.Vector, slots) error { return nil }, nil
	case to.Kind() == reflect.Pointer:
		return newPointerDecoder(from, to)
	case from.Kind == types.KindArray && to.Kind() == reflect.Slice:
		return newSliceDecoder(from, to)
	case from.Kind == types.KindMap && to.Kind() == reflect.Map:
		return newMapDecoder(from, to)
	case from.Kind == types.KindStruct && isRecord(to.Type):
		decodeFields, err := newColumnsDecoder(from.Fields, to.Type, to.path)
		return func(v *vector.Vector, out slots) error { return decodeFields(v.Children, out) }, err
	}
	return newScalarDecoder(from, to), nil
}

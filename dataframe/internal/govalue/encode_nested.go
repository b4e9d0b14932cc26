package govalue

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func newPointerEncoder(from target, enclosing []reflect.Type) (types.Type, encoder, error) {
	to, encode, err := newEncoder(target{from.Elem(), from.path}, enclosing)
	return to, func(in slots, out *vector.Vector, at int) error {
		for i := range in.count {
			if value := *(*unsafe.Pointer)(in.at(i)); value == nil {
				setNull(out, at+i)
			} else if err := encode(slots{first: value, count: 1}, out, at+i); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// setNull reaches a struct's fields too, which nothing else sets.
func setNull(v *vector.Vector, row int) {
	if v.SetNull(row); v.Layout == vector.Structs {
		for _, child := range v.Children {
			setNull(child, row)
		}
	}
}

// grow adds rows to a vector and to the fields within it, and returns the first.
func grow(v *vector.Vector, n int) int {
	for i := 0; v.Layout == vector.Structs && i < len(v.Children); i++ {
		grow(v.Children[i], n)
	}
	return v.Grow(n)
}

func newSliceEncoder(from target, enclosing []reflect.Type) (types.Type, encoder, error) {
	element, encode, err := newEncoder(from.element(), enclosing)
	size := from.Elem().Size()
	return types.Array(element), func(in slots, out *vector.Vector, at int) error {
		for i := range in.count {
			slice := (*sliceHeader)(in.at(i))
			first := grow(out.Children[0], slice.len)
			if out.Values[vector.Span]()[at+i] = (vector.Span{Start: int32(first), Len: int32(slice.len)}); slice.data == nil {
				out.SetNull(at + i)
			} else if err := encode(slots{slice.data, size, slice.len}, out.Children[0], first); err != nil {
				return err
			}
		}
		return nil
	}, err
}

func newMapEncoder(from target, enclosing []reflect.Type) (types.Type, encoder, error) {
	key, encodeKeys, keyErr := newEncoder(target{from.Key(), "a key of " + from.path}, enclosing)
	value, encodeValues, err := newEncoder(from.element(), enclosing)
	if from.Key().Kind() == reflect.Pointer {
		err = sqlerr.New("ENCODER_NOT_FOUND", "The keys of %s are pointers, but a map's key cannot be NULL.", from.path)
	}
	return types.Map(key, value), func(in slots, out *vector.Vector, at int) error {
		var entries vector.Vector
		for i := range in.count {
			m := reflect.NewAt(from.Type, in.at(i)).Elem()
			keySlots, keys := newSlots(from.Key(), m.Len())
			valueSlots, values := newSlots(from.Elem(), m.Len())
			for entry, n := m.MapRange(), 0; entry.Next(); n++ {
				keys.Index(n).SetIterKey(entry)
				values.Index(n).SetIterValue(entry)
			}
			entries.Reset(out.Type.Element(), m.Len())
			if err := cmp.Or(encodeKeys(keySlots, entries.Children[0], 0), encodeValues(valueSlots, entries.Children[1], 0)); err != nil {
				return err
			}
			// Go's order changes from run to run.
			order := slices.Clone(vector.AllRows(m.Len()))
			slices.SortFunc(order, func(a, b int32) int { return vector.Compare(entries.Children[0], int(a), entries.Children[0], int(b)) })
			if out.Values[vector.Span]()[at+i] = (vector.Span{Start: int32(out.Children[0].Len), Len: int32(m.Len())}); m.IsNil() {
				out.SetNull(at + i)
			}
			out.Children[0].Append(&entries, order)
		}
		return nil
	}, cmp.Or(keyErr, err)
}

func newStructEncoder(from target, enclosing []reflect.Type) (types.Type, encoder, error) {
	var fields []types.Field
	var offsets []uintptr
	var encoders []encoder
	for field := range columnFields(from.Type) {
		t, encode, err := newEncoder(target{field.Type, from.path + "." + field.Name}, enclosing)
		if err != nil {
			return t, nil, err
		}
		fields = append(fields, types.Field{Name: cmp.Or(field.Tag.Get("sql"), field.Name), Type: t})
		offsets, encoders = append(offsets, field.Offset), append(encoders, encode)
	}
	if len(fields) == 0 {
		return types.Null, nil, sqlerr.New("ENCODER_NOT_FOUND", "%s has no exported field to make a column of.", from.path)
	}
	return types.Struct(fields...), func(in slots, out *vector.Vector, at int) (err error) {
		for i := 0; err == nil && in.count > 0 && i < len(encoders); i++ {
			err = encoders[i](slots{unsafe.Add(in.first, offsets[i]), in.stride, in.count}, out.Children[i], at)
		}
		return err
	}, nil
}

package govalue

import (
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func newPointerDecoder(from types.Type, to target) (decoder, error) {
	if to.Elem().Kind() == reflect.Pointer {
		return nil, nil
	}
	decode, err := newDecoder(from, target{to.Elem(), to.path})
	var rows []int32
	var present vector.Vector
	return func(v *vector.Vector, out slots) error {
		rows = rows[:0]
		for i := range v.Len {
			if !v.IsNull(i) {
				rows = append(rows, int32(i))
			}
		}
		values, _ := newSlots(to.Elem(), len(rows))
		for i, row := range rows {
			*(*unsafe.Pointer)(out.at(int(row))) = values.at(i)
		}
		return decode(present.Gather(v, rows), values)
	}, err
}

// sliceHeader has the layout of any slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func newSliceDecoder(from types.Type, to target) (decoder, error) {
	decode, err := newDecoder(from.Element(), to.element())
	return func(v *vector.Vector, out slots) error {
		elements := arrowconv.PackElements(v)
		values, _ := newSlots(to.Elem(), elements.Len)
		next := 0
		for i, span := range v.Values[vector.Span]() {
			switch n := int(span.Len); {
			case v.IsNull(i):
			case n == 0: // The next slot may lie past the allocation.
				*(*sliceHeader)(out.at(i)) = sliceHeader{data: values.first}
			default:
				*(*sliceHeader)(out.at(i)) = sliceHeader{values.at(next), n, n}
				next += n
			}
		}
		return decode(elements, values)
	}, err
}

func newMapDecoder(from types.Type, to target) (decoder, error) {
	decodeKeys, err := newDecoder(from.Fields[0].Type, target{to.Key(), "a key of " + to.path})
	if err != nil {
		return nil, err
	}
	decodeValues, err := newDecoder(from.Fields[1].Type, to.element())
	return func(v *vector.Vector, out slots) error {
		entries := arrowconv.PackElements(v)
		keySlots, keys := newSlots(to.Key(), entries.Len)
		valueSlots, values := newSlots(to.Elem(), entries.Len)
		if err := decodeKeys(entries.Children[0], keySlots); err != nil {
			return err
		}
		if err := decodeValues(entries.Children[1], valueSlots); err != nil {
			return err
		}
		next := 0
		for i, span := range v.Values[vector.Span]() {
			if v.IsNull(i) {
				continue
			}
			m := reflect.MakeMapWithSize(to.Type, int(span.Len))
			for end := next + int(span.Len); next < end; next++ {
				m.SetMapIndex(keys.Index(next), values.Index(next))
			}
			if m.Len() < int(span.Len) {
				return sqlerr.New("DUPLICATED_MAP_KEY", "Two keys of a map are equal as a %s, so %s would lose one.", to.Key(), to.path)
			}
			reflect.NewAt(to.Type, out.at(i)).Elem().Set(m)
		}
		return nil
	}, err
}

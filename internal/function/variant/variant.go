// Package variant stores, prints and describes VARIANT values.
//
// One is stored as JSON without white space, with each object's keys in order. Numbers stay as
// they were written, which tells their type: an exponent makes a DOUBLE, and a point a DECIMAL.
package variant

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/json"
)

type member struct {
	key   string
	value json.Value
}

// Store writes a value in the stored form. Of a key that an object repeats it keeps the last value, and reports an error.
func Store(dst []byte, value json.Value) (_ []byte, err error) {
	store := func(inner json.Value, dst []byte) []byte {
		dst, innerErr := Store(dst, inner)
		err = cmp.Or(err, innerErr)
		return dst
	}
	switch value.Kind() {
	case json.String:
		return value.Append(dst), nil
	case json.Array:
		dst = value.AppendMembers(dst, store)
		return dst, err
	case json.Object:
	default:
		return append(dst, value.Raw()...), nil
	}
	var members []member
	for key, inner := range value.Members() {
		members = append(members, member{string(key), inner})
	}
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	dst = append(dst, '{')
	for i, m := range members {
		if i+1 < len(members) && members[i+1].key == m.key {
			err = sqlerr.New("VARIANT_DUPLICATE_KEY", "An object has the key %q twice.", m.key)
		} else {
			dst = append(store(m.value, append(json.AppendString(dst, []byte(m.key)), ':')), ',')
		}
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), '}'), err
}

// Append writes a stored value as JSON.
func Append(dst, stored []byte) []byte {
	value, ok := new(json.Document).Read(stored)
	if !ok { // It lies under a NULL.
		return dst
	}
	return AppendValue(value, dst)
}

// AppendValue writes a part of a stored value as JSON.
func AppendValue(value json.Value, dst []byte) []byte {
	switch kind := value.Kind(); {
	case kind >= json.Array:
		return value.AppendMembers(dst, AppendValue)
	case kind == json.Fraction && ScalarType(value).Kind == types.KindDecimal:
		return append(dst, withoutTrailingZeros(value.Raw())...)
	}
	return value.Append(dst)
}

func withoutTrailingZeros(fraction []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimRight(fraction, "0"), []byte("."))
}

// ScalarType returns the type of a value that is no array or object.
func ScalarType(value json.Value) types.Type {
	switch kind, text := value.Kind(), value.Raw(); kind {
	case json.Integer:
		if limit := "9223372036854775807"; len(text) < len(limit) || len(text) == len(limit) && string(text) <= limit || text[0] == '-' && len(text) == len(limit)+1 && string(text) <= "-9223372036854775808" {
			return types.Long
		}
		return json.FractionType(text)
	case json.Fraction:
		return json.FractionType(text)
	default:
		return [...]types.Type{json.Boolean: types.Boolean, json.Float: types.Double, json.String: types.String}[kind]
	}
}

// TypeOf returns the type of a part of a stored value, with a struct for an object.
func TypeOf(value json.Value) types.Type {
	switch value.Kind() {
	case json.Array:
		element := types.Null
		for _, inner := range value.Members() {
			element = Merge(element, TypeOf(inner))
		}
		return types.Array(element)
	case json.Object:
		var fields []types.Field
		for key, inner := range value.Members() {
			name := string(key)
			fields = append(fields, types.Field{Name: name, Type: TypeOf(inner)})
		}
		return types.Struct(fields...)
	case json.Fraction:
		if t := ScalarType(value); t.Kind == types.KindDecimal {
			return json.FractionType(withoutTrailingZeros(value.Raw()))
		}
	}
	return ScalarType(value)
}

// Merge returns the type that describes the values of two, which is VARIANT if no other does.
func Merge(a, b types.Type) types.Type {
	switch {
	case a.Kind == types.KindArray && b.Kind == types.KindArray:
		return types.Array(Merge(a.Element(), b.Element()))
	case a.IsStruct() && b.IsStruct():
		fields := slices.Clone(a.Fields)
		for _, field := range b.Fields {
			if at, found := slices.BinarySearchFunc(fields, field.Name, func(f types.Field, name string) int { return strings.Compare(f.Name, name) }); found {
				fields[at].Type = Merge(fields[at].Type, field.Type)
			} else {
				fields = slices.Insert(fields, at, field)
			}
		}
		return types.Struct(fields...)
	case a.Kind == types.KindNull, b.Kind == types.KindNull, a.IsNumeric() && b.IsNumeric(), a.Equal(b):
		wider, _ := types.Wider(a, b, true)
		return wider
	}
	return types.Variant
}

// Describe returns a type as schema_of_variant writes it.
func Describe(t types.Type) string {
	if t.Kind == types.KindArray {
		return "ARRAY<" + Describe(t.Element()) + ">"
	} else if !t.IsStruct() {
		return t.SQL()
	}
	fields := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = types.QuoteIfNeeded(field.Name) + ": " + Describe(field.Type)
	}
	return "OBJECT<" + strings.Join(fields, ", ") + ">"
}

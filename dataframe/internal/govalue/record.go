package govalue

import (
	"cmp"
	"iter"
	"math/big"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// columnsDecoder writes the columns of a batch, or the fields of a STRUCT, into Go structs.
type columnsDecoder func(columns []*vector.Vector, out slots) error

// isRecord reports whether t is a struct whose fields take columns.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]() && t != reflect.TypeFor[big.Rat]()
}

type fieldDecoder struct {
	column int
	offset uintptr
	decode decoder
}

func newColumnsDecoder(columns []types.Field, to reflect.Type, path string) (columnsDecoder, error) {
	fields, err := matchFields(columns, to, path)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 && to.NumField() > 0 {
		return nil, sqlerr.New("UNSUPPORTED_DESERIALIZER.FIELD_NUMBER_MISMATCH", "%s has no exported field to take a column.", to)
	}
	return func(columns []*vector.Vector, out slots) error {
		for _, f := range fields {
			if err := f.decode(columns[f.column], slots{unsafe.Add(out.first, f.offset), out.stride, out.count}); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// columnFields gives the fields that stand for columns, with those of an embedded struct as t's own.
func columnFields(t reflect.Type) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		for field := range t.Fields() {
			switch tag := field.Tag.Get("sql"); {
			case field.Anonymous && tag == "" && isRecord(field.Type):
				for promoted := range columnFields(field.Type) {
					if promoted.Offset += field.Offset; !yield(promoted) {
						return
					}
				}
			case field.IsExported() && tag != "-" && !yield(field):
				return
			}
		}
	}
}

// CheckLossless fails if a T has a field that its SQL value would leave out.
func CheckLossless[T any]() error { return checkLossless(reflect.TypeFor[T]()) }

func checkLossless(t reflect.Type) (err error) {
	switch {
	case t.Kind() == reflect.Map:
		return cmp.Or(checkLossless(t.Key()), checkLossless(t.Elem()))
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice:
		return checkLossless(t.Elem())
	case !isRecord(t):
		return nil
	}
	for field := range t.Fields() {
		if !field.IsExported() && !field.Anonymous || field.Tag.Get("sql") == "-" {
			return sqlerr.New("ENCODER_NOT_FOUND", "The field %s of %s would be lost on the way between tasks. Export it.", field.Name, t)
		}
		err = cmp.Or(err, checkLossless(field.Type))
	}
	return err
}

func matchFields(columns []types.Field, to reflect.Type, path string) (fields []fieldDecoder, err error) {
	for field := range columnFields(to) {
		f, place := fieldDecoder{offset: field.Offset}, strings.TrimPrefix(path+"."+field.Name, ".")
		if f.column, err = findColumn(columns, field, place); err != nil {
			return nil, err
		}
		if f.decode, err = newDecoder(columns[f.column].Type, target{field.Type, place}); err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func findColumn(columns []types.Field, field reflect.StructField, place string) (int, error) {
	plain := func(name string) string { return strings.ReplaceAll(name, "_", "") }
	tag := field.Tag.Get("sql")
	var found []int
	names := make([]string, len(columns))
	for i, column := range columns {
		if tag != "" && types.SameName(column.Name, tag) || tag == "" && types.SameName(plain(column.Name), plain(field.Name)) {
			found = append(found, i)
		}
		names[i] = "`" + column.Name + "`"
	}
	switch all := strings.Join(names, ", "); len(found) {
	case 0:
		return 0, sqlerr.New("UNRESOLVED_COLUMN.WITH_SUGGESTION", `%s has no column among [%s]. Name one with a tag such as sql:"name".`, place, all)
	case 1:
		return found[0], nil
	default:
		return 0, sqlerr.New("AMBIGUOUS_REFERENCE", "%s matches several columns among [%s].", place, all)
	}
}

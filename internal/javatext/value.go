package javatext

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"unsafe"
)

// printer appends the text of the value at p, which lies behind depth references.
type printer func(b []byte, p unsafe.Pointer, depth int) []byte

// Printer appends the text of values of one type. It is safe for concurrent use.
type Printer[T any] struct{ print printer }

// For returns the printer of T. A struct prints as a Scala tuple, (a,1.0), a slice
// or array as List(1, 2), a map as Map(a -> 1), and nil as null. A []byte prints as
// its text, and a type with a method String or Error as that says.
func For[T any]() Printer[T] { return Printer[T]{printerFor(reflect.TypeFor[T]())} }

// Append appends the text of *value.
func (p Printer[T]) Append(b []byte, value *T) []byte { return p.print(b, unsafe.Pointer(value), 0) }

// Of is For for a type that only reflection knows. Its result takes a value's address.
func Of(t reflect.Type) func(b []byte, value unsafe.Pointer) []byte {
	appendText := printerFor(t)
	return func(b []byte, value unsafe.Pointer) []byte { return appendText(b, value, 0) }
}

var printers sync.Map // from reflect.Type to printer

func printerFor(t reflect.Type) printer {
	if known, ok := printers.Load(t); ok {
		return known.(printer)
	}
	compiled := compile(t)
	printers.Store(t, compiled)
	return compiled
}

func compile(t reflect.Type) printer {
	if pointer := reflect.PointerTo(t); pointer.Implements(reflect.TypeFor[fmt.Stringer]()) {
		return func(b []byte, p unsafe.Pointer, _ int) []byte {
			return append(b, reflect.NewAt(t, p).Interface().(fmt.Stringer).String()...)
		}
	} else if pointer.Implements(reflect.TypeFor[error]()) {
		return func(b []byte, p unsafe.Pointer, _ int) []byte {
			return append(b, reflect.NewAt(t, p).Interface().(error).Error()...)
		}
	}
	switch t.Kind() {
	case reflect.String:
		return func(b []byte, p unsafe.Pointer, _ int) []byte { return append(b, *(*string)(p)...) }
	case reflect.Bool:
		return func(b []byte, p unsafe.Pointer, _ int) []byte { return strconv.AppendBool(b, *(*bool)(p)) }
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return [...]printer{1: printInt[int8], 2: printInt[int16], 4: printInt[int32], 8: printInt[int64]}[t.Size()]
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return [...]printer{1: printUint[uint8], 2: printUint[uint16], 4: printUint[uint32], 8: printUint[uint64]}[t.Size()]
	case reflect.Float32:
		return func(b []byte, p unsafe.Pointer, _ int) []byte { return AppendFloat(b, float64(*(*float32)(p)), 32) }
	case reflect.Float64:
		return func(b []byte, p unsafe.Pointer, _ int) []byte { return AppendFloat(b, *(*float64)(p), 64) }
	case reflect.Struct:
		return compileTuple(t)
	}
	return func(b []byte, p unsafe.Pointer, depth int) []byte {
		return appendReference(b, reflect.NewAt(t, p).Elem(), depth)
	}
}

func printInt[N int8 | int16 | int32 | int64](b []byte, p unsafe.Pointer, _ int) []byte {
	n := int64(*(*N)(p))
	if uint64(n) < 10 {
		return append(b, byte('0'+n))
	}
	return strconv.AppendInt(b, n, 10)
}

func printUint[N uint8 | uint16 | uint32 | uint64](b []byte, p unsafe.Pointer, _ int) []byte {
	return strconv.AppendUint(b, uint64(*(*N)(p)), 10)
}

func compileTuple(t reflect.Type) printer {
	type field struct {
		offset uintptr
		print  printer
	}
	var fields []field
	for f := range t.Fields() {
		fields = append(fields, field{f.Offset, printerFor(f.Type)})
	}
	return func(b []byte, p unsafe.Pointer, depth int) []byte {
		b = append(b, '(')
		for i, f := range fields {
			if i > 0 {
				b = append(b, ',')
			}
			b = f.print(b, unsafe.Add(p, f.offset), depth)
		}
		return append(b, ')')
	}
}

package javatext

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
)

// maxDepth bounds the references that a value's text follows. Only a cycle is likely to reach it.
const maxDepth = 10_000

// appendReference prints the kinds that hold other values.
func appendReference(b []byte, v reflect.Value, depth int) []byte {
	if depth == maxDepth {
		panic(fmt.Sprintf("a %s has no text, as it holds itself or is nested more than %d deep", v.Type(), maxDepth))
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return append(b, "null"...)
		}
		return appendValue(b, v.Elem(), depth+1)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]() {
			return append(b, v.Bytes()...)
		}
		b = append(b, "List("...)
		printElement := printerFor(v.Type().Elem())
		for i := range v.Len() {
			if i > 0 {
				b = append(b, ", "...)
			}
			b = printElement(b, v.Index(i).Addr().UnsafePointer(), depth+1)
		}
		return append(b, ')')
	case reflect.Map:
		var entries [][]byte
		for key, value := range v.Seq2() {
			entries = append(entries, appendValue(append(appendValue(nil, key, depth+1), " -> "...), value, depth+1))
		}
		slices.SortFunc(entries, bytes.Compare)
		return append(append(append(b, "Map("...), bytes.Join(entries, []byte(", "))...), ')')
	}
	return fmt.Append(b, v)
}

func appendValue(b []byte, v reflect.Value, depth int) []byte {
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	return printerFor(v.Type())(b, v.Addr().UnsafePointer(), depth)
}

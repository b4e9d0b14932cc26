package keyed

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

// KeyCodec turns keys into strings of bytes that are equal just when the keys are.
// As in Spark, NaN equals NaN, and 0.0 differs from -0.0.
type KeyCodec struct {
	isString bool // a key is its own encoding
	isMemory bool // a key's memory is its encoding
	parts    []keyPart
}

// keyPart is a string, a float, or a run of other bytes in a key.
type keyPart struct {
	kind         reflect.Kind
	offset, size uintptr
}

const otherBytes = reflect.Uint8

// CheckKey refuses a key type that holds pointers, whose equality means nothing across processes.
func CheckKey(t reflect.Type) error {
	if bad := walkKey(t, 0, func(keyPart) {}); bad != nil {
		return fmt.Errorf("%s cannot be a key, as %s is or holds a pointer; use strings, numbers, and structs and arrays of them", t, bad)
	}
	return nil
}

// NewKeyCodec takes a type that has passed CheckKey.
func NewKeyCodec(t reflect.Type) KeyCodec {
	var c KeyCodec
	walkKey(t, 0, func(part keyPart) {
		if part.kind != reflect.String && part.kind != reflect.Float32 && part.kind != reflect.Float64 {
			part.kind = otherBytes
			if last := len(c.parts) - 1; last >= 0 && c.parts[last].kind == otherBytes && c.parts[last].offset+c.parts[last].size == part.offset {
				c.parts[last].size += part.size
				return
			}
		}
		c.parts = append(c.parts, part)
	})
	if len(c.parts) == 1 && c.parts[0].size == t.Size() {
		c.isString, c.isMemory = c.parts[0].kind == reflect.String, c.parts[0].kind == otherBytes
	}
	return c
}

// walkKey visits the strings and numbers of a key in order. It returns the type that can be no part of one, if any.
func walkKey(t reflect.Type, offset uintptr, visit func(keyPart)) (bad reflect.Type) {
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Name != "_" && walkKey(f.Type, offset+f.Offset, visit) != nil {
				return f.Type
			}
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			if bad := walkKey(t.Elem(), offset+i*t.Elem().Size(), visit); bad != nil {
				return bad
			}
		}
	case reflect.Complex64:
		return walkKey(reflect.TypeFor[[2]float32](), offset, visit)
	case reflect.Complex128:
		return walkKey(reflect.TypeFor[[2]float64](), offset, visit)
	case reflect.Pointer, reflect.UnsafePointer, reflect.Interface, reflect.Chan, reflect.Slice, reflect.Map, reflect.Func:
		return t
	default:
		visit(keyPart{t.Kind(), offset, t.Size()})
	}
	return nil
}

// Encode returns bytes that are valid while the key and *scratch stay as they are.
func (c *KeyCodec) Encode(key unsafe.Pointer, scratch *[]byte) string {
	if c.isString {
		return *(*string)(key)
	}
	return c.encodeParts(key, scratch)
}

func (c *KeyCodec) encodeParts(key unsafe.Pointer, scratch *[]byte) string {
	if c.isMemory {
		return unsafe.String((*byte)(key), c.parts[0].size)
	}
	b := (*scratch)[:0]
	for _, part := range c.parts {
		p := unsafe.Add(key, part.offset)
		switch {
		case part.kind == reflect.String:
			b = append(binary.AppendUvarint(b, uint64(len(*(*string)(p)))), *(*string)(p)...)
		case part.kind == reflect.Float64 && math.IsNaN(*(*float64)(p)):
			b = binary.NativeEndian.AppendUint64(b, 0x7ff8<<48)
		case part.kind == reflect.Float32 && math.IsNaN(float64(*(*float32)(p))):
			b = binary.NativeEndian.AppendUint32(b, 0x7fc0<<16)
		default:
			b = append(b, unsafe.Slice((*byte)(p), part.size)...)
		}
	}
	*scratch = b
	return view(b)
}

// Decode sets a key whose strings share the memory of encoded.
func (c *KeyCodec) Decode(encoded string, key unsafe.Pointer) {
	if c.isString {
		*(*string)(key) = encoded
		return
	}
	c.decodeParts(encoded, key)
}

func (c *KeyCodec) decodeParts(encoded string, key unsafe.Pointer) {
	for _, part := range c.parts {
		p := unsafe.Add(key, part.offset)
		if part.kind != reflect.String {
			encoded = encoded[copy(unsafe.Slice((*byte)(p), part.size), encoded):]
			continue
		}
		length, start := binary.Uvarint(unsafe.Slice(unsafe.StringData(encoded), len(encoded)))
		end := start + int(length)
		*(*string)(p), encoded = encoded[start:end], encoded[end:]
	}
}

// view returns b as a string, which is valid while b stays as it is.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func memoryOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

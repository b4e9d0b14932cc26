package keyed

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

// keyCodec turns keys into strings of bytes that are equal just when the keys are.
// As in Spark, NaN equals NaN, and 0.0 differs from -0.0.
type keyCodec[K any] struct {
	isString bool // K is its own encoding
	isMemory bool // K's memory is its encoding
	parts    []keyPart
}

// keyPart is a string, a float, or a run of other bytes in a key.
type keyPart struct {
	kind         reflect.Kind
	offset, size uintptr
}

const otherBytes = reflect.Uint8

// CheckKey refuses a key type that holds pointers, whose equality means nothing across processes.
func CheckKey[K comparable]() error {
	_, err := newKeyCodec[K]()
	return err
}

func newKeyCodec[K any]() (keyCodec[K], error) {
	t := reflect.TypeFor[K]()
	var c keyCodec[K]
	if bad := c.addParts(t, 0); bad != nil {
		return c, fmt.Errorf("%s cannot be a key, as %s is or holds a pointer; use strings, numbers, and structs and arrays of them", t, bad)
	}
	if len(c.parts) == 1 && c.parts[0].size == t.Size() {
		c.isString, c.isMemory = c.parts[0].kind == reflect.String, c.parts[0].kind == otherBytes
	}
	return c, nil
}

// addParts returns the type that it cannot handle, if any.
func (c *keyCodec[K]) addParts(t reflect.Type, offset uintptr) (bad reflect.Type) {
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Name != "_" && c.addParts(f.Type, offset+f.Offset) != nil {
				return f.Type
			}
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			if bad := c.addParts(t.Elem(), offset+i*t.Elem().Size()); bad != nil {
				return bad
			}
		}
	case reflect.Complex64:
		return c.addParts(reflect.TypeFor[[2]float32](), offset)
	case reflect.Complex128:
		return c.addParts(reflect.TypeFor[[2]float64](), offset)
	case reflect.String, reflect.Float32, reflect.Float64:
		c.parts = append(c.parts, keyPart{t.Kind(), offset, t.Size()})
	case reflect.Pointer, reflect.UnsafePointer, reflect.Interface, reflect.Chan:
		return t
	default:
		if last := len(c.parts) - 1; last >= 0 && c.parts[last].kind == otherBytes && c.parts[last].offset+c.parts[last].size == offset {
			c.parts[last].size += t.Size()
		} else {
			c.parts = append(c.parts, keyPart{otherBytes, offset, t.Size()})
		}
	}
	return nil
}

// encode returns bytes that are valid while *key and *scratch stay as they are.
func (c *keyCodec[K]) encode(key *K, scratch *[]byte) string {
	if c.isString {
		return *(*string)(unsafe.Pointer(key))
	}
	return c.encodeParts(key, scratch)
}

func (c *keyCodec[K]) encodeParts(key *K, scratch *[]byte) string {
	if c.isMemory {
		return view(memoryOf(key))
	}
	b := (*scratch)[:0]
	for _, part := range c.parts {
		p := unsafe.Add(unsafe.Pointer(key), part.offset)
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

// decode sets a key whose strings share the memory of encoded.
func (c *keyCodec[K]) decode(encoded string, key *K) {
	if c.isString {
		*(*string)(unsafe.Pointer(key)) = encoded
		return
	}
	c.decodeParts(encoded, key)
}

func (c *keyCodec[K]) decodeParts(encoded string, key *K) {
	for _, part := range c.parts {
		p := unsafe.Add(unsafe.Pointer(key), part.offset)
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

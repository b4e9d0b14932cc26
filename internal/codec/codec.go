// Package codec copies Go values to bytes and back, between processes of one binary.
//
// It keeps unexported fields, nil apart from empty, the dynamic types of
// interfaces, and pointers and maps that are shared or cyclic. Slices are copied
// up to their length, each on its own, and a pointer into another value becomes
// a pointer to a copy. Fields tagged `codec:"-"`, locks and pools arrive as zero.
//
// Types and functions that capture nothing travel as their place in the
// binary. A function that captures variables is refused, unless [Bind] has
// described it. So are channels, unsafe pointers and memory budgets, unless nil.
//
// The bytes hold memory layouts and addresses, so they must come from the same
// binary. A decoder notices input that is cut short, but is no defence against forgery.
package codec

import (
	"context"
	"reflect"
	"unsafe"
)

// Portable is a pointer type that travels as a Proxy, not as what it points to.
type Portable interface{ Proxy() Proxy }

// Proxy is plain data from which the receiver gets its own value.
type Proxy interface {
	// Restore gets the context that was given to Unmarshal.
	Restore(ctx context.Context) (any, error)
}

// Marshal encodes a value with its type. A refusal is an *Error.
func Marshal(value any) ([]byte, error) {
	var e Encoder
	err := For[any]().Append(&e, &value)
	return e.Bytes, err
}

// MarshalListing is Marshal that also returns where the code of each function in the value begins.
func MarshalListing(value any) (data []byte, functions []uintptr, err error) {
	e := Encoder{functions: []uintptr{}}
	err = For[any]().Append(&e, &value)
	return e.Bytes, e.functions, err
}

// Unmarshal decodes what Marshal made. The result does not refer to data.
func Unmarshal(ctx context.Context, data []byte) (any, error) {
	var value any
	d := Decoder{ctx: ctx, Rest: data}
	if err := For[any]().Read(&d, &value); err != nil {
		return nil, err
	}
	return value, nil
}

// Type encodes values of one type by their addresses. It is safe for concurrent use.
type Type struct{ plan *plan }

// Of returns the codec of a type, which is built once.
func Of(t reflect.Type) Type { return Type{planFor(t)} }

// Flat reports whether the type holds no pointers, so that its encoding is its memory.
func (t Type) Flat() bool { return t.plan.flat }

// Immutable reports whether the type holds no pointers but strings, so that assignment is a full copy.
func (t Type) Immutable() bool { return t.plan.immutable }

// AppendAt encodes a value, independently of those before it.
func (t Type) AppendAt(e *Encoder, value unsafe.Pointer) error {
	t.plan.encode(e, value)
	return e.finish()
}

// ReadAt decodes the next value into one that is zero.
func (t Type) ReadAt(d *Decoder, value unsafe.Pointer) error {
	t.plan.decode(d, value)
	return d.finish()
}

// Codec is a Type that the compiler knows.
type Codec[T any] struct{ Type }

// For returns the codec of T.
func For[T any]() Codec[T] { return Codec[T]{Of(reflect.TypeFor[T]())} }

// Append encodes a value, independently of those before it.
func (c Codec[T]) Append(e *Encoder, value *T) error { return c.AppendAt(e, unsafe.Pointer(value)) }

// Read decodes the next value.
func (c Codec[T]) Read(d *Decoder, value *T) error {
	var zero T
	*value = zero
	return c.ReadAt(d, unsafe.Pointer(value))
}

// Copier makes deep copies. It belongs to one goroutine.
type Copier[T any] struct {
	codec   Codec[T]
	encoder Encoder
	decoder Decoder
}

// NewCopier returns a copier of T.
func NewCopier[T any]() *Copier[T] {
	return &Copier[T]{codec: For[T](), encoder: Encoder{copying: true}}
}

// Copy sets *to to a value that shares no data with *from, not even the bytes of
// its strings. What cannot travel is no data: it is shared, and never refused.
func (c *Copier[T]) Copy(to, from *T) error {
	if c.codec.Flat() {
		*to = *from
		return nil
	}
	c.encoder.Bytes, c.encoder.kept = c.encoder.Bytes[:0], c.encoder.kept[:0]
	if err := c.codec.Append(&c.encoder, from); err != nil {
		return err
	}
	c.decoder.Rest, c.decoder.kept = c.encoder.Bytes, c.encoder.kept
	return c.codec.Read(&c.decoder, to)
}

// Package thrift walks messages in Thrift's compact protocol without allocating.
package thrift

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// The wire types.
const (
	kindTrue = iota + 1
	kindFalse
	kindByte
	kindInt16
	kindInt32
	kindInt64
	kindDouble
	kindBinary
	kindList
	kindSet
	kindMap
	kindStruct
)

const maxDepth = 32

var errMalformed = errors.New("malformed Thrift data")

// Field is a member of a struct. The zero Field stands before the first.
type Field struct {
	ID   int
	kind byte
}

// Reader reads one message. After a failure it reads zeros, so Err is checked once, at the end.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a reader at the first field of the struct that data begins with.
func NewReader(data []byte) Reader { return Reader{rest: data} }

// Err returns the first failure: io.ErrUnexpectedEOF if more data might have helped.
func (r *Reader) Err() error { return r.err }

// Unread returns the number of bytes left.
func (r *Reader) Unread() int { return len(r.rest) }

// Next moves f to the next field of the current struct, or reports false at its end.
func (r *Reader) Next(f *Field) bool {
	header := r.byte()
	if header == 0 {
		return false
	}
	if f.kind = header & 15; header>>4 != 0 {
		f.ID += int(header >> 4)
	} else {
		f.ID = int(r.varint())
	}
	return r.err == nil
}

// Int32 reads an i32 field.
func (r *Reader) Int32(f Field) int32 {
	n := r.varint()
	if f.kind != kindInt32 || n < math.MinInt32 || n > math.MaxInt32 {
		r.fail(errMalformed)
	}
	return int32(n)
}

// Bool reads a bool field.
func (r *Reader) Bool(f Field) bool {
	if f.kind != kindTrue && f.kind != kindFalse {
		r.fail(errMalformed)
	}
	return f.kind == kindTrue
}

// Enter begins a struct field, and returns the Field to walk it with.
func (r *Reader) Enter(f Field) Field {
	if f.kind != kindStruct {
		r.fail(errMalformed)
	}
	return Field{}
}

// Skip passes over a field's value.
func (r *Reader) Skip(f Field) { r.skip(f.kind, 0) }

func (r *Reader) skip(kind byte, depth int) {
	if depth > maxDepth {
		r.fail(errMalformed)
		return
	}
	switch kind {
	case kindTrue, kindFalse:
	case kindByte:
		r.discard(1)
	case kindInt16, kindInt32, kindInt64:
		r.uvarint()
	case kindDouble:
		r.discard(8)
	case kindBinary:
		r.discard(r.uvarint())
	case kindList, kindSet:
		header := r.byte()
		n := uint64(header >> 4)
		if n == 15 {
			n = r.uvarint()
		}
		r.skipElements(n, depth, header&15)
	case kindMap:
		if n := r.uvarint(); n > 0 {
			kinds := r.byte()
			r.skipElements(n, depth, kinds>>4, kinds&15)
		}
	case kindStruct:
		for f := (Field{}); r.Next(&f); {
			r.skip(f.kind, depth+1)
		}
	default:
		r.fail(errMalformed)
	}
}

func (r *Reader) skipElements(n uint64, depth int, kinds ...byte) {
	for ; n > 0 && r.err == nil; n-- {
		for _, kind := range kinds {
			if kind == kindTrue || kind == kindFalse { // Only a field keeps its truth in its type.
				kind = kindByte
			}
			r.skip(kind, depth+1)
		}
	}
}

func (r *Reader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

func (r *Reader) discard(n uint64) {
	if n > uint64(len(r.rest)) {
		r.fail(io.ErrUnexpectedEOF)
		return
	}
	r.rest = r.rest[n:]
}

func (r *Reader) byte() (b byte) {
	if len(r.rest) > 0 {
		b = r.rest[0]
	}
	r.discard(1)
	return b
}

func (r *Reader) uvarint() uint64 {
	n, size := binary.Uvarint(r.rest)
	switch {
	case size == 0:
		r.fail(io.ErrUnexpectedEOF)
	case size < 0:
		r.fail(errMalformed)
	default:
		r.rest = r.rest[size:]
	}
	return n
}

func (r *Reader) varint() int64 {
	n := r.uvarint()
	return int64(n>>1) ^ -int64(n&1)
}

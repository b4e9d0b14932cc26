// Package vector holds columns of values in Arrow's memory layout.
//
// A Vector is flat, or encoded as codes into a flat dictionary; a constant is
// the dictionary's first row repeated. An encoded vector's NULLs are entries of
// its dictionary, so any function of the entries is a function of the rows.
//
// A vector that a function returns or is handed is only lent: it must not be
// changed, and is valid until its producer's next call. Append makes a copy
// that lasts. A producer reuses its own vector through Reset.
package vector

import (
	"sync/atomic"
	"unsafe"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
)

// Layout is how a flat vector stores one value.
type Layout uint8

// The layouts, each with the Go type of its values.
const (
	Bools    Layout = iota // bool; also for the type of a bare NULL
	Int8s                  // int8
	Int16s                 // int16
	Int32s                 // int32
	Int64s                 // int64
	Int128s                // decimal.Int128
	Float32s               // float32
	Float64s               // float64
	Views                  // View
	Spans                  // Span, into Children[0]; a map's child is a struct of key and value
	Structs                // nothing, but one child a field
)

var layouts = [...]Layout{
	types.KindByte: Int8s, types.KindShort: Int16s, types.KindInt: Int32s, types.KindLong: Int64s,
	types.KindDecimal: Int64s, types.KindFloat: Float32s, types.KindDouble: Float64s,
	types.KindString: Views, types.KindBinary: Views, types.KindDate: Int32s, types.KindTimestamp: Int64s,
	types.KindTimestampNTZ: Int64s, types.KindYearMonth: Int32s, types.KindDayTime: Int64s,
	types.KindArray: Spans, types.KindMap: Spans, types.KindStruct: Structs,
}

// LayoutOf returns the layout of a type. For a decimal that is Int64s, which
// each vector of more than 18 digits may widen to Int128s.
func LayoutOf(t types.Type) Layout { return layouts[t.Kind] }

// Width returns the bytes that one value takes in Data.
func (l Layout) Width() int { return int([...]uint8{1, 1, 2, 4, 8, 16, 4, 8, 16, 8, 0}[l]) }

// IsInteger reports whether the values are signed integers of at most 64 bits.
func (l Layout) IsInteger() bool { return Int8s <= l && l <= Int64s }

// Span is where one list's elements lie in the child vector.
type Span struct{ Start, Len int32 }

// Integer is a Go type of an integer layout.
type Integer interface{ int8 | int16 | int32 | int64 }

// Float is a Go type of a floating-point layout.
type Float interface{ float32 | float64 }

// Value is the Go type of any layout.
type Value interface {
	bool | Integer | Float | decimal.Int128 | View | Span
}

// Vector is one column of a batch.
type Vector struct {
	Type types.Type
	Len  int

	// A flat vector. The value under a NULL is arbitrary, but safe to read.
	Layout   Layout
	Data     []byte
	Valid    Bitmap    // nil when no row is NULL
	Buffers  [][]byte  // what views point into
	Children []*Vector // always flat

	// An encoded vector.
	Dict  *Vector // flat; nil unless the vector is encoded
	Codes []int32 // rows of Dict; nil for a constant

	// ID, unless 0, promises that this flat vector never changes, so that work on its rows can be cached.
	ID uint64 `codec:"-"`

	borrowed   bool    // Buffers, or a list's child, belong to another vector
	spareValid Bitmap  `codec:"-"`
	spareCodes []int32 `codec:"-"`
}

var lastID atomic.Uint64

// NewID returns an ID that no other vector of this process has.
func NewID() uint64 { return lastID.Add(1) }

// New returns a flat vector of n rows, none of them NULL.
func New(t types.Type, n int) *Vector { return new(Vector).Reset(t, n) }

// Of returns a flat vector of the given values.
func Of[T Value](t types.Type, values ...T) *Vector {
	v := new(Vector)
	if _, wide := any(values).([]decimal.Int128); wide {
		copy(v.ResetWide(t, len(values)).Values[T](), values)
		v.Narrow()
	} else {
		copy(v.Reset(t, len(values)).Values[T](), values)
	}
	return v
}

// OfStrings returns a flat STRING vector.
func OfStrings(values ...string) *Vector {
	v := New(types.String, len(values))
	for i, s := range values {
		v.SetBytes(i, []byte(s))
	}
	return v
}

// Nulls returns a flat vector of n NULLs.
func Nulls(t types.Type, n int) *Vector {
	v := New(t, 0)
	v.AppendNulls(n)
	return v
}

// Reset makes v a flat vector of n rows, none NULL, in its old storage, and returns it.
// The caller sets every row. A struct's children are reset too, and a list's child is emptied.
func (v *Vector) Reset(t types.Type, n int) *Vector {
	v.resetShallow(t, LayoutOf(t), n)
	switch v.Layout {
	case Structs:
		for i, child := range v.ownChildren(len(t.Fields)) {
			child.Reset(t.Fields[i].Type, n)
		}
	case Spans:
		v.ownChildren(1)[0].Reset(t.Element(), 0)
	}
	return v
}

// ResetWide is Reset for a decimal that needs 128 bits.
func (v *Vector) ResetWide(t types.Type, n int) *Vector {
	v.resetShallow(t, Int128s, n)
	return v
}

func (v *Vector) resetShallow(t types.Type, layout Layout, n int) {
	v.Type, v.Layout, v.Len = t, layout, n
	v.Data = memory.Resize(v.Data, n*layout.Width())
	v.Dict, v.Codes, v.ID = nil, nil, 0
	if v.Valid != nil {
		v.spareValid, v.Valid = v.Valid, nil
	}
	if v.borrowed {
		v.Buffers, v.Children, v.borrowed = nil, nil, false
	} else if last := len(v.Buffers) - 1; last >= 0 {
		v.Buffers[0] = v.Buffers[last][:0]
		clear(v.Buffers[1:])
		v.Buffers = v.Buffers[:1]
	}
}

func (v *Vector) ownChildren(n int) []*Vector {
	for len(v.Children) < n {
		v.Children = append(v.Children, new(Vector))
	}
	v.Children = v.Children[:n]
	return v.Children
}

// Borrow makes v's views or spans refer to the bytes or elements of src, until the next Reset.
// Nothing can then be added to v.
func (v *Vector) Borrow(src *Vector) {
	v.Buffers, v.Children, v.borrowed = src.Buffers, src.Children, true
}

// SetDictionary makes v the rows of dict that codes names, and returns it. It copies neither.
func (v *Vector) SetDictionary(dict *Vector, codes []int32) *Vector {
	if codes == nil {
		codes = []int32{}
	}
	v.SetConstant(dict, len(codes)).Codes = codes
	return v
}

// SetConstant makes v the first row of the flat vector value, n times, and returns it.
func (v *Vector) SetConstant(value *Vector, n int) *Vector {
	v.resetShallow(value.Type, value.Layout, 0)
	v.Len, v.Dict = n, value
	return v
}

// IsConstant reports whether v is encoded as one repeated value.
func (v *Vector) IsConstant() bool { return v.Dict != nil && v.Codes == nil }

// Base returns the flat vector that holds v's values: its dictionary, or v itself.
func (v *Vector) Base() *Vector {
	if v.Dict != nil {
		return v.Dict
	}
	return v
}

// At returns the flat vector and the row in it that hold v's row i.
func (v *Vector) At(i int) (*Vector, int) {
	switch {
	case v.Dict == nil:
		return v, i
	case v.Codes == nil:
		return v.Dict, 0
	}
	return v.Dict, int(v.Codes[i])
}

// Values returns a flat vector's values. T must be as wide as the layout.
func (v *Vector) Values[T Value]() []T {
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(v.Data))), uintptr(len(v.Data))/unsafe.Sizeof(value))
}

// Int returns row i of a flat vector with an integer layout.
func (v *Vector) Int(i int) int64 {
	switch v.Layout {
	case Int8s:
		return int64(v.Values[int8]()[i])
	case Int16s:
		return int64(v.Values[int16]()[i])
	case Int32s:
		return int64(v.Values[int32]()[i])
	}
	return v.Values[int64]()[i]
}

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool {
	flat, row := v.At(i)
	return flat.Valid != nil && !flat.Valid.Has(row)
}

// SetNull makes a flat vector's row i NULL.
func (v *Vector) SetNull(i int) {
	v.Validity().Clear(i)
	if v.Layout == Views || v.Layout == Spans {
		width := v.Layout.Width()
		clear(v.Data[i*width : (i+1)*width])
	}
}

// Blank makes every string or list in a flat vector empty, so that rows left unset are safe to read.
func (v *Vector) Blank() {
	clear(v.Data)
	if v.Layout == Structs {
		for _, child := range v.Children {
			child.Blank()
		}
	}
}

// Validity returns a flat vector's Valid bitmap for changing, made all ones if there was none.
func (v *Vector) Validity() Bitmap {
	if v.Valid == nil {
		v.Valid = memory.Resize(v.spareValid, Words(v.Len))
		v.Valid.Fill()
	}
	return v.Valid
}

// AddNulls makes NULL each row that valid, which may be nil, marks so.
func (v *Vector) AddNulls(valid Bitmap) {
	if valid != nil {
		for i, word := range v.Validity() {
			v.Valid[i] = word & valid[i]
		}
	}
}

// Size returns the bytes that a flat vector holds.
func (v *Vector) Size() int64 {
	size := int64(unsafe.Sizeof(*v)) + int64(cap(v.Data)+8*cap(v.Valid))
	for _, buffer := range v.Buffers {
		size += int64(cap(buffer))
	}
	for _, child := range v.Children {
		size += child.Size()
	}
	return size
}

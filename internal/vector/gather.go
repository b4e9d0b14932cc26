package vector

import (
	"sync/atomic"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
)

var identity atomic.Pointer[[]int32]

// AllRows returns 0, 1, ..., n-1, which the caller must not change.
func AllRows(n int) []int32 {
	if known := identity.Load(); known != nil && n <= len(*known) {
		return (*known)[:n:n]
	}
	rows := make([]int32, max(n, BatchRows))
	for i := range rows {
		rows[i] = int32(i)
	}
	if n <= 16*BatchRows {
		identity.Store(&rows)
	}
	return rows[:n:n]
}

// Count returns the number of selected rows out of n, where nil selects all.
func Count(n int, rows []int32) int {
	if rows == nil {
		return n
	}
	return len(rows)
}

// Gather makes v the given rows of src, and returns it. An encoded src stays
// encoded. Strings and list elements are shared with src, which must not be v.
func (v *Vector) Gather(src *Vector, rows []int32) *Vector {
	switch {
	case src.Dict == nil:
		return v.gatherFlat(src, rows)
	case src.Codes == nil:
		return v.SetConstant(src.Dict, len(rows))
	}
	v.spareCodes = memory.Resize(v.spareCodes, len(rows))
	Take(v.spareCodes, src.Codes, rows)
	return v.SetDictionary(src.Dict, v.spareCodes)
}

// SharesCodes reports whether two vectors are encoded by the very same codes, as the columns of a join's table are.
func (v *Vector) SharesCodes(other *Vector) bool {
	return len(v.Codes) > 0 && len(v.Codes) == len(other.Codes) && &v.Codes[0] == &other.Codes[0]
}

// Flat returns v if it is flat, and otherwise its rows decoded into scratch.
func (v *Vector) Flat(scratch *Vector) *Vector {
	if v.Dict == nil {
		return v
	}
	return scratch.gatherFlat(v.Dict, scratch.baseRows(v, nil))
}

// baseRows returns where the given rows of src, or all for nil, lie in src.Base().
func (v *Vector) baseRows(src *Vector, rows []int32) []int32 {
	switch {
	case src.Dict == nil:
		return rows
	case src.Codes == nil:
		v.spareCodes = memory.Resize(v.spareCodes, Count(src.Len, rows))
		clear(v.spareCodes)
	case rows == nil:
		return src.Codes
	default:
		v.spareCodes = memory.Resize(v.spareCodes, len(rows))
		Take(v.spareCodes, src.Codes, rows)
	}
	return v.spareCodes
}

func (v *Vector) gatherFlat(src *Vector, rows []int32) *Vector {
	v.resetShallow(src.Type, src.Layout, len(rows))
	v.takeValues(0, src, rows)
	v.takeNulls(0, src, rows)
	switch src.Layout {
	case Views, Spans:
		v.Borrow(src)
	case Structs:
		for i, child := range v.ownChildren(len(src.Children)) {
			child.gatherFlat(src.Children[i], rows)
		}
	}
	return v
}

// takeValues copies the given rows of a flat vector of the same layout to the rows from at on.
func (v *Vector) takeValues(at int, src *Vector, rows []int32) {
	switch src.Layout.Width() {
	case 1:
		Take(v.Values[int8]()[at:], src.Values[int8](), rows)
	case 2:
		Take(v.Values[int16]()[at:], src.Values[int16](), rows)
	case 4:
		Take(v.Values[int32]()[at:], src.Values[int32](), rows)
	case 8:
		Take(v.Values[int64]()[at:], src.Values[int64](), rows)
	case 16:
		Take(v.Values[View]()[at:], src.Values[View](), rows)
	}
}

func (v *Vector) takeNulls(at int, src *Vector, rows []int32) {
	if src.Valid == nil {
		return
	}
	var valid [BatchRows / 64]uint64
	for ; len(rows) > 0; at += BatchRows {
		some := rows[:min(len(rows), BatchRows)]
		simd.TakeBits(valid[:], src.Valid, some)
		v.copyNulls(at, valid[:], len(some))
		rows = rows[len(some):]
	}
}

// copyNulls makes NULL those of the n rows from at on that valid, which may be nil, marks so.
// If there are none, v gains no bitmap, and so stays on the faster paths.
func (v *Vector) copyNulls(at int, valid Bitmap, n int) {
	for i := 0; valid != nil && i < n; i += 64 {
		nulls := valid.Unset(i>>6, n)
		if nulls == 0 {
			continue
		}
		words, shift := v.Validity()[(at+i)>>6:], at&63
		words[0] &^= nulls << shift
		if carried := nulls >> (64 - shift); carried != 0 {
			words[1] &^= carried
		}
	}
}

// Take sets dst[i] to src[rows[i]]. dst may be rows itself, or src if rows ascends.
func Take[T Value | uint64](dst, src []T, rows []int32) {
	dst = dst[:len(rows)]
	for len(rows) >= 4 && len(dst) >= 4 {
		dst[0], dst[1], dst[2], dst[3] = src[uint32(rows[0])], src[uint32(rows[1])], src[uint32(rows[2])], src[uint32(rows[3])]
		dst, rows = dst[4:], rows[4:]
	}
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// Slice makes v the rows of a flat vector from start, a multiple of 64, up to end, and returns it.
// It copies nothing, so v is only ever used for slices.
func (v *Vector) Slice(src *Vector, start, end int) *Vector {
	width, children := src.Layout.Width(), src.Children
	if src.Layout == Structs {
		children = v.ownChildren(len(src.Children))
		for i, child := range children {
			child.Slice(src.Children[i], start, end)
		}
	}
	*v = Vector{Type: src.Type, Len: end - start, Layout: src.Layout, Data: src.Data[start*width : end*width], Buffers: src.Buffers, Children: children}
	if src.Valid != nil {
		v.Valid = src.Valid[start>>6 : Words(end)]
	}
	return v
}

// Int64s returns the values of a vector of integers or booleans, decoded and widened into scratch if need be.
// The values of its NULLs are arbitrary.
func (v *Vector) Int64s(scratch *[]int64) []int64 {
	base := v.Base()
	if v.Dict == nil && v.Layout == Int64s {
		return v.Values[int64]()
	}
	*scratch = memory.Resize(*scratch, v.Len)
	switch base.Layout {
	case Bools, Int8s:
		widen(*scratch, base.Values[int8](), v)
	case Int16s:
		widen(*scratch, base.Values[int16](), v)
	case Int32s:
		widen(*scratch, base.Values[int32](), v)
	default:
		widen(*scratch, base.Values[int64](), v)
	}
	return *scratch
}

func widen[T Integer](dst []int64, values []T, v *Vector) {
	switch {
	case v.Dict == nil:
		for i, value := range values[:len(dst)] {
			dst[i] = int64(value)
		}
	case v.Codes == nil:
		for i := range dst {
			dst[i] = int64(values[0])
		}
	default:
		for i, code := range v.Codes[:len(dst)] {
			dst[i] = int64(values[code])
		}
	}
}

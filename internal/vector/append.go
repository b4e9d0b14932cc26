package vector

import (
	"slices"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/parallel"
)

// Append adds the given rows of src, or all for nil, to the flat vector v.
// It copies everything, so v does not depend on src afterwards.
func (v *Vector) Append(src *Vector, rows []int32) {
	rows, src = v.baseRows(src, rows), src.Base()
	if src.Layout == Int128s {
		v.Widen()
	}
	if rows == nil && !v.copiesWhole(src) {
		rows = AllRows(src.Len)
	}
	at := v.Grow(Count(src.Len, rows))
	switch {
	case rows == nil:
		copy(v.Data[at*v.Layout.Width():], src.Data)
		v.copyNulls(at, src.Valid, src.Len)
	case v.Layout == src.Layout:
		v.takeValues(at, src, rows)
	default:
		for i, row := range rows {
			v.SetDecimal(at+i, src.Decimal(int(row)))
		}
	}
	v.takeNulls(at, src, rows)
	switch v.Layout {
	case Views:
		v.copyStrings(at, src.Buffers)
	case Spans:
		v.copyElements(at, src.Children[0])
	case Structs:
		for i, child := range v.Children {
			child.Append(src.Children[i], rows)
		}
	}
}

// copiesWhole reports whether all of src's storage, as it is, is what v needs.
func (v *Vector) copiesWhole(src *Vector) bool {
	hasOtherLength := func(field *Vector) bool { return field.Len != src.Len }
	return v.Layout == src.Layout && (v.Layout != Structs || !slices.ContainsFunc(src.Children, hasOtherLength))
}

// Grow adds n rows to a flat vector, for the caller to set, and returns the first. It leaves children alone.
func (v *Vector) Grow(n int) (at int) {
	at, v.Len = v.Len, v.Len+n
	if size := v.Len * v.Layout.Width(); size <= cap(v.Data) {
		v.Data = v.Data[:size]
	} else {
		v.Data = memory.Extend(v.Data, size)
	}
	if v.Valid != nil && n > 0 {
		v.Valid = memory.Extend(v.Valid, Words(v.Len))
		v.Valid[at>>6] |= ^uint64(0) << (uint(at) & 63)
		v.Valid[at>>6+1:].Fill()
	}
	return at
}

func (v *Vector) copyStrings(at int, buffers [][]byte) {
	if len(buffers) == 0 {
		return
	}
	for views := v.Values[View]()[at:]; len(views) > 0; {
		// An offset has 32 bits.
		const mostBytes = 1 << 30
		n, bytes := 0, 0
		for ; n < len(views) && bytes < mostBytes; n++ {
			length := views[n].Len()
			bytes += length * Bit(length > MaxInline)
		}
		if bytes > 0 {
			v.pack(views[:n], buffers, v.makeRoom(bytes))
		}
		views = views[n:]
	}
}

// pack moves the long strings of some views into a buffer that has room.
func (v *Vector) pack(views []View, buffers [][]byte, target int) {
	// A copy of 16 bytes needs no call.
	type piece = [16]byte
	const copied = 4 * len(piece{})
	packed := v.Buffers[target]
	for some := range slices.Chunk(views, touchedAtOnce) {
		touch(some, AllRows(len(some)), buffers)
		for i, view := range some {
			n, at := view.Len(), len(packed)
			if n <= MaxInline {
				continue
			}
			some[i].Tail = uint64(target) | uint64(at)<<32
			if text := buffers[uint32(view.Tail)][view.Tail>>32:]; n <= copied && len(text) >= copied && cap(packed)-at >= copied {
				from, to := (*[4]piece)(unsafe.Pointer(&text[0])), (*[4]piece)(unsafe.Pointer(&packed[:at+1][at]))
				to[0] = from[0]
				if to[1] = from[1]; n > copied/2 {
					to[2] = from[2]
					to[3] = from[3]
				}
				packed = packed[:at+n]
			} else {
				packed = append(packed, text[:n]...)
			}
		}
	}
	v.Buffers[target] = packed
}

// touchedAtOnce is how many strings fit in the CPU's nearest cache.
const touchedAtOnce = 128

// touch reads a byte of some long strings. No branch waits for those, so their cache misses overlap.
//
//go:noinline
func touch(views []View, rows []int32, buffers [][]byte) (sum byte) { //nolint:unparam // Without the sum, the compiler drops the reads.
	for _, row := range rows {
		if view := views[row]; view.Len() > MaxInline {
			buffer := buffers[uint32(view.Tail)]
			sum += buffer[view.Tail>>32] + buffer[int(view.Tail>>32)+view.Len()-1]
		}
	}
	return sum
}

func (v *Vector) copyElements(at int, elements *Vector) {
	child, spans := v.Children[0], v.Values[Span]()[at:]
	total, inOrder := 0, true
	for _, span := range spans {
		total, inOrder = total+int(span.Len), inOrder && (span.Len == 0 || int(span.Start) == total)
	}
	var rows []int32
	if !inOrder || total < elements.Len {
		rows = make([]int32, total)
	}
	done := 0
	for i, span := range spans {
		spans[i].Start = int32(child.Len + done)
		for element := int32(0); rows != nil && element < span.Len; element++ {
			rows[done+int(element)] = span.Start + element
		}
		done += int(span.Len)
	}
	child.Append(elements, rows)
}

// AppendNulls adds n NULLs to a flat vector.
func (v *Vector) AppendNulls(n int) {
	at := v.Grow(n)
	clear(v.Data[at*v.Layout.Width():])
	for i := at; i < v.Len; i++ {
		v.Validity().Clear(i)
	}
	if v.Layout == Structs {
		for _, child := range v.Children {
			child.AppendNulls(n)
		}
	}
}

// Clone returns a flat copy of the given rows, or all for nil.
func (v *Vector) Clone(rows []int32) *Vector {
	clone := New(v.Type, 0)
	clone.Append(v, rows)
	clone.spareCodes = nil
	return clone
}

// Concat returns flat vectors, at least one, end to end.
// It shares their strings, so they must not change afterwards.
func Concat(parts []*Vector, crew parallel.Crew) *Vector {
	all := New(parts[0].Type, 0)
	starts, firstBuffers := make([]int, len(parts)+1), make([]int, len(parts)+1)
	for i, part := range parts {
		starts[i+1], firstBuffers[i+1] = starts[i]+part.Len, firstBuffers[i]+len(part.Buffers)
	}
	total, width := starts[len(parts)], all.Layout.Width()
	if all.Layout > Views || slices.ContainsFunc(parts, func(part *Vector) bool { return part.Layout != all.Layout || part.Dict != nil }) {
		all.Reset(all.Type, total).Reset(all.Type, 0)
		for _, part := range parts {
			all.Append(part, nil)
		}
		return all
	}
	all.Len, all.Data = total, memory.Uncleared[byte](total*width)
	const leastBytes = 64 << 10
	min(crew, parallel.Crew(len(all.Data)/leastBytes)).Each(len(parts), func(i int) {
		if all.Layout != Views {
			copy(all.Data[starts[i]*width:starts[i+1]*width], parts[i].Data)
			return
		}
		views, firstBuffer := all.Values[View]()[starts[i]:], uint64(firstBuffers[i])
		for row, view := range parts[i].Values[View]()[:parts[i].Len] {
			views[row] = View{view.Head, view.Tail + firstBuffer*uint64(Bit(view.Len() > MaxInline))}
		}
	})
	for i, part := range parts {
		all.copyNulls(starts[i], part.Valid, part.Len)
		all.Buffers = append(all.Buffers, part.Buffers...)
	}
	return all
}

package arrowconv

import "github.com/gosql/gosql/internal/vector"

// PackBytes returns a copy of a flat vector's strings, end to end, without those under NULLs. It is never nil.
func PackBytes(v *vector.Vector) []byte {
	views, size := v.Values[vector.View](), 0
	for i := range views {
		if !v.IsNull(i) {
			size += views[i].Len()
		}
	}
	packed := make([]byte, 0, size)
	for i := range views {
		if !v.IsNull(i) {
			packed = append(packed, views[i].Bytes(v.Buffers)...)
		}
	}
	return packed
}

// PackElements returns the elements of a flat vector's lists or maps, end to end,
// without those under NULLs. The result shares their strings and inner lists.
func PackElements(v *vector.Vector) *vector.Vector {
	var rows []int32
	for i, span := range v.Values[vector.Span]() {
		if !v.IsNull(i) {
			for element := range span.Len {
				rows = append(rows, span.Start+element)
			}
		}
	}
	return new(vector.Vector).Gather(v.Children[0], rows)
}

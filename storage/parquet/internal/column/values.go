package column

import (
	"slices"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

// values gathers a leaf's values, with no gaps for NULLs, in the layout of a flat vector.
type values struct {
	node   *footer.Node
	layout vector.Layout
	data   []byte
	heap   encoding.Heap

	picked []byte
	views  []vector.View
}

// reset empties v. Views into the given buffers can then be added as they are.
func (v *values) reset(node *footer.Node, buffers [][]byte) {
	v.node, v.layout, v.data = node, layoutOf(node), v.data[:0]
	v.heap.Reset(buffers)
}

// grow appends n values for the caller to set.
func (v *values) grow(n int) []byte {
	at, size := len(v.data), n*v.layout.Width()
	v.data = slices.Grow(v.data, size)[:at+size]
	return v.data[at:]
}

// addFixed consumes n values, and appends those at picks, or all for nil.
func (v *values) addFixed(decoder encoding.Fixed, n int, picks []int32) error {
	plain, err := decoder.Read(n)
	switch width := v.node.Leaf.Width; {
	case err != nil:
		return err
	case picks != nil && isVerbatim(v.node):
		take(v.grow(len(picks)), plain, width, picks)
		return nil
	case picks != nil:
		v.picked = memory.Resize(v.picked, len(picks)*width)
		take(v.picked, plain, width, picks)
		plain = v.picked
	}
	return v.addPlain(plain)
}

// addStrings is addFixed for byte arrays.
func (v *values) addStrings(decoder encoding.Strings, n int, picks []int32) error {
	if picks == nil && v.layout == vector.Views {
		return decoder.Read(encoding.As[vector.View](v.grow(n)), &v.heap)
	}
	v.views = memory.Resize(v.views, n)
	if err := decoder.Read(v.views, &v.heap); err != nil {
		return err
	}
	if picks == nil {
		picks = vector.AllRows(n)
	}
	dst := v.grow(len(picks))
	if v.layout == vector.Views {
		vector.Take(encoding.As[vector.View](dst), v.views, picks)
		return nil
	}
	for i, pick := range picks {
		if err := v.setDecimal(dst, i, v.views[pick].Bytes(v.heap.Buffers)); err != nil {
			return err
		}
	}
	return nil
}

// addEntries appends the entries of a dictionary that codes names.
func (v *values) addEntries(dictionary *vector.Vector, codes []int32) {
	dst := v.grow(len(codes))
	if dictionary.Layout == v.layout {
		take(dst, dictionary.Data, v.layout.Width(), codes)
		return
	}
	wide := encoding.As[decimal.Int128](dst) // The dictionary was narrowed.
	for i, code := range codes {
		wide[i] = dictionary.Decimal(int(code))
	}
}

// finish makes dst a vector of n rows, which are the values in turn but where valid, unless nil, marks a NULL.
func (v *values) finish(dst *vector.Vector, n int, valid vector.Bitmap) *vector.Vector {
	if count := len(v.data) / v.layout.Width(); count < n {
		v.grow(n - count)
		switch v.layout.Width() {
		case 1:
			encoding.Spread(encoding.As[int8](v.data), count, valid, 0)
		case 2:
			encoding.Spread(encoding.As[int16](v.data), count, valid, 0)
		case 4:
			encoding.Spread(encoding.As[int32](v.data), count, valid, 0)
		case 8:
			encoding.Spread(encoding.As[int64](v.data), count, valid, 0)
		default:
			encoding.Spread(encoding.As[vector.View](v.data), count, valid, vector.View{})
		}
	} else {
		valid = nil
	}
	*dst = vector.Vector{Type: v.node.Type, Len: n, Layout: v.layout, Data: v.data, Valid: valid}
	if v.layout == vector.Views {
		dst.Buffers = v.heap.Buffers
	}
	dst.Narrow()
	return dst
}

// take is vector.Take for values of any width.
func take(dst, src []byte, width int, picks []int32) {
	switch width {
	case 1:
		vector.Take(encoding.As[int8](dst), encoding.As[int8](src), picks)
	case 4:
		vector.Take(encoding.As[int32](dst), encoding.As[int32](src), picks)
	case 8:
		vector.Take(encoding.As[int64](dst), encoding.As[int64](src), picks)
	case 16:
		vector.Take(encoding.As[vector.View](dst), encoding.As[vector.View](src), picks)
	default:
		for i, pick := range picks {
			copy(dst[i*width:][:width], src[int(pick)*width:])
		}
	}
}

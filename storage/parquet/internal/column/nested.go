package column

import (
	"errors"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/encoding"
)

var (
	errShape   = errors.New("the parts of a nested column do not agree with each other")
	errNullKey = errors.New("a map has a NULL key")
)

// assemble builds a part of a nested column from the levels of its leaves. It has n
// rows: one for each entry that begins an element of the list around it, and so
// reaches the definition level inList. At the top that is 0.
func (r *Reader) assemble(n int, inList uint8) (*vector.Vector, error) {
	if r.node == nil {
		r.missing.Reset(r.typ, 0).AppendNulls(n)
		return &r.missing, nil
	}
	levels := r.guide.levels.window
	if err := r.markNulls(levels, n, inList); err != nil {
		return nil, err
	}
	if r.node.Leaf != nil {
		return r.guide.finishFlat(n, r.valid), nil
	}
	r.out = vector.Vector{Type: r.typ, Len: n, Layout: vector.LayoutOf(r.typ), Children: r.out.Children[:0]}
	if r.hasNulls {
		r.out.Valid = r.valid
	}
	if r.typ.Kind != types.KindStruct {
		var err error
		if n, err = r.findSpans(levels, inList); err != nil {
			return nil, err
		}
		inList, r.out.Data = r.node.Definition+1, encoding.As[byte](r.spans)
	}
	for _, child := range r.children {
		part, err := child.assemble(n, inList)
		if err != nil {
			return nil, err
		}
		r.out.Children = append(r.out.Children, part)
	}
	if r.typ.Kind == types.KindMap && r.children[0].children[0].hasNulls {
		return nil, errNullKey
	}
	return &r.out, nil
}

func (r *Reader) markNulls(levels []level, n int, inList uint8) error {
	r.valid = allValid(r.valid, n)
	row, nulls, node := 0, 0, r.node
	for _, entry := range levels {
		if entry.repetition > node.Repetition || entry.definition < inList {
			continue
		} else if row == n {
			return errShape
		}
		isNull := vector.Bit(entry.definition < node.Definition)
		r.valid[row>>6] &^= uint64(isNull) << (row & 63)
		row, nulls = row+1, nulls+isNull
	}
	if r.hasNulls = nulls > 0; row != n {
		return errShape
	}
	return nil
}

// findSpans finds each list's elements, and returns how many there are in all.
func (r *Reader) findSpans(levels []level, inList uint8) (int, error) {
	spans, elements, node := r.spans[:0], 0, r.node
	for _, entry := range levels {
		isElement := entry.definition > node.Definition
		switch {
		case entry.repetition <= node.Repetition && entry.definition >= inList:
			spans = append(spans, vector.Span{Start: int32(elements), Len: int32(vector.Bit(isElement))})
			elements += vector.Bit(isElement)
		case entry.repetition == node.Repetition+1:
			if !isElement || len(spans) == 0 || spans[len(spans)-1].Len == 0 {
				return 0, errShape
			}
			spans[len(spans)-1].Len++
			elements++
		}
	}
	r.spans = spans
	return elements, nil
}

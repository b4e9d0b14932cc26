package column

import (
	"errors"

	"github.com/gosql/gosql/internal/memory"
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
	// If nothing is NULL, it is left to the lists and leaves to count their rows.
	if r.hasNulls = false; r.guide.levels.mayEndIn(inList, r.node.Definition) {
		if err := r.markNulls(levels, n, inList); err != nil {
			return nil, err
		}
	} else if r.node.Leaf != nil && r.guide.levels.values != n {
		return nil, errShape
	}
	if r.node.Leaf != nil {
		return r.widened(r.guide.finishFlat(n, r.valid), nil)
	}
	r.out = vector.Vector{Type: r.typ, Len: n, Layout: vector.LayoutOf(r.typ), Children: r.out.Children[:0]}
	if r.hasNulls {
		r.out.Valid = r.valid
	}
	if r.typ.Kind != types.KindStruct {
		var err error
		if n, err = r.findSpans(levels, n, inList); err != nil {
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
	valid := allValid(r.valid, n)
	repetition, definition := r.node.Repetition, r.node.Definition
	var row int
	var nulls, anyNulls uint64
	for _, entry := range levels {
		begins := vector.Bit(entry.repetition <= repetition) & vector.Bit(entry.definition >= inList)
		nulls |= uint64(begins&vector.Bit(entry.definition < definition)) << (row & 63)
		if row += begins; row > n {
			return errShape
		} else if row&63 == 0 && nulls != 0 {
			valid[row>>6-1], anyNulls, nulls = ^nulls, nulls, 0
		}
	}
	if nulls != 0 {
		valid[row>>6] = ^nulls
	}
	if r.valid, r.hasNulls = valid, anyNulls|nulls != 0; row != n {
		return errShape
	}
	return nil
}

// findSpans finds the elements of n lists, and returns how many there are in all.
func (r *Reader) findSpans(levels []level, n int, inList uint8) (int, error) {
	// Each entry notes where the list after its own would start. The loop has no branch to mispredict.
	spans, repetition, definition := memory.Resize(r.spans, n+1), r.node.Repetition, r.node.Definition
	var row, elements, open, stray int
	spans[0].Start = 0
	for _, entry := range levels {
		begins := vector.Bit(entry.repetition <= repetition) & vector.Bit(entry.definition >= inList)
		continues, isElement := vector.Bit(entry.repetition == repetition+1), vector.Bit(entry.definition > definition)
		if row += begins; row > n {
			return 0, errShape
		}
		stray |= continues &^ (isElement & open)
		open = open&^begins | isElement&begins
		elements += isElement & (begins | continues)
		spans[row].Start = int32(elements)
	}
	if row != n || stray != 0 {
		return 0, errShape
	}
	for i := range n {
		spans[i].Len = spans[i+1].Start - spans[i].Start
	}
	r.spans = spans[:n]
	return elements, nil
}

// Package column decodes the column chunks of a Parquet file into vectors.
//
// A Reader reads nothing until it is asked for rows, and then only the pages
// that hold them, unless they are in a list. It reuses all its storage.
package column

import (
	"cmp"
	"fmt"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
	"github.com/gosql/gosql/storage/parquet/internal/page"
)

// Window is a range of the rows of a row group, at most vector.BatchRows long.
type Window struct {
	Start int64
	Len   int
	// Rows are the wanted ones, ascending and counted from Start, or nil for all.
	Rows []int32
}

func (w Window) wanted() int {
	if w.Rows == nil {
		return w.Len
	}
	return len(w.Rows)
}

// MismatchError reports a column whose type in a file is not the table's.
type MismatchError struct{ Want, Got types.Type }

func (e *MismatchError) Error() string {
	return fmt.Sprintf("the table has the type %s here, and the file has %s", e.Want, e.Got)
}

// Reader reads one column of a table, or a part of a nested one. It belongs to one goroutine.
type Reader struct {
	typ      types.Type
	children []*Reader

	node    *footer.Node // nil if the file lacks it
	own     *leafReader  // reads ownNode, if that is set
	guide   *leafReader  // a leaf within node, whose levels give the node's shape
	ownNode *footer.Node

	valid        vector.Bitmap
	hasNulls     bool
	spans        []vector.Span
	out, missing vector.Vector

	widens       bool // The file has a narrower type.
	narrow, wide vector.Vector
}

// NewReader returns a reader of vectors of the given type.
func NewReader(t types.Type) *Reader {
	r := &Reader{typ: t}
	switch t.Kind {
	case types.KindArray, types.KindMap:
		r.children = []*Reader{NewReader(t.Element())}
	case types.KindStruct:
		for _, field := range t.Fields {
			r.children = append(r.children, NewReader(field.Type))
		}
	}
	return r
}

// Bind says where the column is in the next file: nowhere, for nil. What the file lacks reads as NULL.
func (r *Reader) Bind(node *footer.Node) (err error) {
	r.node, r.ownNode, r.guide, r.hasNulls = node, nil, nil, false
	switch {
	case node == nil, node.Leaf != nil && node.Leaf.Void:
		r.node = nil
		return nil
	case node.Refusal != nil:
		return node.Refusal
	}
	if r.widens = node.Type.Kind != r.typ.Kind || !r.typ.IsNested() && !node.Type.Equal(r.typ); r.widens && !canWiden(node.Type, r.typ) {
		return &MismatchError{Want: r.typ, Got: node.Type}
	}
	for i, child := range r.children {
		part := node.Children[0]
		if r.typ.Kind == types.KindStruct {
			if part, err = footer.Find(node.Children, r.typ.Fields[i].Name); err != nil {
				return err
			}
		}
		if err := child.Bind(part); err != nil {
			return err
		}
		r.guide = cmp.Or(r.guide, child.guide)
	}
	if r.guide == nil { // A leaf, or a struct with none of the table's fields.
		for r.ownNode = node; r.ownNode.Leaf == nil; {
			r.ownNode = r.ownNode.Children[0]
		}
		if r.own == nil {
			r.own = idleLeaves.Get().(*leafReader)
		}
		r.guide = r.own
	}
	return nil
}

// Seek puts the reader before the first row of a row group of the bound file.
func (r *Reader) Seek(file *page.Source, group *footer.Group) {
	switch {
	case r.ownNode != nil:
		r.own.seek(file, r.ownNode, &group.Chunks[r.ownNode.Leaf.Chunk])
	case r.node != nil:
		for _, child := range r.children {
			child.Seek(file, group)
		}
	}
}

// Read returns the wanted rows of a window, which follows all those read since Seek.
// The vector is valid until the next call. After an error, the reader needs a Seek.
func (r *Reader) Read(w Window) (*vector.Vector, error) {
	switch {
	case r.node == nil:
		r.missing.Reset(r.typ, 0).AppendNulls(1)
		r.out = vector.Vector{}
		return r.out.SetConstant(&r.missing, w.wanted()), nil
	case r.node.Leaf != nil:
		return r.widened(r.own.readFlat(w))
	}
	if err := r.readLeaves(w); err != nil {
		return nil, err
	}
	return r.assemble(w.wanted(), 0)
}

func (r *Reader) readLeaves(w Window) error {
	switch {
	case r.ownNode != nil:
		return r.own.readNested(w)
	case r.node != nil:
		for _, child := range r.children {
			if err := child.readLeaves(w); err != nil {
				return err
			}
		}
	}
	return nil
}

// Release gives up the reader's buffers, which its vectors may point into. It is the last call.
func (r *Reader) Release() {
	if r.own != nil {
		r.own.release()
		r.own = nil
	}
	for _, child := range r.children {
		child.Release()
	}
}

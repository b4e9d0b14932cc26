package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Generate gives a row for each element of an array or entry of a map: the kept columns, its position and
// itself. With outer set, an empty or NULL list gives one row with NULLs.
func (q *Query) Generate(input Rows, list expr.Expr, outer bool, kept []*expr.Column, position, element *expr.Column) Rows {
	return q.transform(q.prepend(input, []expr.Expr{list}, kept), generate{outer}, append(slices.Clip(kept), position, element))
}

type generate struct{ outer bool }

func (g generate) start(*int) (processor, error) { return (&generator{generate: g}).process, nil }

type generator struct {
	generate
	owners, positions, elements []int32 // of the rows to give; an element of -1 is missing
	kept, out                   vector.Batch
	position, element, padded   vector.Vector
}

func (g *generator) process(batch *vector.Batch, emit emitter) error {
	g.owners, g.positions, g.elements = g.owners[:0], g.positions[:0], g.elements[:0]
	for row := range batch.Len {
		lists, at := batch.Columns[0].At(row)
		span := lists.Values[vector.Span]()[at]
		if lists.IsNull(at) || span.Len == 0 {
			span = vector.Span{Start: -1, Len: int32(vector.Bit(g.outer))}
		}
		for i := range span.Len {
			g.owners, g.positions, g.elements = append(g.owners, int32(row)), append(g.positions, i), append(g.elements, span.Start+i)
			if len(g.owners) == vector.BatchRows {
				if err := g.flush(batch, emit); err != nil {
					return err
				}
			}
		}
	}
	return g.flush(batch, emit)
}

func (g *generator) flush(batch *vector.Batch, emit emitter) error {
	n, children := len(g.owners), batch.Columns[0].Base().Children[0]
	if n == 0 {
		return nil
	}
	copy(g.position.Reset(types.Int, n).Values[int32](), g.positions)
	if !slices.Contains(g.elements, -1) {
		g.element.Gather(children, g.elements)
	} else {
		present := []int32{}
		for i, element := range g.elements {
			if g.elements[i] = 0; element < 0 {
				g.position.SetNull(i)
			} else {
				present = append(present, element)
				g.elements[i] = int32(len(present))
			}
		}
		g.padded.Reset(children.Type, 0).AppendNulls(1)
		g.padded.Append(children, present)
		g.element.SetDictionary(&g.padded, g.elements)
	}
	g.kept.Gather(&vector.Batch{Len: batch.Len, Columns: batch.Columns[1:]}, g.owners)
	g.out.Len, g.out.Columns = n, append(append(g.out.Columns[:0], g.kept.Columns...), &g.position, &g.element)
	g.owners, g.positions, g.elements = g.owners[:0], g.positions[:0], g.elements[:0]
	return emit(&g.out)
}

package writing

import (
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// column takes a vector apart into its leaves' values and levels.
type column struct {
	definition, repetition uint8 // of a value that is not NULL
	children               []*column
	leaf                   *leaf

	slots    []slot
	rows     []int32
	gathered vector.Vector
}

// slot is a place in a leaf's levels: a row of a vector or, if row is negative, a NULL or an empty list above it.
type slot struct {
	row                    int32
	definition, repetition uint8
}

// newColumn appends the type's leaves to a list.
func newColumn(t types.Type, definition, repetition uint8, leaves *[]*leaf) *column {
	c := &column{definition: definition, repetition: repetition}
	switch t.Kind {
	case types.KindStruct:
		for _, field := range t.Fields {
			c.children = append(c.children, newColumn(field.Type, definition+1, repetition, leaves))
		}
	case types.KindArray:
		c.children = []*column{newColumn(t.Element(), definition+2, repetition+1, leaves)}
	case types.KindMap:
		c.children = []*column{
			newColumn(t.Fields[0].Type, definition+1, repetition+1, leaves), // A key is required.
			newColumn(t.Fields[1].Type, definition+2, repetition+1, leaves),
		}
	default:
		c.leaf = newLeaf(t, definition, repetition)
		*leaves = append(*leaves, c.leaf)
	}
	return c
}

// add takes a whole column of a batch.
func (c *column) add(v *vector.Vector) {
	if c.leaf != nil && v.Base().Valid == nil && v.Type.Kind != types.KindNull {
		c.leaf.addDefined(v.Len)
		c.leaf.addValues(v)
		return
	}
	top := make([]slot, v.Len)
	for i := range top {
		_, row := v.At(i)
		top[i].row = int32(row)
	}
	c.descend(v.Base(), top)
}

func (c *column) descend(v *vector.Vector, above []slot) {
	c.slots = c.slots[:0]
	for _, s := range above {
		if s.row >= 0 && (v.Type.Kind == types.KindNull || v.IsNull(int(s.row))) {
			s.row, s.definition = -1, c.definition-1
		} else if s.row >= 0 {
			s.definition = c.definition
		}
		if s.row < 0 || v.Layout != vector.Spans {
			c.slots = append(c.slots, s)
			continue
		}
		span := v.Values[vector.Span]()[s.row]
		if span.Len == 0 {
			c.slots = append(c.slots, slot{-1, s.definition, s.repetition})
		}
		for i := range span.Len {
			c.slots = append(c.slots, slot{row: span.Start + i, repetition: s.repetition})
			s.repetition = c.repetition + 1
		}
	}
	if c.leaf != nil {
		c.fillLeaf(v)
	}
	members := v.Children
	if v.Type.Kind == types.KindMap {
		members = members[0].Children
	}
	for i, child := range c.children {
		child.descend(members[i], c.slots)
	}
}

func (c *column) fillLeaf(v *vector.Vector) {
	l := c.leaf
	c.rows = c.rows[:0]
	for _, s := range c.slots {
		if l.definitions = append(l.definitions, s.definition); s.row >= 0 {
			c.rows = append(c.rows, s.row)
		}
		if c.repetition > 0 {
			l.repetitions = append(l.repetitions, s.repetition)
		}
	}
	// As a dictionary with an ID, the values keep what is known of them.
	if v.ID != 0 {
		l.addValues(c.gathered.SetDictionary(v, c.rows))
	} else {
		l.addValues(c.gathered.Gather(v, c.rows))
	}
}

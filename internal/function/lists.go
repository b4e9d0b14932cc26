package function

import (
	"math/bits"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// lists is a row of a function that rearranges the elements of arrays or the entries of maps.
// It copies those of all arguments to one pool, from which the function picks its result's.
type lists struct {
	cell
	pool  vector.Vector   // NULL, and then the elements
	spans [][]vector.Span // by argument and row; an argument that is one element has a span of one
	picks []int32         // rows of the pool
	start int             // this row's first pick

	seen, other rowSet
	hashed      bool
}

// nullElement is the pool's first row.
const nullElement = 0

// picking is the kernel of a function whose arguments of the result's type are lists,
// and those at the given positions elements.
func picking(pick func(*lists), elements ...int) kernelMaker {
	return overLists(elements, func(l *lists) {
		l.start = len(l.picks)
		pick(l)
		l.out.Values[vector.Span]()[l.row] = vector.Span{Start: int32(l.start), Len: int32(len(l.picks) - l.start)}
	}, func(l *lists) { l.out.Children[0].Gather(&l.pool, l.picks) })
}

func overLists(elements []int, compute, finish func(*lists)) kernelMaker {
	return func(s Site) (Kernel, error) {
		l := &lists{Call: s.Call, spans: make([][]vector.Span, len(s.Args))}
		return func(out *vector.Vector, args []*vector.Vector) error {
			l.out, l.args, l.err = out, args, nil
			l.fill(elements)
			for l.row = 0; l.row < out.Len && l.err == nil; l.row++ {
				if !out.IsNull(l.row) {
					compute(l)
				}
			}
			finish(l)
			return l.err
		}, nil
	}
}

func (l *lists) fill(elements []int) {
	if slices.Contains(elements, 0) {
		l.pool.Reset(l.Args[0], 0)
	} else {
		l.pool.Reset(l.Args[0].Element(), 0)
	}
	l.pool.AppendNulls(1)
	for i, arg := range l.args {
		spans := memory.Resize(l.spans[i], arg.Len)
		l.spans[i], l.picks = spans, l.picks[:0]
		if slices.Contains(elements, i) {
			for row := range spans {
				spans[row] = vector.Span{Start: int32(l.pool.Len + row), Len: 1}
			}
			l.pool.Append(arg, nil)
		} else if arg.Layout == vector.Spans {
			for row, span := range arg.Values[vector.Span]() {
				if arg.IsNull(row) {
					span.Len = 0
				}
				spans[row] = vector.Span{Start: int32(l.pool.Len + len(l.picks)), Len: span.Len}
				l.pickSpan(span)
			}
			appendRows(&l.pool, arg.Children[0], l.picks)
		}
	}
	l.picks, l.hashed = l.picks[:0], false
}

// appendRows is Append, for which no rows would mean all.
func appendRows(dst, src *vector.Vector, rows []int32) {
	if len(rows) > 0 {
		dst.Append(src, rows)
	}
}

// list returns where this row's elements of an argument lie in the pool.
func (l *lists) list(arg int) vector.Span { return l.spans[arg][l.row] }

func (l *lists) pick(element int32) { l.picks = append(l.picks, element) }

func (l *lists) pickSpan(span vector.Span) { l.picks = appendSpan(l.picks, span) }

func appendSpan(rows []int32, span vector.Span) []int32 {
	for at := range span.Len {
		rows = append(rows, span.Start+at)
	}
	return rows
}

// pickAll takes the elements of every argument, and gives NULL if a list is.
func (l *lists) pickAll() {
	for arg := range l.args {
		l.pickSpan(l.list(arg))
	}
}

// picked returns this row's picks so far.
func (l *lists) picked() []int32 { return l.picks[l.start:] }

// keep drops the picks for which a test fails.
func (l *lists) keep(test func(element int32) bool) {
	l.picks = l.picks[:l.start+len(slices.DeleteFunc(l.picked(), func(element int32) bool { return !test(element) }))]
}

func (l *lists) compare(a, b int32) int { return vector.Compare(&l.pool, int(a), &l.pool, int(b)) }

// rowSet holds rows of one vector that differ in value. NULL is a value like any other.
type rowSet struct {
	values *vector.Vector
	hashes []uint64 // of all the values
	slots  []int32  // a row plus one
}

// over makes the set one of another vector's rows.
func (s *rowSet) over(values *vector.Vector) {
	s.values, s.hashes = values, memory.Resize(s.hashes, values.Len)
	vector.Hash([]*vector.Vector{values}, s.hashes)
}

// reset empties the set, and makes room for some rows.
func (s *rowSet) reset(most int32) {
	s.slots = memory.Resize(s.slots, 2<<bits.Len32(uint32(most)))
	clear(s.slots)
}

func (s *rowSet) slot(row int32) *int32 {
	for at := s.hashes[row]; ; at++ {
		slot := &s.slots[at&uint64(len(s.slots)-1)]
		if *slot == 0 || s.hashes[*slot-1] == s.hashes[row] && vector.Compare(s.values, int(*slot-1), s.values, int(row)) == 0 {
			return slot
		}
	}
}

func (s *rowSet) has(row int32) bool { return *s.slot(row) != 0 }

// add reports whether the row's value is new.
func (s *rowSet) add(row int32) bool {
	slot := s.slot(row)
	if *slot != 0 {
		return false
	}
	*slot = row + 1
	return true
}

// gatherOrNull makes out the given rows of values, with NULL for each -1, which it overwrites.
func gatherOrNull(out, values *vector.Vector, rows []int32, missing *[]int32) {
	if values.Len == 0 {
		out.Reset(values.Type, 0).AppendNulls(len(rows))
		return
	}
	*missing = (*missing)[:0]
	for i, row := range rows {
		if row < 0 {
			rows[i], *missing = 0, append(*missing, int32(i))
		}
	}
	out.Gather(values, rows)
	for _, row := range *missing {
		out.SetNull(int(row))
	}
}

// choosing is the kernel of a function that gives one element of an array, or one value of a map.
// choose returns its place in the list, or -1 for NULL.
func choosing(choose func(*cell) int32) kernelMaker {
	return func(s Site) (Kernel, error) {
		c := &cell{Call: s.Call}
		var rows, missing []int32
		return func(out *vector.Vector, args []*vector.Vector) error {
			c.out, c.args, c.err, rows = out, args, nil, memory.Resize(rows, out.Len)
			for c.row = range rows {
				if rows[c.row] = -1; !out.IsNull(c.row) {
					if at := choose(c); at >= 0 {
						rows[c.row] = c.span(0).Start + at
					}
				}
				if c.err != nil {
					return c.err
				}
			}
			values := args[0].Children[0]
			if args[0].Type.Kind == types.KindMap {
				values = values.Children[1]
			}
			gatherOrNull(out, values, rows, &missing)
			return nil
		}, nil
	}
}

package expr

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// looper evaluates a Loop. Its body sees batches of the two parameters and of what it captures, a row for each element.
type looper struct {
	*Loop
	list, initial, body evaluator
	captures            []evaluator

	lists    *vector.Vector // flat
	captured []*vector.Vector
	// The waiting elements: their lists' rows, and their own in the child vector.
	owners, elements []int32

	input                  vector.Batch
	scratch                []vector.Vector
	flat, flags, out, pool vector.Vector
}

func (c compiler) compileLoop(e *Loop) (_ evaluator, err error) {
	free := Variables(e.Body)
	delete(free, e.Element.Column.ID)
	delete(free, e.Second.Column.ID)
	columns := append([]*Column{e.Element.Column, e.Second.Column}, free.Sorted()...)
	l := &looper{Loop: e, scratch: make([]vector.Vector, len(columns)), input: vector.Batch{Columns: make([]*vector.Vector, len(columns))}}
	outside, err := c.compileAll(append([]Expr{e.List, cmp.Or(e.Initial, Expr(Bool(true)))}, List(columns[2:])...))
	if err != nil {
		return nil, err
	}
	l.list, l.initial, l.captures = outside[0], outside[1], outside[2:]
	l.body, err = newCompiler(columns, c.partition).compile(e.Body)
	return l, err
}

func (l *looper) eval(in selection) (*vector.Vector, error) {
	lists, err := l.list.eval(in)
	if err != nil {
		return nil, err
	}
	l.lists, l.captured = lists.Flat(&l.flat), l.captured[:0]
	for _, capture := range l.captures {
		value, err := capture.eval(in)
		if err != nil {
			return nil, err
		}
		l.captured = append(l.captured, value)
	}
	if l.Kind == FoldLoop {
		return l.fold(in)
	}
	l.out.Reset(l.Type(), lists.Len).Blank()
	l.out.AddNulls(l.lists.Valid)
	if l.Kind == SortLoop {
		err = l.sort()
	} else {
		err = l.mapOrFilter()
	}
	spans, start := l.out.Values[vector.Span](), int32(0)
	for row := range spans {
		spans[row].Start, start = start, start+spans[row].Len
	}
	return &l.out, err
}

func (l *looper) span(row int) vector.Span {
	if l.lists.IsNull(row) {
		return vector.Span{}
	}
	return l.lists.Values[vector.Span]()[row]
}

// apply computes the body for the waiting elements.
func (l *looper) apply(second *vector.Vector) (*vector.Vector, error) {
	l.input.Len, l.input.Columns[0], l.input.Columns[1] = len(l.owners), l.scratch[0].Gather(l.lists.Children[0], l.elements), second
	for i, value := range l.captured {
		l.input.Columns[2+i] = l.scratch[2+i].Gather(value, l.owners)
	}
	return l.body.eval(selection{batch: &l.input})
}

func (l *looper) mapOrFilter() error {
	// Short lists of random lengths would mislead a branch at each end, so this writes a few elements too many.
	const stride = 4
	owners, elements, n := memory.Resize(l.owners, vector.BatchRows), memory.Resize(l.elements, vector.BatchRows), 0
	for row, span := range l.lists.Values[vector.Span]()[:l.lists.Len] {
		if !l.lists.Valid.Allows(int32(row)) {
			continue
		}
		for more := true; more; more = span.Len > 0 {
			if n > vector.BatchRows-stride {
				l.owners, l.elements, n = owners[:n], elements[:n], 0
				if err := l.appendResults(); err != nil {
					return err
				}
			}
			*(*[stride]int32)(owners[n:]) = [stride]int32{int32(row), int32(row), int32(row), int32(row)}
			*(*[stride]int32)(elements[n:]) = [stride]int32{span.Start, span.Start + 1, span.Start + 2, span.Start + 3}
			n, span.Start, span.Len = n+int(min(span.Len, stride)), span.Start+stride, span.Len-stride
		}
	}
	l.owners, l.elements = owners[:n], elements[:n]
	return l.appendResults()
}

func (l *looper) appendResults() error {
	if len(l.owners) == 0 {
		return nil
	}
	positions := l.scratch[1].Reset(types.Int, len(l.owners))
	places, spans := positions.Values[int32](), l.lists.Values[vector.Span]()
	for i, owner := range l.owners {
		places[i] = l.elements[i] - spans[owner].Start
	}
	results, err := l.apply(positions)
	if err != nil {
		return err
	}
	if l.Kind == MapLoop {
		l.out.Children[0].Append(results, nil)
	} else {
		flags := results.Flat(&l.flags)
		kept := vector.SelectValid(simd.SelectTrue(places, flags.Values[bool]()), flags)
		vector.Take(l.owners, l.owners, kept)
		vector.Take(l.elements, l.elements, kept)
		l.owners = l.owners[:len(kept)]
		l.out.Children[0].Append(l.lists.Children[0], l.elements[:len(kept)])
	}
	spans = l.out.Values[vector.Span]()
	for _, owner := range l.owners {
		spans[owner].Len++
	}
	return nil
}

// fold takes one element of every list at a time.
func (l *looper) fold(in selection) (*vector.Vector, error) {
	initial, err := l.initial.eval(in)
	if err != nil {
		return nil, err
	}
	// The pool takes a NULL, and then each list's last value.
	l.pool.Reset(l.Type(), 0).AppendNulls(1)
	places, values := make([]int32, l.lists.Len), initial
	l.owners = append(l.owners[:0], vector.AllRows(l.lists.Len)...)
	going, done := []int32{}, []int32{}
	for step := int32(0); ; step++ {
		going, done, l.elements = going[:0], done[:0], l.elements[:0]
		for i, owner := range l.owners {
			if span := l.span(int(owner)); step < span.Len {
				l.owners[len(going)], going, l.elements = owner, append(going, int32(i)), append(l.elements, span.Start+step)
			} else if !l.lists.IsNull(int(owner)) {
				places[owner], done = int32(l.pool.Len+len(done)), append(done, int32(i))
			}
		}
		l.pool.Append(values, done)
		if l.owners = l.owners[:len(going)]; len(going) == 0 {
			return l.out.SetDictionary(&l.pool, places), nil
		}
		// A copy, since the body reuses the storage of its last result.
		if values, err = l.apply(values.Clone(going)); err != nil {
			return nil, err
		}
	}
}

func (l *looper) sort() (err error) {
	order, other := []int32{}, make([]int32, 1)
	for row := range l.lists.Len {
		span := l.span(row)
		order = order[:0]
		for i := range span.Len {
			order = append(order, span.Start+i)
		}
		slices.SortStableFunc(order, func(a, b int32) int {
			l.owners, l.elements, other[0] = append(l.owners[:0], int32(row)), append(l.elements[:0], a), b
			result, failure := l.apply(l.scratch[1].Gather(l.lists.Children[0], other))
			if failure == nil && result.IsNull(0) {
				failure = sqlerr.New("COMPARATOR_RETURNS_NULL", "The comparator of array_sort gave NULL, not a negative, zero or positive number.")
			}
			if err = cmp.Or(err, failure); err != nil {
				return 0
			}
			flat, i := result.At(0)
			return int(flat.Int(i))
		})
		if err != nil {
			return err
		}
		l.out.Children[0].Append(l.lists.Children[0], order)
		l.out.Values[vector.Span]()[row].Len = span.Len
	}
	return nil
}

package expr

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/vector"
)

// selector finds where a condition is true. The positions count within
// the selection and ascend; they are not nil, and valid until its next call.
type selector interface {
	selectTrue(in selection) ([]int32, error)
}

// Predicate selects rows by a condition. It belongs to one goroutine.
type Predicate struct {
	// Partition is where the next batch comes from, for functions such as rand.
	Partition int

	root selector
}

// CompilePredicate prepares a condition for batches of the given columns.
func CompilePredicate(input []*Column, condition Expr) (*Predicate, error) {
	p := &Predicate{}
	var err error
	p.root, err = newCompiler(input, &p.Partition).compileSelector(condition)
	return p, err
}

// Select returns the rows for which the condition is true, valid until the next call. The input has at least one row.
func (p *Predicate) Select(input *vector.Batch) ([]int32, error) {
	return p.root.selectTrue(selection{batch: input})
}

func (c compiler) compileSelector(e Expr) (selector, error) {
	all, either := ArgsOf(e, "and"), ArgsOf(e, "or")
	if all == nil && either == nil || c.soleColumn(e) != nil {
		value, err := c.compile(e)
		return &truth{value: value}, err
	}
	terms := make([]selector, len(e.Children()))
	for i, term := range e.Children() {
		var err error
		if terms[i], err = c.conditional().compileSelector(term); err != nil {
			return nil, err
		}
	}
	if all != nil {
		return &allOf{terms: terms}, nil
	}
	return &anyOf{terms: terms}, nil
}

// truth selects by the value of any BOOLEAN expression.
type truth struct {
	value      evaluator
	positions  []int32
	entries    vector.Bitmap // the true ones
	dictionary uint64        // whose entries those are
}

func (t *truth) selectTrue(in selection) ([]int32, error) {
	value, err := t.value.eval(in)
	if err != nil {
		return nil, err
	}
	t.positions = memory.Resize(t.positions, value.Len)
	switch {
	case value.Dict == nil:
		return vector.SelectValid(simd.SelectTrue(t.positions, value.Values[bool]()), value), nil
	case value.IsConstant():
		return vector.AllRows(value.Len * vector.Bit(value.Dict.Values[bool]()[0] && !value.IsNull(0))), nil
	}
	return simd.SelectByCode(t.positions, t.trueEntries(value.Dict), value.Codes), nil
}

func (t *truth) trueEntries(dict *vector.Vector) vector.Bitmap {
	if dict.ID == 0 || dict.ID != t.dictionary {
		t.entries, t.dictionary = memory.Extend(t.entries[:0], max(vector.Words(dict.Len), simd.RegisterWords)), dict.ID
		for i, flag := range dict.Values[bool]() {
			t.entries[i>>6] |= uint64(vector.Bit(flag)) << (i & 63)
		}
		for i, valid := range dict.Valid {
			t.entries[i] &= valid
		}
	}
	return t.entries
}

// remainder is the part of a selection that a chain of conditions has yet to decide.
type remainder struct {
	of        selection
	positions []int32 // nil for all

	positionsBuffer, rowsBuffer, others []int32
	unlisted                            []bool
}

func (r *remainder) reset(in selection) { r.of, r.positions = in, nil }

func (r *remainder) count() int { return vector.Count(r.of.count(), r.positions) }

func (r *remainder) selection() selection {
	if r.positions == nil {
		return r.of
	}
	return selection{r.of.batch, vector.Compose(&r.rowsBuffer, r.of.rows, r.positions)}
}

// position turns a position within the remainder into one within the whole selection.
func (r *remainder) position(i int32) int32 {
	if r.positions == nil {
		return i
	}
	return r.positions[i]
}

// keep narrows the remainder to some of its own positions.
func (r *remainder) keep(kept []int32) {
	if len(kept) < r.count() {
		if r.positions == nil {
			r.positions = vector.AllRows(r.of.count())
		}
		r.positions = vector.Compose(&r.positionsBuffer, r.positions, kept)
	}
}

func (r *remainder) drop(dropped []int32) {
	if len(dropped) > 0 {
		r.keep(r.allBut(dropped, r.count()))
	}
}

// allBut returns the positions below n that are not listed, valid until the next call.
func (r *remainder) allBut(listed []int32, n int) []int32 {
	r.unlisted, r.others = memory.Resize(r.unlisted, n), memory.Resize(r.others, n)
	memory.Fill(r.unlisted, true)
	for _, position := range listed {
		r.unlisted[position] = false
	}
	return simd.SelectTrue(r.others, r.unlisted)
}

type allOf struct {
	terms []selector
	rest  remainder
}

func (a *allOf) selectTrue(in selection) ([]int32, error) {
	a.rest.reset(in)
	for _, term := range a.terms {
		kept, err := term.selectTrue(a.rest.selection())
		if err != nil || len(kept) == 0 {
			return kept, err
		}
		a.rest.keep(kept)
	}
	if a.rest.positions == nil {
		return vector.AllRows(in.count()), nil
	}
	return a.rest.positions, nil
}

type anyOf struct {
	terms []selector
	rest  remainder
}

func (a *anyOf) selectTrue(in selection) ([]int32, error) {
	a.rest.reset(in)
	for _, term := range a.terms {
		found, err := term.selectTrue(a.rest.selection())
		if err != nil {
			return nil, err
		}
		if a.rest.drop(found); a.rest.count() == 0 {
			break
		}
	}
	if a.rest.positions == nil {
		return []int32{}, nil
	}
	return a.rest.allBut(a.rest.positions, in.count()), nil
}

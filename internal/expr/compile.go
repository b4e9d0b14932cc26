package expr

import (
	"fmt"

	"github.com/gosql/gosql/internal/vector"
)

// selection is some rows of a batch, at least one.
type selection struct {
	batch *vector.Batch
	rows  []int32 // nil for all
}

func (s selection) count() int { return vector.Count(s.batch.Len, s.rows) }

// evaluator computes an expression for the selected rows. Its result is valid until its next call.
type evaluator interface {
	eval(in selection) (*vector.Vector, error)
}

// Projection computes several expressions. It belongs to one goroutine.
type Projection struct {
	// Partition is where the next batch comes from, for functions such as rand.
	Partition int

	items []evaluator
	turn  *int
	out   vector.Batch
}

// Compile prepares expressions for batches of the given columns.
func Compile(input []*Column, exprs []Expr) (*Projection, error) {
	p := &Projection{turn: new(int), out: vector.Batch{Columns: make([]*vector.Vector, len(exprs))}}
	c := newCompiler(input, &p.Partition)
	c.shared, c.turn = map[uint64][]*sharedResult{}, p.turn
	var err error
	p.items, err = c.compileAll(exprs)
	return p, err
}

// Eval returns a column for each expression, valid until the next call and while the input is.
// The input has at least one row.
func (p *Projection) Eval(input *vector.Batch) (_ *vector.Batch, err error) {
	*p.turn++
	p.out.Len = input.Len
	for i, item := range p.items {
		if p.out.Columns[i], err = item.eval(selection{batch: input}); err != nil {
			return nil, err
		}
	}
	return &p.out, nil
}

// Evaluate returns the value of a constant expression as a flat vector of one row, and nil for any other.
func Evaluate(e Expr) (*vector.Vector, error) {
	if literal, ok := e.(*Literal); ok {
		return literal.Value, nil
	}
	if Any(e, variesInLoops) || len(Variables(e)) > 0 {
		return nil, nil
	}
	compiled, err := newCompiler(nil, nil).compile(e)
	if err != nil {
		return nil, err
	}
	value, err := compiled.eval(selection{batch: &vector.Batch{Len: 1}})
	if err != nil {
		return nil, err
	}
	return value.Clone(nil), nil
}

// Fold returns the value of e if its children are literals, and otherwise e.
// An expression that fails stays too, since no row may ever reach it.
func Fold(e Expr) Expr {
	for _, child := range e.Children() {
		if _, ok := child.(*Literal); !ok {
			return e
		}
	}
	if _, ok := e.(*Literal); !ok {
		if value, _ := Evaluate(e); value != nil {
			return &Literal{value}
		}
	}
	return e
}

// varies reports whether e may have several values even if its children are constant.
func varies(e Expr) bool {
	switch e := e.(type) {
	case *Literal, *InSet, *Loop:
		return false
	case *Call:
		return e.Declaration().Volatile
	}
	return true
}

func variesInLoops(e Expr) bool {
	_, parameter := e.(*Parameter)
	return !parameter && varies(e)
}

type compiler struct {
	positions map[ID]int
	// sources caches soleColumn. It is nil within an expression that is computed for each dictionary entry.
	sources map[Expr]*Column
	// shared holds the results that other expressions can reuse. It is nil where only some rows are computed.
	shared    map[uint64][]*sharedResult
	turn      *int
	partition *int
}

func newCompiler(input []*Column, partition *int) compiler {
	return compiler{positions: Positions(input), sources: map[Expr]*Column{}, partition: partition}
}

// conditional returns a compiler for expressions that see only some of the rows.
func (c compiler) conditional() compiler {
	c.shared = nil
	return c
}

func (c compiler) compileAll(exprs []Expr) (compiled []evaluator, err error) {
	compiled = make([]evaluator, len(exprs))
	for i, e := range exprs {
		if compiled[i], err = c.compile(e); err != nil {
			return nil, err
		}
	}
	return compiled, nil
}

func (c compiler) compile(e Expr) (evaluator, error) {
	switch e := e.(type) {
	case *Column:
		position, ok := c.positions[e.ID]
		if !ok {
			return nil, fmt.Errorf("internal error: the plan reads column %s where it does not exist", e.Name)
		}
		return &columnReader{position: position}, nil
	case *Parameter:
		return c.compile(e.Column)
	case *Literal:
		return newConstant(e.Value), nil
	}
	if c.shared != nil {
		return c.compileShared(e)
	}
	return c.compileOperation(e)
}

func (c compiler) compileOperation(e Expr) (evaluator, error) {
	if column := c.soleColumn(e); column != nil {
		return c.compilePerEntry(e, column)
	}
	switch e := e.(type) {
	case *Loop:
		return c.compileLoop(e)
	case *InSet:
		return c.compileMembership(e)
	case *Call:
		switch e.Function.Name {
		case "and", "or":
			return c.compileConnective(e)
		case "case", "if":
			return c.compileCase(e)
		case "coalesce":
			return c.compileCoalesce(e)
		}
		return c.compileCall(e)
	}
	return nil, fmt.Errorf("internal error: a %T is left in the plan", e)
}

type columnReader struct {
	position int
	out      vector.Vector
}

func (r *columnReader) eval(in selection) (*vector.Vector, error) {
	column := in.batch.Columns[r.position]
	if in.rows == nil {
		return column, nil
	}
	return r.out.Gather(column, in.rows), nil
}

// sharedResult computes an expression once a batch, however often it is written.
type sharedResult struct {
	expr         Expr
	inner        evaluator
	turn         *int
	computedTurn int
	result       *vector.Vector
}

func (c compiler) compileShared(e Expr) (evaluator, error) {
	const outlineDepth, mostAlike = 4, 8
	key := outline(e, outlineDepth)
	for _, known := range c.shared[key] {
		if Equal(known.expr, e) {
			return known, nil
		}
	}
	inner, err := c.compileOperation(e)
	shared := &sharedResult{expr: e, inner: inner, turn: c.turn}
	if len(c.shared[key]) < mostAlike {
		c.shared[key] = append(c.shared[key], shared)
	}
	return shared, err
}

// outline hashes the top levels of an expression.
func outline(e Expr, depth int) uint64 {
	var hash [1]uint64
	switch e := e.(type) {
	case *Column:
		return uint64(e.ID)
	case *Literal:
		vector.Hash([]*vector.Vector{e.Value}, hash[:])
	case *Call:
		for _, letter := range e.Function.Name {
			hash[0] = vector.Mix(hash[0], uint64(letter))
		}
	}
	if depth > 1 {
		for _, child := range e.Children() {
			hash[0] = vector.Mix(hash[0], outline(child, depth-1))
		}
	}
	return hash[0]
}

func (s *sharedResult) eval(in selection) (_ *vector.Vector, err error) {
	if s.computedTurn != *s.turn {
		s.result, err = s.inner.eval(in)
		s.computedTurn = *s.turn
	}
	return s.result, err
}

// Package expr holds resolved expressions, and evaluates them a batch at a time.
//
// Expressions are immutable, plain data. A Builder makes them, with the casts
// that Spark would add; Compile turns them into evaluators for one goroutine.
package expr

import (
	"slices"
	"sync/atomic"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Expr is an expression whose names and types are resolved.
type Expr interface {
	Type() types.Type
	Children() []Expr
	// WithChildren returns a copy with other children of the same types.
	WithChildren(children []Expr) Expr
}

// ID identifies a column within a process.
type ID int64

// Column is a column that some plan node produces, and the expression that reads it.
// Two Columns with one ID are the same column; the name is for people.
type Column struct {
	ID       ID
	Name     string
	DataType types.Type
	Declared *Declared // or nil; only the analyzer keeps it up
}

// Declared is what a table's definition, or a program, says of a column besides its type.
type Declared struct {
	MaxLength int  // the n of CHAR(n) or VARCHAR(n)
	Padded    bool // CHAR(n)
	Comment   string
	Metadata  string // a JSON object, or empty
	NotNull   bool   // only of rows that come from outside the plan
}

var lastID atomic.Int64

// NewColumn returns a column with an ID of its own.
func NewColumn(name string, t types.Type) *Column {
	return &Column{ID: ID(lastID.Add(1)), Name: name, DataType: t}
}

func (c *Column) Type() types.Type         { return c.DataType }
func (c *Column) Children() []Expr         { return nil }
func (c *Column) WithChildren([]Expr) Expr { return c }

// Literal is a constant, held as a flat vector of one row.
type Literal struct{ Value *vector.Vector }

func (l *Literal) Type() types.Type         { return l.Value.Type }
func (l *Literal) Children() []Expr         { return nil }
func (l *Literal) WithChildren([]Expr) Expr { return l }

// Constant returns a literal of any fixed-width type.
func Constant[T vector.Value](t types.Type, value T) *Literal { return &Literal{vector.Of(t, value)} }

// Bool returns TRUE or FALSE.
func Bool(value bool) *Literal { return Constant(types.Boolean, value) }

// Text returns a STRING or BINARY literal.
func Text(t types.Type, value string) *Literal {
	v := vector.New(t, 1)
	v.SetBytes(0, []byte(value))
	return &Literal{v}
}

// Null returns the NULL of a type.
func Null(t types.Type) *Literal { return &Literal{vector.Nulls(t, 1)} }

// Call applies a scalar function. Casts, AND, OR and CASE are calls too.
type Call struct {
	Function *function.Call
	Args     []Expr
}

func (c *Call) Type() types.Type                  { return c.Function.Result }
func (c *Call) Children() []Expr                  { return c.Args }
func (c *Call) WithChildren(children []Expr) Expr { return &Call{Function: c.Function, Args: children} }

// InSet is IN with a list of constants.
type InSet struct {
	Value Expr
	Set   *vector.Vector // flat, and of Value's type
}

func (s *InSet) Type() types.Type                  { return types.Boolean }
func (s *InSet) Children() []Expr                  { return []Expr{s.Value} }
func (s *InSet) WithChildren(children []Expr) Expr { return &InSet{Value: children[0], Set: s.Set} }

// Aggregation applies an aggregate function. It is an Expr so that the analyzer
// can hold it within one, but only an aggregation operator evaluates it.
type Aggregation struct {
	Function *function.Call
	Args     []Expr // none for count(*)
	Distinct bool
	Filter   Expr // may be nil
}

func (a *Aggregation) Type() types.Type { return a.Function.Result }

func (a *Aggregation) Children() []Expr {
	if a.Filter == nil {
		return a.Args
	}
	return append(slices.Clip(a.Args), a.Filter)
}

func (a *Aggregation) WithChildren(children []Expr) Expr {
	changed := &Aggregation{Function: a.Function, Args: children[:len(a.Args)], Distinct: a.Distinct}
	if a.Filter != nil {
		changed.Filter = children[len(a.Args)]
	}
	return changed
}

// SortKey is one term of ORDER BY.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Types returns the type of each expression.
func Types[E Expr](exprs []E) []types.Type {
	all := make([]types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}

// List returns expressions of one kind as a list of any.
func List[E Expr](exprs []E) []Expr {
	all := make([]Expr, len(exprs))
	for i, e := range exprs {
		all[i] = e
	}
	return all
}

package expr

import (
	"github.com/gosql/gosql/internal/types"
)

// Parameter is a variable of a lambda. Unlike a Column, it means nothing to a plan.
type Parameter struct{ Column *Column }

// NewParameter returns a parameter with an ID of its own.
func NewParameter(name string, t types.Type) *Parameter { return &Parameter{NewColumn(name, t)} }

func (p *Parameter) Type() types.Type         { return p.Column.DataType }
func (p *Parameter) Children() []Expr         { return nil }
func (p *Parameter) WithChildren([]Expr) Expr { return p }

// LoopKind says what a Loop makes of its body's values.
type LoopKind uint8

// The kinds of loop, each with the meaning of its two parameters. All give NULL for a NULL list.
const (
	MapLoop    LoopKind = iota // element, position: an array of the values
	FilterLoop                 // element, position: the list with the elements for which it is true
	FoldLoop                   // element, the value before or Initial: the last value
	SortLoop                   // element, another: the array, with an element first where it is negative
)

// Loop computes a body for the elements of an array, or the entries of a map. All higher-order functions are made of loops.
type Loop struct {
	Kind                LoopKind
	List, Body, Initial Expr
	Element, Second     *Parameter
}

func (l *Loop) Type() types.Type {
	switch l.Kind {
	case MapLoop:
		return types.Array(l.Body.Type())
	case FoldLoop:
		return l.Initial.Type()
	}
	return l.List.Type()
}

func (l *Loop) Children() []Expr {
	if l.Initial == nil {
		return []Expr{l.List, l.Body}
	}
	return []Expr{l.List, l.Body, l.Initial}
}

func (l *Loop) WithChildren(children []Expr) Expr {
	changed := *l
	if changed.List, changed.Body = children[0], children[1]; l.Initial != nil {
		changed.Initial = children[2]
	}
	return &changed
}

// Variables returns the columns that e reads, and the parameters that it reads of lambdas around it.
func Variables(e Expr) ColumnSet {
	read := ColumnSet{}
	var own []*Parameter
	for part := range Walk(e) {
		switch part := part.(type) {
		case *Column:
			read.Add(part)
		case *Parameter:
			read.Add(part.Column)
		case *Loop:
			own = append(own, part.Element, part.Second)
		}
	}
	for _, parameter := range own {
		delete(read, parameter.Column.ID)
	}
	return read
}

// Package term builds the expressions behind dataframe.Column, for that package and for fn.
//
// A Term that could not be built holds the error, and so does whatever is built on it.
package term

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// Term is an expression, perhaps with a sort order. It never changes.
type Term struct {
	expr  spec.Expr
	order *Order
	err   error
}

// Order is a direction in which to sort.
type Order struct{ Descending, NullsFirst bool }

// Misuse is the error for arguments that make no sense, placed at the present call.
func Misuse(format string, args ...any) error {
	return sqlerr.Place(sqlerr.New("INVALID_PARAMETER_VALUE", format, args...), callsite.Here())
}

// asTerm recognizes a dataframe.Column, which this package cannot import.
func asTerm(value any) (Term, bool) {
	if v, term := reflect.ValueOf(value), reflect.TypeFor[Term](); v.IsValid() && v.CanConvert(term) {
		return reflect.TypeAssert[Term](v.Convert(term))
	}
	return Term{}, false
}

// Of takes a column or its name.
func Of(column any) Term {
	if name, ok := column.(string); ok {
		e, err := frame.Named(callsite.Here(), name, 0)
		return Term{expr: e, err: err}
	}
	if t, ok := asTerm(column); ok {
		return t
	}
	return Term{err: Misuse("A %T is neither a Column nor a column's name. Use fn.Lit for a constant.", column)}
}

// List takes columns, names, and slices of either.
func List(columns []any) (terms []Term) {
	for _, column := range columns {
		if slice := reflect.ValueOf(column); slice.Kind() == reflect.Slice {
			for _, member := range slice.Seq2() {
				terms = append(terms, Of(member.Interface()))
			}
		} else {
			terms = append(terms, Of(column))
		}
	}
	return terms
}

// Arguments is List that takes any value but a string as a constant.
func Arguments(args []any) (terms []Term) {
	for _, arg := range args {
		_, isName := arg.(string)
		_, areNames := arg.([]string)
		if t := reflect.TypeOf(arg); isName || areNames || t != nil && t.Kind() == reflect.Slice && (t.Elem().Kind() == reflect.Interface || t.Elem().ConvertibleTo(reflect.TypeFor[Term]())) {
			terms = append(terms, List([]any{arg})...)
		} else {
			terms = append(terms, Constant(arg))
		}
	}
	return terms
}

// Parse reads an expression in Spark SQL.
func Parse(text string) Term {
	e, err := spark.ParseExpr(text, spark.Options{})
	e, err = callsite.Adopt(text, e, err)
	return Term{expr: e, err: err}
}

// Expr returns the expression of a term that has no sort order.
func (t Term) Expr() (spec.Expr, error) {
	switch {
	case t.err != nil:
		return nil, t.err
	case t.expr == nil:
		return nil, Misuse("The zero Column stands for nothing. Make one with package fn.")
	case t.order != nil:
		return nil, Misuse("Only OrderBy takes a column with a sort order.")
	}
	return t.expr, nil
}

// Exprs returns the expression of each term.
func Exprs(terms []Term) (exprs []spec.Expr, err error) {
	exprs = make([]spec.Expr, len(terms))
	for i, t := range terms {
		if exprs[i], err = t.Expr(); err != nil {
			return nil, err
		}
	}
	return exprs, nil
}

// Sorted returns the term with a sort order.
func (t Term) Sorted(order Order) Term {
	t.order = &order
	return t
}

// SortKey returns the term as a key, ascending unless it has another order.
func (t Term) SortKey() (spec.SortKey, error) {
	order := cmp.Or(t.order, &Order{NullsFirst: true})
	t.order = nil
	e, err := t.Expr()
	return spec.SortKey{Expr: e, Descending: order.Descending, NullsFirst: order.NullsFirst}, err
}

// SortKeys returns the key of each term.
func SortKeys(terms []Term) (keys []spec.SortKey, err error) {
	keys = make([]spec.SortKey, len(terms))
	for i := 0; err == nil && i < len(terms); i++ {
		keys[i], err = terms[i].SortKey()
	}
	return keys, err
}

// Build makes a node at the present call from the expressions of some operands.
func Build(node func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error), operands ...Term) Term {
	exprs, err := Exprs(operands)
	if err != nil {
		return Term{err: err}
	}
	e, err := node(callsite.Here(), exprs)
	return Term{expr: e, err: err}
}

// Call applies a function or an operator, by its name in lower case.
func Call(name string, args ...Term) Term {
	return Build(func(at sqlerr.Span, args []spec.Expr) (spec.Expr, error) {
		return spec.NewCall(at, name, args...), nil
	}, args...)
}

// Case returns a CASE expression of one branch.
func Case(when, then Term) Term { return Term{expr: &spec.Case{}}.When(when, then) }

// When adds a branch to a CASE expression.
func (t Term) When(when, then Term) Term {
	return t.extendCase(func(c *spec.Case, operands []spec.Expr) {
		c.Branches = append(slices.Clip(c.Branches), spec.Branch{When: operands[0], Then: operands[1]})
	}, when, then)
}

// Otherwise ends a CASE expression.
func (t Term) Otherwise(value Term) Term {
	return t.extendCase(func(c *spec.Case, operands []spec.Expr) { c.Else = operands[0] }, value)
}

func (t Term) extendCase(extend func(*spec.Case, []spec.Expr), operands ...Term) Term {
	return Build(func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		open, ok := operands[0].(*spec.Case)
		if !ok || open.Else != nil || open.Operand != nil {
			return nil, Misuse("When and Otherwise can only follow When.")
		}
		extended := &spec.Case{At: at, Branches: open.Branches}
		extend(extended, operands[1:])
		return extended, nil
	}, append([]Term{t}, operands...)...)
}

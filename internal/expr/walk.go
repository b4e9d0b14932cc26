package expr

import (
	"iter"
	"reflect"
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

// Walk yields e and everything within it, parents first. It does not enter a subquery's plan.
func Walk(e Expr) iter.Seq[Expr] {
	return func(yield func(Expr) bool) { Any(e, func(e Expr) bool { return !yield(e) }) }
}

// Any reports whether test holds for e or anything within it.
func Any(e Expr, test func(Expr) bool) bool {
	if test(e) {
		return true
	}
	for _, child := range e.Children() {
		if Any(child, test) {
			return true
		}
	}
	return false
}

// MapChildren returns e with each child replaced, or e itself if none changes.
func MapChildren(e Expr, replace func(Expr) Expr) Expr {
	var changed []Expr
	children := e.Children()
	for i, child := range children {
		if replaced := replace(child); replaced != child {
			if changed == nil {
				changed = slices.Clone(children)
			}
			changed[i] = replaced
		}
	}
	if changed == nil {
		return e
	}
	return e.WithChildren(changed)
}

// Rewrite applies rule to everything in e, children first.
func Rewrite(e Expr, rule func(Expr) Expr) Expr {
	return rule(MapChildren(e, func(child Expr) Expr { return Rewrite(child, rule) }))
}

// Substitute replaces the columns that have an entry in values.
func Substitute(e Expr, values map[ID]Expr) Expr {
	return Rewrite(e, func(e Expr) Expr {
		if column, ok := e.(*Column); ok && values[column.ID] != nil {
			return values[column.ID]
		}
		return e
	})
}

// SubstituteAll is Substitute for each of a list.
func SubstituteAll(exprs []Expr, values map[ID]Expr) []Expr {
	changed := make([]Expr, len(exprs))
	for i, e := range exprs {
		changed[i] = Substitute(e, values)
	}
	return changed
}

// ArgsOf returns the arguments of e if it calls the named function, and otherwise nil.
func ArgsOf(e Expr, name string) []Expr {
	if call, ok := e.(*Call); ok && call.Function.Name == name {
		return call.Args
	}
	return nil
}

// Conjuncts splits a condition at its ANDs. It has none for nil or TRUE.
func Conjuncts(e Expr) []Expr {
	if e == nil || IsBool(e, true) {
		return nil
	}
	return appendTerms(nil, e, "and")
}

// Disjuncts splits a condition at its ORs.
func Disjuncts(e Expr) []Expr { return appendTerms(nil, e, "or") }

func appendTerms(terms []Expr, e Expr, connective string) []Expr {
	args := ArgsOf(e, connective)
	if args == nil {
		return append(terms, e)
	}
	for _, arg := range args {
		terms = appendTerms(terms, arg, connective)
	}
	return terms
}

// IsBool reports whether e is the literal TRUE or FALSE, as given.
func IsBool(e Expr, value bool) bool {
	literal, ok := e.(*Literal)
	return ok && literal.Value.Layout == vector.Bools && !literal.Value.IsNull(0) && literal.Value.Values[bool]()[0] == value
}

// IsNull reports whether e is a NULL literal.
func IsNull(e Expr) bool {
	literal, ok := e.(*Literal)
	return ok && literal.Value.IsNull(0)
}

// Declaration returns the function that c applies.
func (c *Call) Declaration() *function.Scalar { return c.Function.Scalar() }

// IsVolatile reports whether e may give different values for one row.
func IsVolatile(e Expr) bool {
	return Any(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && call.Declaration().Volatile
	})
}

// CanFail reports whether evaluating e might raise an error for some row.
func CanFail(e Expr) bool {
	return Any(e, func(e Expr) bool {
		if loop, ok := e.(*Loop); ok {
			return loop.Kind == SortLoop
		}
		call, ok := e.(*Call)
		return ok && !call.Declaration().Total && !function.IsSafeCast(call.Function)
	})
}

// Equal reports whether two expressions are written alike, and so give the same values.
// Different calls of a volatile function are never equal.
func Equal(a, b Expr) bool {
	return a == b || sameOperation(a, b) && slices.EqualFunc(a.Children(), b.Children(), Equal)
}

func sameOperation(a, b Expr) bool {
	switch a := a.(type) {
	case *Column:
		b, ok := b.(*Column)
		return ok && a.ID == b.ID
	case *Literal:
		b, ok := b.(*Literal)
		return ok && sameValues(a.Value, b.Value)
	case *Call:
		b, ok := b.(*Call)
		return ok && sameFunction(a.Function, b.Function) && !a.Declaration().Volatile
	case *Over:
		b, ok := b.(*Over)
		return ok && reflect.DeepEqual(a.Function.Unplaced(), b.Function.Unplaced()) && a.SameWindow(b)
	case *InSet:
		b, ok := b.(*InSet)
		return ok && sameValues(a.Set, b.Set)
	case *Aggregation:
		b, ok := b.(*Aggregation)
		return ok && sameFunction(a.Function, b.Function) && a.Distinct == b.Distinct && len(a.Args) == len(b.Args)
	}
	return false
}

// sameFunction compares the settings too, since a view keeps those under which it was made.
func sameFunction(a, b *function.Call) bool {
	return a.Name == b.Name && a.Native == b.Native && a.Result.Equal(b.Result) && slices.Equal(a.Order, b.Order) && (a.Env == b.Env || ignoresSettings(a.Name))
}

// ignoresSettings holds for the functions that the planner applies by itself.
func ignoresSettings(name string) bool {
	return slices.Contains([]string{"and", "or", "not", "case", "coalesce", "isnull", "isnotnull", "=", "!=", "<=>", "<", "<=", ">", ">="}, name)
}

func sameValues(a, b *vector.Vector) bool {
	if a.Len != b.Len || !a.Type.Equal(b.Type) {
		return false
	}
	for i := range a.Len {
		if vector.Compare(a, i, b, i) != 0 {
			return false
		}
	}
	// Compare finds 0.0 and -0.0 equal, but they print differently.
	return !a.Type.IsFloating() || slices.Equal(a.Data, b.Data)
}

// DependsOnOrder reports whether the result may change with the order in which rows arrive.
func (a *Aggregation) DependsOnOrder() bool {
	return a.Function.Aggregate().OrderSensitive || a.Type().IsFloating()
}

// LeadingMemberships returns, each as an IN, the first conditions that compare the same value with constants.
func LeadingMemberships(conditions []Expr) (run []*InSet) {
	for _, condition := range conditions {
		in := asMembership(condition)
		if in == nil || len(run) > 0 && !Equal(in.Value, run[0].Value) {
			break
		}
		run = append(run, in)
	}
	return run
}

func asMembership(e Expr) *InSet {
	in, _ := e.(*InSet)
	for i, arg := range ArgsOf(e, "=") {
		if literal, ok := arg.(*Literal); ok && !IsNull(literal) {
			in = &InSet{Value: e.Children()[1-i], Set: literal.Value}
		}
	}
	if in == nil || IsVolatile(in.Value) || !in.Value.Type().Equal(in.Set.Type) {
		return nil
	}
	return in
}

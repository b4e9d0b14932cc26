package expr

import (
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Builder makes expressions under one statement's settings. Its errors carry the given place.
type Builder struct{ Env function.Env }

// Call applies the scalar function with a lower-case name, casting the arguments as it requires.
//
// Besides the functions that users call by name there are the operators ("+", "div", "=", "<=>",
// "!=", "not", "negative", "isnull", "like" with an optional escape); "and" and "or", of two
// or more arguments; "case", of conditions and results in turn and then perhaps the ELSE;
// "getfield", of a struct or an array of structs and an INT literal, the field's position;
// "getitem", of an array or a map and a subscript; and "extract", of a STRING literal and a value.
func (b Builder) Call(name string, at sqlerr.Span, args ...Expr) (Expr, error) {
	f := function.LookupScalar(name)
	if f == nil {
		return nil, errUnknownFunction(name, at)
	}
	call, args, err := b.resolve(&f.Declaration, at, args)
	if err != nil {
		return nil, err
	}
	return &Call{Function: call, Args: args}, nil
}

// Aggregate applies the aggregate function with a lower-case name. The caller sets Distinct and Filter.
func (b Builder) Aggregate(name string, at sqlerr.Span, args ...Expr) (*Aggregation, error) {
	return b.AggregateWithin(name, at, args, nil)
}

// AggregateWithin is Aggregate with the keys of WITHIN GROUP, which become further arguments.
func (b Builder) AggregateWithin(name string, at sqlerr.Span, args []Expr, keys []SortKey) (*Aggregation, error) {
	f := function.LookupAggregate(name)
	if f == nil {
		return nil, errUnknownFunction(name, at)
	}
	var order []function.Ordering
	for _, key := range keys {
		args, order = append(slices.Clip(args), key.Expr), append(order, function.Ordering{Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	call, args, err := b.resolve(&f.Declaration, at, args, order...)
	if err == nil && f.Prepare != nil {
		err = sqlerr.Place(f.Prepare(function.Site{Call: call, Constant: constantArgument(args)}), at)
	}
	if err != nil {
		return nil, err
	}
	return &Aggregation{Function: call, Args: args}, nil
}

// Native applies a function that a user wrote in Go. The result is a *Call or an *Aggregation.
func (b Builder) Native(f function.Native, at sqlerr.Span, args ...Expr) (Expr, error) {
	scalar, aggregate := f.Declare()
	var declaration *function.Declaration
	if scalar != nil {
		declaration = &scalar.Declaration
	} else {
		declaration = &aggregate.Declaration
	}
	call, args, err := b.resolve(declaration, at, args)
	if err != nil {
		return nil, err
	}
	if call.Native = f; scalar == nil {
		return &Aggregation{Function: call, Args: args}, nil
	}
	return &Call{Function: call, Args: args}, nil
}

func errUnknownFunction(name string, at sqlerr.Span) error {
	return sqlerr.Place(sqlerr.New("UNRESOLVED_ROUTINE", "Cannot resolve routine `%s`.", name), at)
}

func (b Builder) resolve(f *function.Declaration, at sqlerr.Span, args []Expr, order ...function.Ordering) (*function.Call, []Expr, error) {
	call := &function.Call{Name: f.Name, Args: Types(args), Env: b.Env, At: at, Order: order}
	site := function.Site{Call: call, Constant: constantArgument(args), Literal: func(i int) bool {
		_, ok := args[i].(*Literal)
		return ok
	}}
	if err := f.Resolve(site); err != nil {
		return nil, nil, sqlerr.Place(err, at)
	}
	args = slices.Clone(args)
	for i, t := range call.Args {
		var err error
		if args[i], err = b.Cast(args[i], t, at); err != nil {
			return nil, nil, err
		}
	}
	return call, args, nil
}

// Cast converts e to a type. It returns e itself if that is e's type.
func (b Builder) Cast(e Expr, to types.Type, at sqlerr.Span) (Expr, error) {
	return b.cast("cast", e, to, at)
}

// TryCast is Cast under ANSI rules, with NULL for each value that does not convert.
func (b Builder) TryCast(e Expr, to types.Type, at sqlerr.Span) (Expr, error) {
	b.Env.ANSI = true
	return b.cast("try_cast", e, to, at)
}

func (b Builder) cast(name string, e Expr, to types.Type, at sqlerr.Span) (Expr, error) {
	if e.Type().Equal(to) {
		return e, nil
	}
	call := &function.Call{Name: name, Args: []types.Type{e.Type()}, Result: to, Env: b.Env, At: at}
	if err := function.LookupScalar(name).Resolve(function.Site{Call: call}); err != nil {
		return nil, sqlerr.Place(err, at)
	}
	return &Call{Function: call, Args: []Expr{e}}, nil
}

// In returns value IN (list).
func (b Builder) In(value Expr, list []Expr, at sqlerr.Span) (Expr, error) {
	all := append([]Expr{value}, list...)
	common, ok := types.Widest(Types(all), b.Env.ANSI)
	if !ok || common.Contains(types.KindMap) {
		return nil, sqlerr.Place(sqlerr.New("DATATYPE_MISMATCH.DATA_DIFF_TYPES", "The values of IN have no common type that can be compared."), at)
	}
	for i := range all {
		var err error
		if all[i], err = b.Cast(all[i], common, at); err != nil {
			return nil, err
		}
	}
	set, terms := vector.New(common, 0), []Expr{}
	for _, item := range all[1:] {
		if constant, _ := Evaluate(item); constant != nil {
			set.Append(constant, nil)
		} else {
			terms = append(terms, Apply("=", all[0], item))
		}
	}
	if set.Len > 0 {
		terms = append(terms, &InSet{Value: all[0], Set: set})
	}
	return Or(terms...), nil
}

// Apply is Builder.Call for the planner's own calls, which depend on no setting and whose types are known to fit.
func Apply(name string, args ...Expr) Expr {
	call, err := Builder{Env: function.Env{ANSI: true}}.Call(name, sqlerr.Span{}, args...)
	if err != nil {
		panic(err)
	}
	return call
}

// Identical is <=> for values of any one type. Maps are identical if they list equal entries in the same order.
func Identical(a, b Expr) Expr {
	return &Call{Function: &function.Call{Name: "<=>", Args: []types.Type{a.Type(), b.Type()}, Result: types.Boolean}, Args: []Expr{a, b}}
}

// ApplyAggregate is Apply for an aggregate function.
func ApplyAggregate(name string, args ...Expr) *Aggregation {
	call, err := Builder{Env: function.Env{ANSI: true}}.Aggregate(name, sqlerr.Span{}, args...)
	if err != nil {
		panic(err)
	}
	return call
}

// And returns the conjunction of any number of conditions.
func And(terms ...Expr) Expr { return connect("and", terms) }

// Or returns the disjunction of any number of conditions.
func Or(terms ...Expr) Expr { return connect("or", terms) }

func connect(name string, terms []Expr) Expr {
	switch len(terms) {
	case 0:
		return Bool(name == "and")
	case 1:
		return terms[0]
	}
	return Apply(name, terms...)
}

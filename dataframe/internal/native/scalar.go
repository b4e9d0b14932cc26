// Package native makes SQL functions of Go functions. Numbers are read and written where they lie,
// and other arguments are copied into slices a column at a time, so that each row costs one plain call.
package native

import (
	"cmp"
	"reflect"
	"runtime/debug"

	"github.com/gosql/gosql/dataframe/internal/govalue"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Function is a Go function of any kind.
type Function interface {
	function.Native
	// Parameters returns the types that arguments are cast to. It fails if SQL has no type for a part of the signature.
	Parameters() ([]types.Type, error)
	IsNative()
}

// None stands for the parameters that a function lacks.
type None struct{}

// Caller is a Go function of up to three parameters, as plain data.
type Caller[A, B, C, R any] interface {
	// CallEach sets each result from the arguments in its place.
	CallEach(results []R, a []A, b []B, c []C) error
}

// Scalar is a function of one row.
type Scalar[A, B, C, R any] struct{ Caller Caller[A, B, C, R] }

func (*Scalar[A, B, C, R]) IsNative() {}

// parameter reads the arguments of one Go type.
type parameter[T any] struct {
	t      types.Type
	decode func(*vector.Vector) ([]T, error) // nil for None
	strict bool                              // it cannot hold NULL
	kept   vector.Vector
}

func newParameter[T any]() (*parameter[T], error) {
	if _, none := any(*new(T)).(None); none {
		return &parameter[T]{}, nil
	}
	encoder, err := govalue.NewEncoder[T]()
	if err != nil {
		return nil, err
	}
	kind := reflect.TypeFor[T]().Kind()
	p := &parameter[T]{t: encoder.Type, strict: kind != reflect.Pointer}
	decode, err := govalue.NewValueDecoder[T](p.t, "an argument")
	p.decode = func(v *vector.Vector) ([]T, error) {
		if values := encoder.InPlace(v); values != nil {
			return values, nil
		}
		return decode(v)
	}
	return p, err
}

// read returns some rows of argument i.
func (p *parameter[T]) read(args []*vector.Vector, i int, rows []int32) ([]T, error) {
	switch {
	case p.decode == nil:
		return nil, nil
	case len(rows) == args[i].Len:
		return p.decode(args[i])
	}
	return p.decode(p.kept.Gather(args[i], rows))
}

func (*Scalar[A, B, C, R]) Parameters() (parameters []types.Type, _ error) {
	a, errA := newParameter[A]()
	b, errB := newParameter[B]()
	c, errC := newParameter[C]()
	_, errR := govalue.NewEncoder[R]()
	if err := cmp.Or(errA, errB, errC, errR); err != nil {
		return nil, err
	}
	for _, t := range []types.Type{a.t, b.t, c.t} {
		if t.Kind != types.KindNull {
			parameters = append(parameters, t)
		}
	}
	return parameters, nil
}

// declaration casts the arguments, and takes the result's type from R.
func declaration[R any](f Function) function.Declaration {
	return function.Declaration{Name: function.NativeName, Resolve: func(s function.Site) error {
		parameters, err := f.Parameters()
		if err == nil && len(parameters) != len(s.Args) {
			err = sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The Go function takes %d arguments, but has %d.", len(parameters), len(s.Args))
		}
		result, _ := govalue.NewEncoder[R]()
		s.Args, s.Result = parameters, result.Type
		return err
	}}
}

func (f *Scalar[A, B, C, R]) Declare() (*function.Scalar, *function.Aggregate) {
	return &function.Scalar{Declaration: declaration[R](f), SeesNulls: true, Kernel: f.kernel}, nil
}

func (f *Scalar[A, B, C, R]) kernel(function.Site) (function.Kernel, error) {
	a, _ := newParameter[A]() // Resolve has checked the types.
	b, _ := newParameter[B]()
	c, _ := newParameter[C]()
	encoder, err := govalue.NewEncoder[R]()
	var results []R
	var called, places []int32
	var some vector.Vector
	return func(out *vector.Vector, args []*vector.Vector) (err error) {
		defer recoverInto(&err)
		rows := vector.AllRows(out.Len)
		for i, strict := range []bool{a.strict, b.strict, c.strict} {
			if strict && args[i].Valid != nil {
				called = vector.SelectValid(append(called[:0], rows...), args[i])
				rows = called
			}
		}
		as, errA := a.read(args, 0, rows)
		bs, errB := b.read(args, 1, rows)
		cs, errC := c.read(args, 2, rows)
		if err := cmp.Or(errA, errB, errC); err != nil {
			return err
		}
		if inPlace := encoder.InPlace(out); inPlace != nil && len(rows) == out.Len {
			return f.Caller.CallEach(inPlace, as, bs, cs)
		}
		results = memory.Resize(results, len(rows))
		if err = f.Caller.CallEach(results, as, bs, cs); err != nil || len(rows) == out.Len {
			return cmp.Or(err, encoder.Encode(out, results))
		}
		err = encoder.Encode(&some, results)
		some.AppendNulls(1)
		places = memory.Resize(places, out.Len)
		for i := range places {
			places[i] = int32(len(rows))
		}
		for i, row := range rows {
			places[row] = int32(i)
		}
		out.Gather(&some, places)
		return err
	}, err
}

// recoverInto makes a panic an error, since the planner may try a function on the driver, or on values that no row needs.
func recoverInto(err *error) {
	if value := recover(); value != nil {
		*err = sqlerr.New("FAILED_EXECUTE_UDF", "A Go function panicked: %v\n%s", value, debug.Stack())
	}
}

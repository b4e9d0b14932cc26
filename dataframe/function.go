package dataframe

import (
	"fmt"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/native"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// Function is a Go function that queries can call. Its SQL types come from its signature, and arguments are cast to them.
//
// A NULL argument gives NULL without a call, unless its parameter is a pointer. The function must give
// equal results for equal arguments: it is called from many goroutines, and perhaps not once for each row.
// A session's RegisterFunction makes it known to SQL.
type Function struct {
	native native.Function
	table  bool
}

// Func makes a scalar function of one argument.
func Func[A, R any](f func(A) R) Function {
	return Function{native: &native.Scalar[A, native.None, native.None, R]{Caller: native.Unary[A, R]{F: f}}}
}

// Func2 makes a scalar function of two arguments.
func Func2[A, B, R any](f func(A, B) R) Function {
	return Function{native: &native.Scalar[A, B, native.None, R]{Caller: native.Binary[A, B, R]{F: f}}}
}

// Func3 makes a scalar function of three arguments. For more, pass a struct.
func Func3[A, B, C, R any](f func(A, B, C) R) Function {
	return Function{native: &native.Scalar[A, B, C, R]{Caller: native.Ternary[A, B, C, R]{F: f}}}
}

// TryFunc is Func for a function whose error fails the query.
func TryFunc[A, R any](f func(A) (R, error)) Function {
	return Function{native: &native.Scalar[A, native.None, native.None, R]{Caller: native.Fallible[A, R]{F: f}}}
}

// TableFunc makes a function that gives rows, whose columns are the fields of the struct Row.
// It stands in Select like explode, and in SQL in FROM.
func TableFunc[A, Row any](f func(A) []Row) Function {
	return Function{native: Func(f).native, table: true}
}

// AggregateFunc makes an aggregate function. A state begins as the zero S, add folds a value into
// it, and merge joins two. States travel as SQL values, so all the fields of S must be exported.
// A group without values gives NULL.
func AggregateFunc[A, S, R any](add func(S, A) S, merge func(S, S) S, finish func(S) R) Function {
	return Function{native: &native.Aggregate[A, S, R]{Add: add, Merge: merge, Finish: finish}}
}

// Call applies the function to columns, their names, or constants that are no strings.
func (f Function) Call(args ...Refs) Column {
	return Column(term.Build(func(at sqlerr.Span, args []spec.Expr) (spec.Expr, error) {
		if f.native == nil {
			return nil, errZeroFunction()
		}
		return f.call(at, function.NativeName, args), nil
	}, term.Arguments(args)...))
}

func errZeroFunction() error { return term.Misuse("The zero Function is none. Make one with Func.") }

func (f Function) call(at sqlerr.Span, name string, args []spec.Expr) *spec.Call {
	call := &spec.Call{At: at, Name: name, Args: args, Native: f.native}
	if f.table {
		return spec.NewCall(at, "inline", call)
	}
	return call
}

// Register is for package session. Programs call a session's RegisterFunction.
func Register(e *engine.Engine, name string, f Function) error {
	if f.native == nil {
		return public(errZeroFunction())
	}
	parameters, err := f.native.Parameters()
	if err != nil {
		return public(err)
	}
	definition := &spec.Function{}
	var args []spec.Expr
	for i, t := range parameters {
		parameter := spec.Parameter{Name: fmt.Sprint("arg", i+1), Type: t}
		definition.Parameters, args = append(definition.Parameters, parameter), append(args, &spec.Column{Name: spec.Name{parameter.Name}})
	}
	if call := f.call(sqlerr.Span{}, name, args); f.table {
		definition.Query = &spec.TableFunction{Name: call.Name, Args: call.Args}
	} else {
		definition.Expr, definition.Native = call, f.native
	}
	return public(e.RegisterFunction(strings.ToLower(name), definition))
}

package fn

import (
	"fmt"
	"sync/atomic"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// When gives a value where a condition is true. Column's When and Otherwise add more branches.
func When[V dataframe.Operand](condition Column, value V) Column {
	return Column(term.Case(term.Term(condition), term.Operand(value)))
}

// Not negates a condition.
func Not[C Ref](column C) Column { return Call("not", column) }

// CountDistinct counts the different values, or rows of values, that have no NULL.
func CountDistinct(columns ...dataframe.Refs) Column { return Count(columns...).Distinct() }

// Lambda is what a function such as [Transform] or [Filter] applies to each element.
func Lambda(f func(x Column) Column) Column {
	return lambda(1, func(parameters []Column) Column { return f(parameters[0]) })
}

// Lambda2 is Lambda for two parameters.
func Lambda2(f func(x, y Column) Column) Column {
	return lambda(2, func(parameters []Column) Column { return f(parameters[0], parameters[1]) })
}

// Lambda3 is Lambda for three parameters.
func Lambda3(f func(x, y, z Column) Column) Column {
	return lambda(3, func(parameters []Column) Column { return f(parameters[0], parameters[1], parameters[2]) })
}

// lambdaParameters numbers them, so that none hides a column or an outer one.
var lambdaParameters atomic.Int64

func lambda(count int, body func([]Column) Column) Column {
	names, parameters := make([]string, count), make([]Column, count)
	for i := range names {
		names[i] = fmt.Sprintf("(parameter %d)", lambdaParameters.Add(1))
		parameters[i] = Col(names[i])
	}
	return Column(term.Build(func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		return &spec.Lambda{At: at, Parameters: names, Body: operands[0]}, nil
	}, term.Term(body(parameters))))
}

package analyzer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

var castFunctions = function.CastFunctions

func (r *resolver) call(call *spec.Call) (expr.Expr, error) {
	name, at := call.Name, r.at(call)
	if isAggregate(call) {
		return r.aggregate(call)
	} else if call.Native != nil {
		return r.nativeCall(call)
	}
	arity, known := arityOf(name)
	switch {
	case isGenerator(name):
		return nil, errNestedGenerator(name)
	case isHigherOrder(call):
		return r.higherOrderCall(call)
	case isWindowFunction(name):
		return nil, errNoOver(name)
	case isTimeWindow(name):
		return r.column(&spec.Column{At: call.At, Name: spec.Name{name}})
	case name == "input_file_name":
		return r.inputFileName(call)
	case !known:
		return r.userCall(call)
	case call.Distinct || call.Filter != nil || call.IgnoreNulls || call.Within != nil:
		return nil, errCallSyntax(name, "DISTINCT, FILTER, WITHIN GROUP or IGNORE NULLS")
	case isOperator(name) && slices.ContainsFunc(call.Args, isStar):
		return nil, errMisplacedStar()
	}
	written, err := r.expandStars(call.Args)
	if err != nil {
		return nil, err
	}
	if arity > 0 && len(written) != arity {
		return nil, errArgumentCount(name, strconv.Itoa(arity), len(written))
	}
	if to, ok := castFunctions[name]; ok {
		return r.cast(written[0], to, false, at)
	}
	switch name {
	case "between":
		return r.between(spec.NewCall(call.At, name, written...))
	case "struct", spec.RowFunction:
		return r.newStruct(written, at)
	case "grouping", "grouping_id":
		return r.indicator(call, written)
	}
	args, err := r.exprs(written)
	if err != nil {
		return nil, err
	}
	switch name {
	case "isunknown", "isnotunknown":
		if args[0], err = r.condition(args[0], written[0], "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"); err != nil {
			return nil, err
		}
		return r.build.Call(strings.Replace(name, "unknown", "null", 1), at, args...)
	case "=", "!=", "<=>", "<", "<=", ">", ">=":
		if len(args) == 2 {
			return r.compare(name, at, args[0], args[1])
		}
	}
	return r.scalarCall(call, written, args)
}

// arityOf reports whether users can call a name and, where the analyzer checks that, with how many arguments.
func arityOf(name string) (count int, known bool) {
	if _, ok := castFunctions[name]; ok {
		return 1, true
	}
	switch name {
	case "between":
		return 3, true
	case "grouping", "isunknown", "isnotunknown":
		return 1, true
	case "struct", spec.RowFunction, "grouping_id":
		return 0, true
	case "case", "cast", "try_cast", "getfield", "getitem": // only the planner's
		return 0, false
	}
	return 0, function.LookupScalar(name) != nil
}

func errArgumentCount(name, want string, got int) error {
	return sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The %s requires %s parameters but the actual number is %d.", quote(name), want, got)
}

func errCallSyntax(name, syntax string) error {
	return sqlerr.New("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "The function %s does not support %s.", quote(name), syntax)
}

func (r *resolver) newStruct(members []spec.Expr, at sqlerr.Span) (expr.Expr, error) {
	var args []expr.Expr
	for i, member := range members {
		value, err := r.expr(member)
		if err != nil {
			return nil, err
		}
		args = append(args, expr.Text(types.String, r.fieldName(member, i)), value)
	}
	return r.build.Call("named_struct", at, args...)
}

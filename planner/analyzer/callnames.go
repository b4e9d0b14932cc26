package analyzer

import (
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func isOperator(name string) bool {
	switch name {
	case "+", "-", "*", "/", "%", "div", "=", "<=>", "<", "<=", ">", ">=", "&", "|", "^", "<<", ">>", ">>>", "and", "or":
		return true
	}
	return false
}

// displayName returns a function's name in the case that Spark prints it in.
func displayName(name string) string {
	switch name {
	case "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh", "cot", "csc", "degrees",
		"e", "exp", "expm1", "floor", "hypot", "log", "log10", "log1p", "log2", "pi", "power", "radians", "regexp", "regexp_like",
		"rlike", "sec", "signum", "sin", "sinh", "sqrt", "tan", "tanh":
		return strings.ToUpper(name)
	}
	return name
}

// callForm returns the template of a call that Spark does not print as name(arguments), or else "".
func callForm(name string, arguments int) string {
	if arguments == 2 && isOperator(name) {
		if name == "and" || name == "or" {
			name = strings.ToUpper(name)
		}
		return "(? " + name + " ?)"
	}
	return callForms[signature{name, arguments}]
}

// datetimeForm is callForm for a date or timestamp plus or minus another value.
func datetimeForm(operator string, left, right types.Type) string {
	days, plus := left.Kind == types.KindDate && right.Equal(types.Interval(types.Day, types.Day)), operator == "+"
	switch {
	case days && plus:
		return "date_add(?, extractansiintervaldays(?))"
	case days:
		return "date_add(?, (- extractansiintervaldays(?)))"
	case right.IsInterval():
		return "? " + operator + " ?"
	case right.IsIntegral() && plus:
		return "date_add(?, ?)"
	case right.IsIntegral():
		return "date_sub(?, ?)"
	}
	return ""
}

type signature struct {
	name      string
	arguments int
}

// callForms has the calls with a syntax of their own, and those that show their default arguments.
var callForms = map[signature]string{
	{"!=", 2}:           "(NOT (? = ?))",
	{"not", 1}:          "(NOT ?)",
	{"negative", 1}:     "(- ?)",
	{"positive", 1}:     "(+ ?)",
	{"~", 1}:            "~?",
	{"isnull", 1}:       "(? IS NULL)",
	{"isnotnull", 1}:    "(? IS NOT NULL)",
	{"isunknown", 1}:    "(? IS UNKNOWN)",
	{"isnotunknown", 1}: "(? IS NOT UNKNOWN)",
	{"like", 2}:         "? LIKE ?",
	{"like", 3}:         "? LIKE ? ESCAPE '?'",
	{"if", 3}:           "(IF(?, ?, ?))",
	{"extract", 2}:      "extract(? FROM ?)",
	{"datepart", 2}:     "datepart(? FROM ?)",
	{"trim", 2}:         "TRIM(BOTH ? FROM ?)",
	{"ltrim", 2}:        "TRIM(LEADING ? FROM ?)",
	{"rtrim", 2}:        "TRIM(TRAILING ? FROM ?)",

	{"bround", 1}:         "bround(?, 0)",
	{"ceil", 2}:           "ceil(?, ?)",
	{"floor", 2}:          "floor(?, ?)",
	{"locate", 2}:         "locate(?, ?, 1)",
	{"log", 1}:            "LOG(E(), ?)",
	{"lpad", 2}:           "lpad(?, ?,  )",
	{"overlay", 3}:        "overlay(?, ?, ?, -1)",
	{"position", 2}:       "position(?, ?, 1)",
	{"regexp_extract", 2}: "regexp_extract(?, ?, 1)",
	{"regexp_replace", 3}: "regexp_replace(?, ?, ?, 1)",
	{"replace", 2}:        "replace(?, ?, )",
	{"round", 1}:          "round(?, 0)",
	{"rpad", 2}:           "rpad(?, ?,  )",
	{"split", 2}:          "split(?, ?, -1)",
	{"substr", 2}:         "substr(?, ?, 2147483647)",
	{"substring", 2}:      "substring(?, ?, 2147483647)",
}

// resolvedForm is callForm for the calls whose names depend on their types or values.
func (a *analyzer) resolvedForm(name string, written []spec.Expr, args []expr.Expr, result expr.Expr) string {
	switch name {
	case "assert_true":
		if len(args) == 1 {
			return "assert_true(?, " + a.assertion(written[0]) + ")"
		}
	case "lpad", "rpad":
		if len(args) == 2 && result.Type().Kind == types.KindBinary {
			return name + "(?, ?, X'00')"
		}
	case "from_json":
		if result.Type().Kind == types.KindMap {
			return "entries"
		}
	case "to_char", "to_varchar":
		call, ok := result.(*expr.Call)
		if !ok || name == "to_varchar" && args[0].Type().Kind == types.KindBinary {
			return name + "(?" + strings.Repeat(", ?", len(result.Children())-min(len(result.Children()), 1)) + ")"
		}
		return call.Function.Name + "(?" + strings.Repeat(", ?", len(call.Args)-1) + ")"
	}
	return ""
}

package analyzer

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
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
		"rlike", "sec", "signum", "sin", "sinh", "spark_partition_id", "sqrt", "tan", "tanh":
		return strings.ToUpper(name)
	case "array_agg":
		return "collect_list"
	case function.Product:
		return "product"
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
	if shown, ok := shownArguments[name]; ok && arguments >= shown.required && arguments > 0 {
		most := shown.required + len(shown.defaults)
		given := min(arguments, most)
		return name + "(" + strings.Join(append(slices.Repeat([]string{"?"}, given), shown.defaults[given-shown.required:]...), ", ") + ")"
	}
	return callForms[signature{name, arguments}]
}

// temporalForm is callForm for arithmetic on dates, timestamps and intervals, in which Spark puts the subject first.
func (a *analyzer) temporalForm(operator string, written []spec.Expr, left, right, result types.Type) string {
	isSpan := func(t types.Type) bool { return t.IsInterval() || t.Opaque == types.OpaqueInterval }
	moves := result.IsDatetime() || result.Kind == types.KindString
	subject, amount := "?", "?"
	if operator == "*" && isSpan(right) || moves && (right.IsDatetime() || isSpan(left)) {
		left, right, subject, amount = right, left, a.text(written[1]), a.text(written[0])
	}
	switch days := left.Kind == types.KindDate && right.Equal(types.Interval(types.Day, types.Day)); {
	case !moves && subject != amount:
		return "(" + subject + " * " + amount + ")"
	case !moves:
		return ""
	case days && operator == "+":
		return "date_add(" + subject + ", extractansiintervaldays(" + amount + "))"
	case days:
		return "date_add(?, (- extractansiintervaldays(?)))"
	case right.IsIntegral() && operator == "+":
		return "date_add(" + subject + ", " + amount + ")"
	case right.IsIntegral():
		return "date_sub(?, ?)"
	}
	return subject + " " + operator + " " + amount
}

type signature struct {
	name      string
	arguments int
}

// callForms has the calls with a syntax of their own, and those that Spark names after others.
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

	{"ceil", 2}:                   "ceil(?, ?)",
	{"floor", 2}:                  "floor(?, ?)",
	{"uuid", 1}:                   "uuid()",
	{"log", 1}:                    "LOG(E(), ?)",
	{"dateadd", 2}:                "date_add(?, ?)",
	{"current_database", 0}:       "current_schema()",
	{"convert_timezone", 2}:       "convert_timezone(current_timezone(), ?, ?)",
	{"unix_timestamp", 0}:         "unix_timestamp(current_timestamp(), yyyy-MM-dd HH:mm:ss)",
	{"make_timestamp_ltz", 2}:     "make_timestamp(?, ?)",
	{"make_timestamp_ltz", 3}:     "make_timestamp(?, ?, ?)",
	{"try_make_timestamp_ltz", 2}: "make_timestamp(?, ?)",
	{"try_make_timestamp_ltz", 3}: "make_timestamp(?, ?, ?)",
	{"try_make_timestamp_ntz", 2}: "try_make_timestamp_ntz(make_timestamp_ntz(?, ?))",
	{"try_make_timestamp", 7}:     "try_make_timestamp(?, ?, ?, ?, ?, ?)",
	{"aggregate", 3}:              "aggregate(?, ?, ?, " + identityLambda + ")",
	{"reduce", 3}:                 "reduce(?, ?, ?, " + identityLambda + ")",
	{"array_sort", 1}:             "array_sort(?, " + defaultComparator + ")",
}

const identityLambda = "lambdafunction(" + lambdaVariable + ", " + lambdaVariable + ")"

var defaultComparator = strings.ReplaceAll("lambdafunction((IF(((x IS NULL) AND (x IS NULL)), 0, (IF((x IS NULL), 1, (IF((x IS NULL), -1, "+
	"(IF((x < x), -1, (IF((x > x), 1, 0)))))))))), x, x)", "x", lambdaVariable)

// shownArguments has the functions whose names show the defaults of what was left out, and hide any further arguments.
var shownArguments = map[string]struct {
	required int
	defaults []string
}{
	"round": {1, []string{"0"}}, "bround": {1, []string{"0"}}, "locate": {2, []string{"1"}}, "position": {2, []string{"1"}},
	"lpad": {2, []string{" "}}, "rpad": {2, []string{" "}}, "overlay": {3, []string{"-1"}}, "replace": {2, []string{""}},
	"substr": {2, []string{"2147483647"}}, "substring": {2, []string{"2147483647"}}, "split": {2, []string{"-1"}},
	"regexp_extract": {2, []string{"1"}}, "regexp_extract_all": {2, []string{"1"}}, "regexp_replace": {3, []string{"1"}}, "regexp_instr": {2, []string{"0"}},
	"mask": {1, []string{"X", "x", "n", "NULL"}}, "sentences": {1, []string{"", ""}}, "str_to_map": {1, []string{",", ":"}},
	"sort_array": {1, []string{"true"}}, "months_between": {2, []string{"true"}},
	"from_unixtime": {1, []string{"yyyy-MM-dd HH:mm:ss"}}, "unix_timestamp": {1, []string{"yyyy-MM-dd HH:mm:ss"}}, "to_unix_timestamp": {1, []string{"yyyy-MM-dd HH:mm:ss"}},
	"make_interval": {1, []string{"0", "0", "0", "0", "0", "0.000000"}}, "try_make_interval": {1, []string{"0", "0", "0", "0", "0", "0.000000"}},
	"make_dt_interval": {1, []string{"0", "0", "0.000000"}}, "make_ym_interval": {1, []string{"0"}},
	"aes_encrypt": {2, []string{"GCM", "DEFAULT", "", ""}}, "aes_decrypt": {2, []string{"GCM", "DEFAULT", ""}}, "try_aes_decrypt": {2, []string{"GCM", "DEFAULT", ""}},
	"shuffle": {required: 1}, "ilike": {required: 2}, "variant_get": {required: 2}, "try_variant_get": {required: 2},
	"from_json": {required: 1}, "to_json": {required: 1}, "schema_of_json": {required: 1},
	"from_csv": {required: 1}, "to_csv": {required: 1}, "schema_of_csv": {required: 1},
	"from_xml": {required: 1}, "to_xml": {required: 1}, "schema_of_xml": {required: 1},
}

// resolvedForm is callForm for the calls whose names depend on their types or values.
func (a *analyzer) resolvedForm(name string, written []spec.Expr, args []expr.Expr, result expr.Expr) string {
	switch name {
	case "+", "-", "*":
		if len(args) == 2 {
			return a.temporalForm(name, written, args[0].Type(), args[1].Type(), result.Type())
		}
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

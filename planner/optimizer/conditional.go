package optimizer

import "github.com/gosql/gosql/internal/expr"

// caseAsFilter turns sum(CASE WHEN c THEN x END) into sum(x) FILTER (WHERE c), which makes no column of NULLs.
// That is safe for a function that skips NULLs, if x needs no guard.
func caseAsFilter(call *expr.Aggregation) expr.Expr {
	if call.Distinct || call.Filter != nil || len(call.Args) != 1 || call.Function.Aggregate().SeesNulls {
		return call
	}
	args := expr.ArgsOf(call.Args[0], "case")
	if len(args) != 2 && (len(args) != 3 || !expr.IsNull(args[2])) || expr.CanFail(args[1]) || expr.IsVolatile(call) {
		return call
	}
	return &expr.Aggregation{Function: call.Function, Args: args[1:2:2], Filter: args[0]}
}

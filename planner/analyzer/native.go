package analyzer

import (
	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/planner/spec"
)

func isAggregate(call *spec.Call) bool {
	if call.Native == nil {
		return function.LookupAggregate(call.Name) != nil
	}
	_, aggregate := call.Native.(function.Native).Declare()
	return aggregate != nil
}

// bindNative returns a call with the Go function, if any, that its name stands for.
func bindNative(call *spec.Call, definition *catalog.Function) *spec.Call {
	if call = new(*call); definition != nil {
		call.Native = definition.Native
	}
	return call
}

func (r *resolver) nativeCall(call *spec.Call) (expr.Expr, error) {
	if call.IgnoreNulls || call.Within != nil || !isAggregate(call) && (call.Distinct || call.Filter != nil) {
		return nil, errCallSyntax(call.Name, "this clause")
	}
	args, err := r.exprsWithStars(call.Args)
	if err != nil {
		return nil, err
	}
	return r.build.Native(call.Native.(function.Native), r.at(call), args...)
}

package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// aggregate hands an aggregate function to the query that it belongs to, and returns the column of its result.
func (r *resolver) aggregate(call *spec.Call) (expr.Expr, error) {
	inner := r.beneathGroups(aggregateArgument)
	aggregation, err := inner.aggregation(call)
	if err != nil {
		return nil, err
	}
	var filter expr.Expr
	if call.Filter != nil {
		inner.clause = aggregateFilter
		if filter, err = inner.expr(call.Filter); err != nil {
			return nil, err
		}
		if filter, err = r.condition(filter, call.Filter, "INVALID_AGGREGATE_FILTER.NON_BOOLEAN"); err != nil {
			return nil, err
		}
	}
	if owner := inner.reads.outer; owner != nil && !inner.reads.local {
		// Such as HAVING EXISTS (SELECT ... WHERE x = max(t.y)), which aggregates over t.
		if owner.grouped == nil || r.clause == selectClause {
			return nil, sqlerr.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
				"The aggregate function %q reads only outer columns. That is allowed only in a condition of a subquery within HAVING.", r.text(call))
		}
		outer := *owner
		outer.repeated = true
		return outer.aggregate(call)
	}
	if inner.reads.outer != nil && r.clause != selectClause {
		return nil, sqlerr.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
			"The aggregate function %q reads both outer columns and its own query's.", r.text(call))
	}
	if r.group == nil {
		return nil, r.errMisplacedAggregate(call)
	}
	aggregation.Distinct, aggregation.Filter = call.Distinct, filter
	if expr.IsVolatile(aggregation) {
		return nil, sqlerr.New("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
			"A non-deterministic expression cannot be an argument of the aggregate function %q.", r.text(call))
	}
	if call.Distinct && slices.ContainsFunc(aggregation.Args, func(arg expr.Expr) bool { return arg.Type().Contains(types.KindMap) }) {
		return nil, sqlerr.Unsupported("DISTINCT over maps")
	}
	return r.group.call(r.text(call), aggregation), nil
}

// beneathGroups returns a resolver for expressions over single rows of the input.
func (r *resolver) beneathGroups(in clause) *resolver {
	inner := &resolver{frame: r.frame, clause: in, input: r.input, aliases: r.aliases, reads: &reads{}}
	if r.grouped != nil {
		inner.input = r.grouped.input
	}
	return inner
}

// aggregation resolves the arguments and the WITHIN GROUP of a call.
func (r *resolver) aggregation(call *spec.Call) (*expr.Aggregation, error) {
	if call.Native != nil {
		applied, err := r.nativeCall(call)
		aggregation, _ := applied.(*expr.Aggregation)
		return aggregation, err
	}
	args, err := r.aggregateArguments(call)
	if err != nil {
		return nil, err
	}
	keys, err := r.sortKeys(call.Within)
	if err != nil {
		return nil, err
	}
	switch f := function.LookupAggregate(call.Name); {
	case keys != nil && !f.TakesOrder:
		return nil, errCallSyntax(call.Name, "WITHIN GROUP")
	case !call.Distinct || !f.TakesOrder:
	case f.Name != "listagg":
		return nil, sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED", "%s does not take DISTINCT.", quote(call.Name))
	case len(args) > 0 && slices.ContainsFunc(keys, func(key expr.SortKey) bool { return !expr.Equal(key.Expr, args[0]) }):
		return nil, sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT", "With DISTINCT, %s can only be ordered by its values.", quote(call.Name))
	}
	return r.build.AggregateWithin(call.Name, r.at(call), args, keys)
}

func (r *resolver) sortKeys(written []spec.SortKey) (keys []expr.SortKey, _ error) {
	for _, key := range written {
		value, err := r.expr(key.Expr)
		if err != nil {
			return nil, err
		}
		keys = append(keys, expr.SortKey{Expr: value, Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return keys, nil
}

func (r *resolver) aggregateArguments(call *spec.Call) ([]expr.Expr, error) {
	if call.Name == "count" {
		star, _ := only(call.Args).(*spec.Star)
		switch {
		case len(call.Args) == 0:
			return nil, sqlerr.New("WRONG_NUM_ARGS.WITH_SUGGESTION", "count needs an argument. Write count(*) to count rows.")
		case countsRows(call):
			return nil, nil
		case star != nil && star.Qualifier != nil && slices.ContainsFunc(r.input.attributes, func(a attribute) bool { return a.qualifiedBy(star.Qualifier) }):
			return nil, sqlerr.New("INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT",
				"count(%s.*) is not allowed. Write count(*), or name the columns.", quote(star.Qualifier...))
		}
	}
	written, err := r.expandStars(call.Args)
	if err != nil {
		return nil, err
	}
	if call.IgnoreNulls {
		if !ignoresNulls(call.Name) || len(written) != 1 {
			return nil, errCallSyntax(call.Name, "IGNORE NULLS")
		}
		written = []spec.Expr{written[0], spec.NewBool(call.At, true)}
	}
	return r.exprs(written)
}

func only(list []spec.Expr) spec.Expr {
	if len(list) == 1 {
		return list[0]
	}
	return nil
}

// countsRows reports whether a call is count(*) or count(1).
func countsRows(call *spec.Call) bool {
	if call.Name != "count" || call.Distinct || call.IgnoreNulls {
		return false
	}
	switch arg := only(call.Args).(type) {
	case *spec.Star:
		return arg.Qualifier == nil && arg.Except == nil
	case *spec.Literal:
		return arg.Type.Kind == types.KindInt && arg.Int == 1
	}
	return false
}

func ignoresNulls(name string) bool {
	return slices.Contains([]string{"first", "first_value", "last", "last_value", "any_value"}, name)
}

func (r *resolver) errMisplacedAggregate(call *spec.Call) error {
	condition, place := "UNSUPPORTED_EXPR_FOR_OPERATOR", "here"
	switch r.clause {
	case whereClause:
		condition, place = "INVALID_WHERE_CONDITION", "in WHERE: use HAVING"
	case groupByClause:
		condition, place = "GROUP_BY_AGGREGATE", "in GROUP BY"
	case orderByClause:
		place = "in the ORDER BY of a query that does not aggregate"
	case aggregateArgument:
		condition, place = "NESTED_AGGREGATE_FUNCTION", "in another aggregate function: use a subquery"
	case functionBody:
		condition, place = "USER_DEFINED_FUNCTIONS.CANNOT_CONTAIN_COMPLEX_FUNCTIONS", "in a function, outside a subquery"
	case aggregateFilter:
		condition, place = "INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE", "in FILTER"
	}
	return sqlerr.New(condition, "The aggregate function %q is not allowed %s.", r.text(call), place)
}

// indicator resolves grouping or grouping_id.
func (r *resolver) indicator(call *spec.Call, written []spec.Expr) (expr.Expr, error) {
	if r.group == nil {
		return nil, errNoGroupingSets()
	}
	args, err := r.beneathGroups(aggregateArgument).exprs(written)
	if err != nil {
		return nil, err
	}
	return r.group.indicate(r.text(call), args, call.Name == "grouping_id"), nil
}

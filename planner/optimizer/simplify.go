package optimizer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

var negations = map[string]string{
	"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "isnull": "isnotnull", "isnotnull": "isnull",
}

// simplify computes what is constant, and tidies logic. Each step keeps the value for every row, NULL included.
func simplify(e expr.Expr) expr.Expr { return expr.Rewrite(e, simplifyStep) }

func simplifyStep(e expr.Expr) expr.Expr {
	e = expr.Fold(e)
	if aggregation, ok := e.(*expr.Aggregation); ok {
		return caseAsFilter(aggregation)
	}
	call, ok := e.(*expr.Call)
	if !ok {
		return e
	}
	switch call.Function.Name {
	case "and":
		return simplifyConnective(expr.Conjuncts(e), false, expr.And)
	case "or":
		return factorOut(simplifyConnective(mergeEqualities(expr.Disjuncts(e)), true, expr.Or))
	case "not":
		return negate(call.Args[0])
	}
	return e
}

func simplifyConnective(terms []expr.Expr, decisive bool, connect func(...expr.Expr) expr.Expr) expr.Expr {
	if slices.ContainsFunc(terms, func(e expr.Expr) bool { return expr.IsBool(e, decisive) }) {
		return expr.Bool(decisive)
	}
	return connect(slices.DeleteFunc(terms, func(e expr.Expr) bool { return expr.IsBool(e, !decisive) })...)
}

// mergeEqualities turns neighboring branches of an OR that compare one value with several constants into an IN.
func mergeEqualities(branches []expr.Expr) (merged []expr.Expr) {
	const leastConstants = 4
	for len(branches) > 0 {
		run := expr.LeadingMemberships(branches)
		if len(run) < 2 {
			merged, branches = append(merged, branches[0]), branches[1:]
			continue
		}
		set := vector.New(run[0].Set.Type, 0)
		for _, in := range run {
			set.Append(in.Set, nil)
		}
		if set.Len < leastConstants {
			merged = append(merged, branches[:len(run)]...)
		} else {
			merged = append(merged, &expr.InSet{Value: run[0].Value, Set: set})
		}
		branches = branches[len(run):]
	}
	return merged
}

func negate(e expr.Expr) expr.Expr {
	call, ok := e.(*expr.Call)
	switch {
	case !ok:
	case call.Function.Name == "not":
		return call.Args[0]
	case negations[call.Function.Name] != "":
		return expr.Apply(negations[call.Function.Name], call.Args...)
	case call.Function.Name == "or":
		return expr.And(negateAll(call.Args)...)
	}
	return expr.Apply("not", e)
}

func negateAll(terms []expr.Expr) []expr.Expr {
	terms = slices.Clone(terms)
	for i, term := range terms {
		terms[i] = negate(term)
	}
	return terms
}

// factorOut turns (a AND b) OR (a AND c) into a AND (b OR c), so that a can become a join's key.
func factorOut(e expr.Expr) expr.Expr {
	branches := expr.Disjuncts(e)
	if len(branches) < 2 {
		return e
	}
	// A term that can fail may rely on those before it.
	common := slices.DeleteFunc(expr.Conjuncts(branches[0]), expr.CanFail)
	for _, branch := range branches[1:] {
		terms := expr.Conjuncts(branch)
		if common = slices.DeleteFunc(common, func(term expr.Expr) bool { return !contains(terms, term) }); len(common) == 0 {
			return e
		}
	}
	for i, branch := range branches {
		branches[i] = expr.And(slices.DeleteFunc(expr.Conjuncts(branch), func(term expr.Expr) bool { return contains(common, term) })...)
	}
	return expr.And(append(common, expr.Conjuncts(simplifyConnective(branches, true, expr.Or))...)...)
}

func contains(list []expr.Expr, e expr.Expr) bool {
	return slices.ContainsFunc(list, func(item expr.Expr) bool { return expr.Equal(item, e) })
}

func integer(n int) expr.Expr { return expr.Constant(types.Int, int32(n)) }

// orEmptyResult returns the value of an aggregate call's column, which is NULL where the call had no rows at all.
func orEmptyResult(column *expr.Column, call expr.Expr) expr.Expr {
	if empty := function.EmptyResult(call.(*expr.Aggregation).Function); !empty.IsNull(0) {
		return expr.Apply("coalesce", column, &expr.Literal{Value: empty})
	}
	return column
}

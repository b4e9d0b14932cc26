package analyzer

import (
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// clause is where an expression stands, as far as that changes what it may hold.
type clause uint8

const (
	otherClause clause = iota
	selectClause
	whereClause
	groupByClause
	havingClause
	orderByClause
	aggregateArgument
	aggregateFilter
	functionBody
)

// resolver resolves the expressions of one clause. A copy with other fields resolves a part of one.
type resolver struct {
	frame
	clause  clause
	input   *relation
	aliases aliases   // the items of the select list that names may refer to
	group   *grouping // takes the aggregate functions; nil where none may stand
	grouped *block    // for a clause above an aggregation

	lambda     *lambdaScope // nil outside any
	reads      *reads       // set within an aggregate function
	correlated *[]string    // set around a subquery: the names that it reads from here
}

func (f frame) resolver(input *relation, in clause) *resolver {
	return &resolver{frame: f, input: input, clause: in}
}

// constants returns a resolver for expressions that have no input.
func (f frame) constants() *resolver { return f.resolver(&relation{scope: &scope{}}, otherClause) }

func (r *resolver) expr(e spec.Expr) (expr.Expr, error) {
	if err := r.enter(); err != nil {
		return nil, sqlerr.Place(err, r.at(e))
	}
	defer r.leave()
	if key := r.shadowedKey(e); key != nil {
		return key, nil
	}
	resolved, err := r.dispatch(e)
	return resolved, sqlerr.Place(err, r.at(e))
}

func (r *resolver) exprs(list []spec.Expr) ([]expr.Expr, error) {
	resolved := make([]expr.Expr, len(list))
	for i, e := range list {
		var err error
		if resolved[i], err = r.expr(e); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

func (r *resolver) dispatch(e spec.Expr) (expr.Expr, error) {
	switch e := e.(type) {
	case *spec.Literal:
		return r.literal(e)
	case *spec.Value:
		r.labels[e] = r.valueText(e.Value)
		return &expr.Literal{Value: e.Value}, nil
	case *spec.NamedArgument:
		return nil, sqlerr.New("NAMED_PARAMETERS_NOT_SUPPORTED", "This function takes no arguments by name, such as %s.", quote(e.Name))
	case *spec.Column:
		return r.column(e)
	case *starColumn:
		return e.value, nil
	case *spec.As:
		return r.expr(e.Expr)
	case *spec.Call:
		return r.call(e)
	case *spec.Cast:
		return r.cast(e.Expr, e.Type, e.Try, r.at(e))
	case *spec.Case:
		return r.caseExpr(e)
	case *spec.In:
		return r.in(e)
	case *spec.QuantifiedLike:
		return r.quantifiedLike(e)
	case *spec.Subquery:
		return r.subquery(e)
	case *spec.Extract:
		return r.extract(e)
	case *spec.UpdateField:
		return r.updateField(e)
	case *spec.Over:
		return r.over(e)
	case *spec.Lambda:
		return nil, sqlerr.New("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", "Only a higher-order function, such as transform, takes a lambda.")
	case *spec.Star:
		return nil, errMisplacedStar()
	case *spec.Ordinal, *spec.GroupingSets:
		return nil, sqlerr.New("UNSUPPORTED_GROUPING_EXPRESSION", "A position or a grouping set can only be a whole term of its clause.")
	}
	return nil, fmt.Errorf("analyzer: unknown expression %T", e)
}

// shadowedKey returns the key that e spells in HAVING, even though an alias hides a column within it.
func (r *resolver) shadowedKey(e spec.Expr) expr.Expr {
	if r.clause != havingClause || r.grouped == nil || !r.grouped.shadows {
		return nil
	}
	beneath := r.frame.resolver(r.grouped.input, otherClause)
	beneath.repeated = true
	if resolved, _ := beneath.expr(e); resolved != nil && r.group.keys.find(resolved) >= 0 {
		return resolved
	}
	return nil
}

// again returns a further use of e, which was resolved to value.
func (r *resolver) again(e spec.Expr, value expr.Expr) (expr.Expr, error) {
	if plan.HasSubquery(value) { // Its plan needs columns of its own.
		repeating := *r
		repeating.repeated = true
		return repeating.expr(e)
	}
	nodes := 0
	for range expr.Walk(value) {
		nodes++
	}
	return value, r.repeat(nodes - 1)
}

// uses returns a function that resolves e at its first call, and gives a further use of it at each later one.
func (r *resolver) uses(e spec.Expr) func() (expr.Expr, error) {
	var first expr.Expr
	return func() (value expr.Expr, err error) {
		if first != nil {
			return r.again(e, first)
		}
		first, err = r.expr(e)
		return first, err
	}
}

// test applies a function to a use of an operand and to one more expression.
func (r *resolver) test(name string, operand func() (expr.Expr, error), other spec.Expr) (expr.Expr, error) {
	left, err := operand()
	if err != nil {
		return nil, err
	}
	right, err := r.expr(other)
	if err != nil {
		return nil, err
	}
	return r.compare(name, r.at(other), left, right)
}

func (r *resolver) cast(e spec.Expr, to types.Type, try bool, at sqlerr.Span) (expr.Expr, error) {
	value, err := r.expr(e)
	if err != nil {
		return nil, err
	}
	if l, ok := e.(*spec.Literal); ok && l.Type.Kind == types.KindString && to.IsDatetime() {
		if value, err = r.specialDatetime(&spec.Literal{At: l.At, Type: to, Text: l.Text}); err != nil {
			return nil, err
		}
	}
	if value.Type().Equal(to) {
		return computed(undeclared(value)), nil
	}
	if try {
		return r.build.TryCast(value, to, at)
	}
	return r.build.Cast(value, to, at)
}

// computed keeps an integer from counting as a literal, which meets a decimal with only the digits that it has.
func computed(e expr.Expr) expr.Expr {
	if _, ok := e.(*expr.Literal); ok && e.Type().IsIntegral() {
		return expr.Apply("positive", e)
	}
	return e
}

func (r *resolver) caseExpr(c *spec.Case) (expr.Expr, error) {
	var args []expr.Expr
	operand := r.uses(c.Operand)
	for _, branch := range c.Branches {
		var when expr.Expr
		var err error
		if c.Operand == nil {
			when, err = r.expr(branch.When)
		} else {
			when, err = r.test("=", operand, branch.When)
		}
		if err != nil {
			return nil, err
		}
		then, err := r.expr(branch.Then)
		if err != nil {
			return nil, err
		}
		args = append(args, when, then)
	}
	if c.Else != nil {
		otherwise, err := r.expr(c.Else)
		if err != nil {
			return nil, err
		}
		args = append(args, otherwise)
	}
	return r.build.Call("case", r.at(c), args...)
}

func (r *resolver) between(call *spec.Call) (expr.Expr, error) {
	operand := r.uses(call.Args[0])
	low, err := r.test(">=", operand, call.Args[1])
	if err != nil {
		return nil, err
	}
	if expr.IsVolatile(low.Children()[0]) {
		return nil, sqlerr.Unsupported("BETWEEN on a value that differs each time it is computed; name it in a subquery first")
	}
	high, err := r.test("<=", operand, call.Args[2])
	if err != nil {
		return nil, err
	}
	return expr.And(low, high), nil
}

func (r *resolver) quantifiedLike(like *spec.QuantifiedLike) (expr.Expr, error) {
	operand := r.uses(like.Expr)
	terms := make([]expr.Expr, len(like.Patterns))
	for i, pattern := range like.Patterns {
		var err error
		if terms[i], err = r.test("like", operand, pattern); err != nil {
			return nil, err
		}
		if like.Not {
			terms[i] = expr.Apply("not", terms[i])
		}
	}
	if like.All {
		return expr.And(terms...), nil
	}
	return expr.Or(terms...), nil
}

func (r *resolver) in(in *spec.In) (expr.Expr, error) {
	value, err := r.expr(in.Expr)
	if err != nil {
		return nil, err
	}
	members, err := r.exprsWithStars(in.List)
	if err != nil {
		return nil, err
	}
	varying := false
	for i, member := range members {
		if members[i], err = r.build.Cast(member, withFieldNames(member.Type(), value.Type()), r.at(in)); err != nil {
			return nil, err
		}
		varying = varying || expr.Any(member, isRowDependent)
	}
	// Each member that is no constant gets a comparison of its own, and so a copy of the value.
	if varying && len(members) > 1 {
		if expr.IsVolatile(value) || plan.HasSubquery(value) {
			return nil, sqlerr.Unsupported("a subquery or a volatile function to the left of an IN list that is not constant")
		}
		for range members[1:] {
			if _, err := r.again(in.Expr, value); err != nil {
				return nil, err
			}
		}
	}
	operands := append(slices.Clip(members), value)
	if err := r.padChars(r.at(in), operands); err != nil {
		return nil, err
	}
	return r.build.In(operands[len(members)], operands[:len(members)], r.at(in))
}

func isRowDependent(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Column, *expr.Parameter, *expr.Over, *plan.Subquery:
		return true
	case *expr.Call:
		return e.Declaration().Volatile
	}
	return false
}

// compare applies a function of two values. Structs compare by position, whatever their fields are called.
func (f frame) compare(name string, at sqlerr.Span, left, right expr.Expr) (expr.Expr, error) {
	right, err := f.build.Cast(right, withFieldNames(right.Type(), left.Type()), at)
	if err != nil {
		return nil, err
	}
	operands := []expr.Expr{left, right}
	if err := f.padChars(at, operands); err != nil {
		return nil, err
	}
	return f.build.Call(name, at, operands...)
}

// withFieldNames returns t with the field names of a model, wherever the two have one shape.
func withFieldNames(t, model types.Type) types.Type {
	if !t.IsNested() || t.Kind != model.Kind || len(t.Fields) != len(model.Fields) {
		return t
	}
	fields := make([]types.Field, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = types.Field{Name: model.Fields[i].Name, Type: withFieldNames(field.Type, model.Fields[i].Type), NotNull: field.NotNull}
	}
	t.Fields = fields
	return t
}

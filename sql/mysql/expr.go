package mysql

import (
	"slices"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
)

func call(name string, args ...spec.Expr) *spec.Call {
	return spec.NewCall(sqlerr.Span{}, name, args...)
}

func text(value string) spec.Expr { return spec.NewString(sqlerr.Span{}, value) }

func negatedIf(negated bool, e spec.Expr) spec.Expr {
	if negated {
		return call("not", e)
	}
	return e
}

func (l *lowerer) optional(e sqlparser.Expr) spec.Expr {
	if e == nil {
		return nil
	}
	return l.expr(e)
}

// exprs lowers those of the expressions that are not nil.
func (l *lowerer) exprs(list ...sqlparser.Expr) []spec.Expr {
	lowered := make([]spec.Expr, 0, len(list))
	for _, e := range list {
		if e != nil {
			lowered = append(lowered, l.expr(e))
		}
	}
	return lowered
}

func (l *lowerer) expr(e sqlparser.Expr) spec.Expr {
	defer l.ascend()
	if !l.descend() {
		return &spec.Literal{}
	}
	if value := l.hostedValue(e); value != nil {
		return value
	}
	switch e := e.(type) {
	case *sqlparser.NullVal:
		return &spec.Literal{}
	case sqlparser.BoolVal:
		return spec.NewBool(sqlerr.Span{}, bool(e))
	case *sqlparser.Literal:
		return l.literal(e)
	case *sqlparser.IntroducerExpr:
		return l.introduced(e)
	case *sqlparser.ColName:
		return &spec.Column{At: l.places[e.Name.String()], Name: append(tableName(e.Qualifier), e.Name.String())}
	case *sqlparser.AndExpr:
		return l.chain("and", e, func(e *sqlparser.AndExpr) (left, right sqlparser.Expr) { return e.Left, e.Right })
	case *sqlparser.OrExpr:
		return l.chain("or", e, func(e *sqlparser.OrExpr) (left, right sqlparser.Expr) { return e.Left, e.Right })
	case *sqlparser.XorExpr: // NOT holds each side to being a BOOLEAN.
		return call("=", call("not", l.expr(e.Left)), call("not", call("not", l.expr(e.Right))))
	case *sqlparser.NotExpr:
		return call("not", l.expr(e.Expr))
	case *sqlparser.ComparisonExpr:
		return l.comparison(e)
	case *sqlparser.BetweenExpr:
		return negatedIf(!e.IsBetween, call("between", l.exprs(e.Left, e.From, e.To)...))
	case *sqlparser.IsExpr:
		return l.is(e)
	case *sqlparser.BinaryExpr:
		return l.binary(e)
	case *sqlparser.UnaryExpr:
		return l.unary(e)
	case sqlparser.ValTuple:
		if len(e) == 1 {
			return l.expr(e[0])
		}
		return call(spec.RowFunction, l.exprs(e...)...)
	case *sqlparser.Subquery:
		return &spec.Subquery{Kind: spec.ScalarSubquery, Query: l.query(e.Select)}
	case *sqlparser.ExistsExpr:
		return &spec.Subquery{Kind: spec.ExistsSubquery, Query: l.query(e.Subquery.Select)}
	case *sqlparser.CaseExpr:
		c := &spec.Case{Operand: l.optional(e.Expr), Else: l.optional(e.Else)}
		for _, when := range e.Whens {
			c.Branches = append(c.Branches, spec.Branch{When: l.expr(when.Cond), Then: l.expr(when.Val)})
		}
		return c
	case *sqlparser.CastExpr:
		l.refuseIf(e.Array, "CAST ... ARRAY")
		return l.cast(e.Expr, e.Type)
	case *sqlparser.ConvertExpr:
		return l.cast(e.Expr, e.Type)
	case *sqlparser.IntervalDateExpr:
		return l.shiftedDate(e)
	case *sqlparser.Argument:
		return l.marker(e.Name)
	case sqlparser.ListArg, *sqlparser.Offset:
		l.refuse("parameter markers other than ? and :name")
	case *sqlparser.Variable, *sqlparser.AssignmentExpr:
		l.refuse("variables (@name)")
	case *sqlparser.CollateExpr: // Strings always compare by their bytes.
		collation := strings.ToLower(e.Collation)
		l.refuseIf(!strings.HasPrefix(collation, "utf8") || !strings.HasSuffix(collation, "_bin"), "COLLATE "+strings.ToUpper(collation))
		return l.expr(e.Expr)
	case *sqlparser.ConvertUsingExpr:
		l.refuse("CONVERT ... USING")
	default:
		return l.function(e)
	}
	return &spec.Literal{}
}

// marker returns a parameter's value. Vitess names the first ? v1, the second v2, and so on.
func (l *lowerer) marker(name string) spec.Expr {
	position, positional := l.markers[":"+name]
	if positional {
		name = "?"
	} else {
		position = slices.IndexFunc(l.arguments, func(a sql.Argument) bool { return strings.EqualFold(a.Name, name) })
		name = ":" + name
	}
	if 0 <= position && position < len(l.arguments) {
		return &spec.Value{Value: l.arguments[position].Value}
	}
	l.fail(sqlerr.New("UNBOUND_SQL_PARAMETER", "The parameter %s has no value.", name))
	return &spec.Literal{}
}

// chain lowers a run of one logical operator without recursion, however long it is.
func (l *lowerer) chain[E sqlparser.Expr](operator string, e sqlparser.Expr, sides func(E) (left, right sqlparser.Expr)) spec.Expr {
	var terms []sqlparser.Expr
	for link, ok := e.(E); ok; link, ok = e.(E) {
		var right sqlparser.Expr
		e, right = sides(link)
		terms = append(terms, right)
	}
	terms = append(terms, e)
	slices.Reverse(terms)
	return spec.Balanced(operator, l.exprs(terms...))
}

func (l *lowerer) comparison(e *sqlparser.ComparisonExpr) spec.Expr {
	if subquery, ok := e.Right.(*sqlparser.Subquery); ok && e.Modifier != sqlparser.Missing {
		return l.quantified(e, subquery)
	}
	switch e.Operator {
	case sqlparser.InOp, sqlparser.NotInOp:
		return negatedIf(e.Operator == sqlparser.NotInOp, l.in(e.Left, e.Right))
	case sqlparser.LikeOp, sqlparser.NotLikeOp:
		return negatedIf(e.Operator == sqlparser.NotLikeOp, call("like", l.exprs(e.Left, e.Right, e.Escape)...))
	case sqlparser.RegexpOp, sqlparser.NotRegexpOp:
		return negatedIf(e.Operator == sqlparser.NotRegexpOp, call("rlike", l.exprs(e.Left, e.Right)...))
	case sqlparser.NotEqualOp:
		return call("not", call("=", l.exprs(e.Left, e.Right)...))
	}
	return call(e.Operator.ToString(), l.exprs(e.Left, e.Right)...)
}

func (l *lowerer) in(left, right sqlparser.Expr) spec.Expr {
	switch right := right.(type) {
	case sqlparser.ValTuple:
		return &spec.In{Expr: l.expr(left), List: l.exprs(right...)}
	case *sqlparser.Subquery:
		values, isRow := left.(sqlparser.ValTuple)
		if !isRow {
			values = sqlparser.ValTuple{left}
		}
		return &spec.Subquery{Kind: spec.InSubquery, Values: l.exprs(values...), Query: l.query(right.Select)}
	}
	return l.expr(right) // the marker of a list, which is refused
}

// quantified lowers a comparison with ANY or ALL. "x < ALL q" is "NOT x >= ANY q".
func (l *lowerer) quantified(e *sqlparser.ComparisonExpr, subquery *sqlparser.Subquery) spec.Expr {
	operator, all := e.Operator, e.Modifier == sqlparser.All
	if all {
		operator = operator.Inverse()
	}
	if operator == sqlparser.EqualOp {
		return negatedIf(all, l.in(e.Left, subquery))
	}
	return negatedIf(all, &spec.Subquery{
		Kind: spec.AnySubquery, Operator: operator.ToString(), Values: l.exprs(e.Left), Query: l.query(subquery.Select),
	})
}

func (l *lowerer) is(e *sqlparser.IsExpr) spec.Expr {
	value := l.expr(e.Left)
	switch e.Right {
	case sqlparser.IsNullOp:
		return call("isnull", value)
	case sqlparser.IsNotNullOp:
		return call("isnotnull", value)
	}
	truth := spec.NewBool(sqlerr.Span{}, e.Right == sqlparser.IsTrueOp || e.Right == sqlparser.IsNotTrueOp)
	return negatedIf(e.Right == sqlparser.IsNotTrueOp || e.Right == sqlparser.IsNotFalseOp, call("<=>", value, truth))
}

func (l *lowerer) binary(e *sqlparser.BinaryExpr) spec.Expr {
	return call(e.Operator.ToString(), l.exprs(e.Left, e.Right)...) // Vitess's names for them are Spark's.
}

func (l *lowerer) unary(e *sqlparser.UnaryExpr) spec.Expr {
	switch e.Operator {
	case sqlparser.UMinusOp:
		if number, ok := e.Expr.(*sqlparser.Literal); ok && isNumber(number) {
			return l.number("-" + number.Val)
		}
		return call("negative", l.expr(e.Expr))
	case sqlparser.TildaOp:
		return call("~", l.expr(e.Expr))
	case sqlparser.BangOp:
		return call("not", l.expr(e.Expr))
	case sqlparser.UPlusOp, sqlparser.NStringOp:
	default:
		l.refuse(outline(e))
	}
	return l.expr(e.Expr)
}

package mysql

import (
	"strings"
	"unicode/utf8"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/planner/spec"
)

// function lowers a call. Vitess has a node of its own for each function whose name is a keyword.
func (l *lowerer) function(e sqlparser.Expr) spec.Expr {
	switch e := e.(type) {
	case *sqlparser.FuncExpr:
		c := call(e.Name.Lowered(), l.exprs(e.Exprs...)...)
		if c.At = l.places[e.Name.String()]; !e.Qualifier.IsEmpty() {
			c.Name = strings.ToLower(e.Qualifier.String()) + "." + c.Name
		}
		return c
	case *sqlparser.GroupConcatExpr, *sqlparser.JSONArrayAgg, *sqlparser.JSONObjectAgg:
	case sqlparser.AggrFunc:
		return l.aggregate(e)
	case *sqlparser.CurTimeFuncExpr:
		l.refuseIf(e.Fsp != 0 && e.Fsp != 6, "a precision for "+strings.ToUpper(e.Name.String()))
		return call(e.Name.Lowered())
	case *sqlparser.SubstrExpr:
		return call("substring", l.exprs(e.Name, e.From, e.To)...)
	case *sqlparser.LocateExpr:
		return call("locate", l.exprs(e.SubStr, e.Str, e.Pos)...)
	case *sqlparser.TrimFuncExpr:
		return l.trim(e)
	case *sqlparser.ExtractFuncExpr:
		return call("extract", text(e.IntervalType.ToString()), l.expr(e.Expr))
	case *sqlparser.TimestampDiffExpr:
		return call("timestampdiff", text(e.Unit.ToString()), l.expr(e.Expr1), l.expr(e.Expr2))
	case *sqlparser.RegexpLikeExpr:
		l.refuseIf(e.MatchType != nil, "REGEXP_LIKE with a match type")
		return call("regexp_like", l.exprs(e.Expr, e.Pattern)...)
	case *sqlparser.RegexpReplaceExpr:
		l.refuseIf(e.Occurrence != nil || e.MatchType != nil, "REGEXP_REPLACE with an occurrence or a match type")
		return call("regexp_replace", l.exprs(e.Expr, e.Pattern, e.Repl, e.Position)...)
	case *sqlparser.RegexpSubstrExpr:
		l.refuseIf(e.Position != nil || e.Occurrence != nil || e.MatchType != nil, "REGEXP_SUBSTR with more than two arguments")
		return call("regexp_substr", l.exprs(e.Expr, e.Pattern)...)
	case *sqlparser.RegexpInstrExpr:
		l.refuseIf(e.Position != nil || e.Occurrence != nil || e.ReturnOption != nil || e.MatchType != nil, "REGEXP_INSTR with more than two arguments")
		return call("regexp_instr", l.exprs(e.Expr, e.Pattern)...)
	case sqlparser.WindowFunc:
		return l.windowFunction(e)
	}
	l.refuse(outline(e))
	return &spec.Literal{}
}

func (l *lowerer) aggregate(e sqlparser.AggrFunc) spec.Expr {
	c := call("count", &spec.Star{})
	if _, ok := e.(*sqlparser.CountStar); !ok {
		c = call(e.AggrName(), l.exprs(e.GetArgs()...)...)
	}
	if distinctable, ok := e.(sqlparser.DistinctableAggr); ok {
		c.Distinct = distinctable.IsDistinct()
	}
	if window, ok := e.(sqlparser.WindowFunc); ok && window.GetOverClause() != nil {
		return l.over(c, window.GetOverClause())
	}
	l.aggregates = true
	return c
}

func (l *lowerer) trim(e *sqlparser.TrimFuncExpr) spec.Expr {
	// MySQL removes repeats of the whole string, where Spark removes any of its characters.
	if e.TrimArg != nil {
		removed, ok := e.TrimArg.(*sqlparser.Literal)
		l.refuseIf(!ok || utf8.RuneCountInString(removed.Val) != 1, "TRIM of anything but one literal character")
	}
	name := "trim"
	switch {
	case e.TrimFuncType == sqlparser.LTrimType || e.Type == sqlparser.LeadingTrimType:
		name = "ltrim"
	case e.TrimFuncType == sqlparser.RTrimType || e.Type == sqlparser.TrailingTrimType:
		name = "rtrim"
	}
	return call(name, l.exprs(e.TrimArg, e.StringArg)...)
}

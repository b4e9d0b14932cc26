package mysql

import (
	"encoding/hex"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/internal/literal"
)

func isNumber(e *sqlparser.Literal) bool {
	return e.Type == sqlparser.IntVal || e.Type == sqlparser.DecimalVal || e.Type == sqlparser.FloatVal
}

func (l *lowerer) checked(value *spec.Literal, err error) spec.Expr {
	if err != nil {
		l.fail(err)
		return &spec.Literal{}
	}
	return value
}

func (l *lowerer) number(digits string) spec.Expr {
	return l.checked(literal.Number(strings.ToUpper(digits)))
}

func (l *lowerer) literal(e *sqlparser.Literal) spec.Expr {
	switch e.Type {
	case sqlparser.StrVal:
		return text(e.Val)
	case sqlparser.IntVal, sqlparser.DecimalVal, sqlparser.FloatVal:
		return l.number(e.Val)
	case sqlparser.DateVal:
		return &spec.Literal{Type: types.Date, Text: e.Val}
	case sqlparser.TimestampVal:
		return &spec.Literal{Type: types.Timestamp, Text: e.Val}
	case sqlparser.HexVal:
		bytes, err := hex.DecodeString(e.Val)
		if err != nil {
			l.fail(sqlerr.New("INVALID_TYPED_LITERAL", "The value of the typed literal \"X\" is invalid: '%s'.", e.Val))
		}
		return &spec.Literal{Type: types.Binary, Text: string(bytes)}
	case sqlparser.TimeVal:
		l.refuse("the type TIME")
	default: // MySQL takes these for numbers or for strings, by where they stand.
		l.refuse("the literal " + e.Val + "; write a number, or X'...' for bytes,")
	}
	return &spec.Literal{}
}

// introduced lowers a string with a character set, such as _utf8mb4'text'.
func (l *lowerer) introduced(e *sqlparser.IntroducerExpr) spec.Expr {
	switch strings.TrimSpace(e.CharacterSet) {
	case "_utf8", "_utf8mb3", "_utf8mb4":
		return &spec.Cast{Expr: l.expr(e.Expr), Type: types.String}
	case "_binary":
		return &spec.Cast{Expr: l.expr(e.Expr), Type: types.Binary}
	}
	l.refuse("the character set " + e.CharacterSet)
	return &spec.Literal{}
}

// shiftedDate lowers date + INTERVAL, DATE_ADD and their kin.
func (l *lowerer) shiftedDate(e *sqlparser.IntervalDateExpr) spec.Expr {
	unit := "day" // of ADDDATE(date, n)
	if e.Unit != sqlparser.IntervalNone {
		unit = strings.ToLower(e.Unit.ToString())
	}
	switch e.Syntax {
	case sqlparser.IntervalDateExprTimestampadd:
		return call("timestampadd", text(unit), l.expr(e.Interval), l.expr(e.Date))
	case sqlparser.IntervalDateExprBinarySub, sqlparser.IntervalDateExprDateSub, sqlparser.IntervalDateExprSubdate:
		return call("-", l.expr(e.Date), l.interval(e.Interval, unit))
	}
	return call("+", l.expr(e.Date), l.interval(e.Interval, unit))
}

func (l *lowerer) interval(amount sqlparser.Expr, unit string) spec.Expr {
	lowered := l.expr(amount)
	written, isConstant := lowered.(*spec.Literal)
	var digits string
	switch {
	case isConstant && written.Type.IsIntegral():
		digits = strconv.FormatInt(written.Int, 10)
	case isConstant && (written.Type.Kind == types.KindString || written.Type.Kind == types.KindDecimal):
		digits = written.Text
	}
	if first, last, compound := strings.Cut(unit, "_"); compound {
		from, _ := literal.Field(first)
		to, ok := literal.Field(last)
		if !ok || digits == "" {
			l.refuse("this use of the interval unit " + strings.ToUpper(unit))
			return lowered
		}
		return l.checked(literal.IntervalRange(digits, types.Interval(from, to)))
	}
	one := "1 " + unit
	if unit == "quarter" {
		one = "3 month"
	} else if digits != "" && !strings.ContainsAny(strings.TrimSpace(digits), " \t\r\n") {
		return l.checked(literal.Interval(digits + " " + unit))
	}
	// As in MySQL, only seconds come in fractions.
	if unit != "second" && (!isConstant || !written.Type.IsIntegral()) {
		lowered = &spec.Cast{Expr: call("round", lowered), Type: types.Long}
	}
	product := call("*", l.checked(literal.Interval(one)), lowered)
	if field, _, ok := literal.Unit(unit); ok && field == types.Day { // so that a date stays a date
		return &spec.Cast{Expr: product, Type: types.Interval(types.Day, types.Day)}
	}
	return product
}

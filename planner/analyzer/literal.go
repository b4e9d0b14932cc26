package analyzer

import (
	"fmt"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func (r *resolver) literal(l *spec.Literal) (expr.Expr, error) {
	if value := plainLiteral(l); value != nil {
		return value, nil
	}
	text, err := r.specialDatetime(l)
	if err != nil {
		return nil, err
	}
	cast, err := r.build.TryCast(text, l.Type, r.at(l))
	if err != nil {
		return nil, err
	}
	value, err := expr.Evaluate(cast)
	if err != nil {
		return nil, err
	}
	if value == nil || value.IsNull(0) {
		return nil, sqlerr.New("INVALID_TYPED_LITERAL", "The value of the typed literal %q is invalid: '%s'.", l.Type.SQL(), l.Text)
	}
	if l.Type.Kind != types.KindDecimal && r.clause != otherClause {
		shown, err := r.build.Cast(&expr.Literal{Value: value}, types.String, r.at(l))
		if err != nil {
			return nil, err
		}
		if label, _ := expr.Evaluate(shown); label != nil {
			r.labels[l] = string(label.Bytes(0))
		}
	}
	return &expr.Literal{Value: value}, nil
}

// plainLiteral returns the value of a literal that needs no cast, or nil.
func plainLiteral(l *spec.Literal) *expr.Literal {
	switch t := l.Type; t.Kind {
	case types.KindNull:
		return expr.Null(t)
	case types.KindBoolean:
		return expr.Bool(l.Int != 0)
	case types.KindByte:
		return expr.Constant(t, int8(l.Int))
	case types.KindShort:
		return expr.Constant(t, int16(l.Int))
	case types.KindInt, types.KindYearMonth:
		return expr.Constant(t, int32(l.Int))
	case types.KindLong, types.KindDayTime:
		return expr.Constant(t, l.Int)
	case types.KindFloat:
		return expr.Constant(t, float32(l.Float))
	case types.KindDouble:
		return expr.Constant(t, l.Float)
	case types.KindString, types.KindBinary:
		return expr.Text(t, l.Text)
	}
	return nil
}

// specialDatetime returns what to cast to a literal's type: its text, unless that is a word such as 'today'.
func (r *resolver) specialDatetime(l *spec.Literal) (expr.Expr, error) {
	now := expr.Constant(types.Timestamp, r.build.Env.Now)
	word, zone, _ := strings.Cut(strings.TrimSpace(l.Text), " ")
	if word == "" || word[0] <= '9' {
		return expr.Text(types.String, l.Text), nil
	}
	// A zone may follow the word. Spark checks it, and then takes the session's.
	if _, err := datetime.LoadZone(strings.TrimSpace(zone)); err != nil || zone != "" && fold(word) == "now" {
		word = ""
	}
	var days int32
	switch fold(word) {
	case "epoch":
		if l.Type.Kind == types.KindTimestamp {
			return expr.Constant(l.Type, int64(0)), nil
		}
		return expr.Text(types.String, "1970-01-01"), nil
	case "now":
		return now, nil
	case "today":
	case "yesterday":
		days = -1
	case "tomorrow":
		days = 1
	default:
		return expr.Text(types.String, l.Text), nil
	}
	today, err := r.build.Cast(now, types.Date, r.at(l))
	if err != nil {
		return nil, err
	}
	return r.build.Call("+", r.at(l), today, expr.Constant(types.Int, days))
}

// literalText returns a literal as it reads in a column name.
func (a *analyzer) literalText(l *spec.Literal) string {
	value := plainLiteral(l)
	switch kind := l.Type.Kind; {
	case l.Type.IsDatetime() || l.Type.Opaque == types.OpaqueTime:
		text, known := a.labels[l]
		if !known {
			text = l.Text
		}
		return strings.TrimSuffix(l.Type.SQL(), "(6)") + " '" + text + "'"
	case kind == types.KindDecimal:
		unscaled, _ := decimal.Parse([]byte(l.Text), int(l.Type.Scale)) // The parser has checked it.
		return string(decimal.AppendScientific(nil, unscaled, int(l.Type.Scale)))
	case kind == types.KindBinary:
		return fmt.Sprintf("X'%X'", l.Text)
	case kind == types.KindNull:
		return "NULL"
	case kind == types.KindString || value == nil:
		return l.Text
	}
	return string(function.Printer{Style: function.ShowStyle}.Append(nil, value.Value, 0))
}

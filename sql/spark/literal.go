package spark

import (
	"encoding/hex"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/internal/literal"
)

// placed gives a literal its span, or records why there is none.
func (p *parser) placed(start int, value *spec.Literal, err error) spec.Expr {
	if err != nil {
		p.fail(p.since(start), err)
		return &spec.Literal{}
	}
	value.At = p.since(start)
	return value
}

// number reads a number with its minus sign, so that -2147483648 is an INT.
func (p *parser) number() spec.Expr {
	start, sign := p.start(), ""
	if p.accept("-") {
		sign = "-"
	}
	value, err := literal.Number(sign + strings.ToUpper(p.source(p.next())))
	return p.placed(start, value, err)
}

// typedLiteral reads a word and a string, such as DATE '2020-01-01' or X'1F'.
func (p *parser) typedLiteral() spec.Expr {
	start, name := p.start(), p.next().key
	text := p.stringValue()
	value, err := typedValue(name, text)
	return p.placed(start, value, err)
}

func typedValue(name, text string) (*spec.Literal, error) {
	if t, _ := simpleType(name); t.IsDatetime() {
		return &spec.Literal{Type: t, Text: text}, nil
	}
	switch name {
	case "X":
		if bytes, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text); err == nil {
			return &spec.Literal{Type: types.Binary, Text: string(bytes)}, nil
		}
	case "INTERVAL":
		if value, err := literal.Interval(text); err == nil {
			return value, nil
		}
	case "TIME":
		return &spec.Literal{Type: types.Time, Text: text}, nil
	default:
		return nil, sqlerr.New("UNSUPPORTED_TYPED_LITERAL", "Literals of the type %q are not supported. "+
			"Supported types are DATE, TIMESTAMP, TIMESTAMP_LTZ, TIMESTAMP_NTZ, INTERVAL and X.", name)
	}
	return nil, sqlerr.New("INVALID_TYPED_LITERAL", "The value of the typed literal %q is invalid: '%s'.", name, text)
}

// atIntervalAmount reports whether a signed amount and a unit lie offset tokens ahead.
func (p *parser) atIntervalAmount(offset int) bool {
	if key := p.peek(offset).key; key == "+" || key == "-" {
		offset++
	}
	if kind := p.peek(offset).kind; kind != numberToken && kind != stringToken {
		return false
	}
	unit := p.peek(offset + 1).key
	_, _, ok := literal.Unit(unit)
	return ok || strings.TrimSuffix(unit, "S") == "NANOSECOND"
}

// interval reads INTERVAL 1 DAY 2 HOURS or INTERVAL '1 2' DAY TO HOUR.
func (p *parser) interval() spec.Expr {
	start := p.next().start
	var terms []string
	for p.atIntervalAmount(0) {
		negative := p.at("-")
		p.acceptAny("+", "-")
		amount := p.source(p.peek(0))
		if p.next().kind == stringToken {
			amount = strings.TrimSpace(unquoteString(amount, false))
		}
		if negative {
			amount = negate(amount)
		}
		if len(terms) == 0 && p.peek(1).key == "TO" {
			value, err := literal.IntervalRange(amount, p.intervalType(start))
			return p.placed(start, value, err)
		}
		if strings.ContainsFunc(amount, func(r rune) bool { return r >= 'A' }) {
			p.fail(p.since(start), sqlerr.New("INVALID_INTERVAL_FORMAT.INVALID_VALUE", "The amount '%s' of an interval is not a number.", amount))
		}
		terms = append(terms, amount, p.next().key)
		p.leadingPrecision(amount)
	}
	value, err := literal.Interval(strings.Join(terms, " "))
	return p.placed(start, value, err)
}

func negate(amount string) string {
	if positive, ok := strings.CutPrefix(amount, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(amount, "+")
}

// leadingPrecision reads the standard's limit on an amount's digits, as in INTERVAL '90' DAY (3).
func (p *parser) leadingPrecision(amount string) {
	if start := p.start(); p.accept("(") {
		precision := p.size()
		p.expect(")")
		p.fail(p.since(start), literal.CheckLeadingPrecision(amount, precision))
	}
}

package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// functionCall reads the arguments of a call and the clauses after them.
func (p *parser) functionCall(start int, name string) spec.Expr {
	c := &spec.Call{Name: name, Spelled: name == "negative"}
	p.expect("(")
	if p.atAny("DISTINCT", "ALL") && !endsItem(p.peek(1)) {
		c.Distinct = p.next().key == "DISTINCT"
	}
	if !p.at(")") {
		c.Args = p.arranged(start, name, p.list(p.argument))
	}
	c.IgnoreNulls = (name == "first" || name == "last" || name == "any_value") && p.accept("IGNORE", "NULLS")
	p.expect(")")
	if p.accept("WITHIN", "GROUP") {
		p.expect("(", "ORDER", "BY")
		c.Within = p.list(func() spec.SortKey { return p.direction(p.expr()) })
		p.expect(")")
	}
	if p.accept("FILTER", "(", "WHERE") {
		c.Filter = p.expr()
		p.expect(")")
	}
	if p.accept("IGNORE", "NULLS") {
		c.IgnoreNulls = true
	} else {
		p.accept("RESPECT", "NULLS")
	}
	c.At = p.since(start)
	return c
}

func (p *parser) argument() spec.Expr {
	if start := p.start(); p.peek(1).key == "=>" {
		name := p.identifier()
		p.next()
		value := p.expr()
		return &spec.NamedArgument{At: p.since(start), Name: name, Expr: value}
	}
	return p.expr()
}

// specialCall reads a call whose arguments have a syntax of their own, or returns nil if this is none.
func (p *parser) specialCall() spec.Expr {
	var arguments func() (name string, args []spec.Expr)
	t := p.peek(0)
	switch t.key {
	case "CAST", "TRY_CAST":
		return p.cast()
	case "STRUCT":
		arguments = p.structArguments
	case "EXTRACT":
		if p.peek(3).key == "FROM" {
			arguments = p.extractArguments
		}
	case "SUBSTRING", "SUBSTR":
		if p.hasArgumentKeyword("FROM") {
			arguments = p.substringArguments
		}
	case "TRIM":
		if p.hasArgumentKeyword("FROM") {
			arguments = p.trimArguments
		}
	case "POSITION":
		if p.hasArgumentKeyword("IN") {
			arguments = p.positionArguments
		}
	case "OVERLAY":
		if p.hasArgumentKeyword("PLACING") {
			arguments = p.overlayArguments
		}
	case "TIMESTAMPADD", "DATEADD", "DATE_ADD":
		arguments = p.unitArguments("timestampadd")
	case "TIMESTAMPDIFF", "DATEDIFF", "DATE_DIFF", "TIMEDIFF":
		arguments = p.unitArguments("timestampdiff")
	}
	if arguments == nil {
		return nil
	}
	p.skip(2)
	name, args := arguments()
	p.expect(")")
	return p.call(t.start, name, args...)
}

// countInArguments counts a keyword or symbol in the call that comes next, outside inner parentheses.
func (p *parser) countInArguments(key string) (count int) {
	for i := p.pos + 2; i < int(p.peek(1).closer); i++ {
		switch p.tokens[i].key {
		case key:
			count++
		case "(":
			i = int(p.tokens[i].closer)
		}
	}
	return count
}

func (p *parser) hasArgumentKeyword(key string) bool { return p.countInArguments(key) > 0 }

func (p *parser) cast() spec.Expr {
	t := p.next()
	p.expect("(")
	c := &spec.Cast{Expr: p.expr(), Try: t.key == "TRY_CAST"}
	p.expect("AS")
	c.Type = p.dataType()
	p.expect(")")
	c.At = p.since(t.start)
	return c
}

func (p *parser) structArguments() (string, []spec.Expr) {
	if p.at(")") {
		return "struct", nil
	}
	return "struct", p.list(p.namedExpr)
}

func (p *parser) extractArguments() (string, []spec.Expr) {
	at := p.peek(0).span()
	var field string
	if p.peek(0).kind == stringToken {
		field = p.stringValue()
	} else {
		field = p.identifier()
	}
	p.expect("FROM")
	return "extract", []spec.Expr{spec.NewString(at, field), p.value()}
}

func (p *parser) substringArguments() (string, []spec.Expr) {
	args := []spec.Expr{p.value()}
	p.expect("FROM")
	if args = append(args, p.value()); p.acceptAny("FOR", ",") {
		args = append(args, p.value())
	}
	return "substring", args
}

// trimArguments puts the characters before the text, as Spark's trim(chars, text) takes them.
func (p *parser) trimArguments() (string, []spec.Expr) {
	name := "trim"
	switch {
	case p.accept("LEADING"):
		name = "ltrim"
	case p.accept("TRAILING"):
		name = "rtrim"
	default:
		p.accept("BOTH")
	}
	var args []spec.Expr
	if !p.at("FROM") {
		args = append(args, p.value())
	}
	p.expect("FROM")
	return name, append(args, p.value())
}

func (p *parser) positionArguments() (string, []spec.Expr) {
	part := p.value()
	p.expect("IN")
	return "locate", []spec.Expr{part, p.value()}
}

func (p *parser) overlayArguments() (string, []spec.Expr) {
	args := []spec.Expr{p.value()}
	p.expect("PLACING")
	args = append(args, p.value())
	p.expect("FROM")
	if args = append(args, p.value()); p.accept("FOR") {
		args = append(args, p.value())
	}
	return "overlay", args
}

var datetimeUnits = []string{
	"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND",
}

// unitArguments returns the rule for (unit, x, y), which passes the unit as a
// string, or nil if the call that comes next has another form.
func (p *parser) unitArguments(name string) func() (string, []spec.Expr) {
	unit := p.peek(2)
	if p.peek(3).key != "," || p.countInArguments(",") != 2 {
		return nil
	}
	return func() (string, []spec.Expr) {
		if !slices.Contains(datetimeUnits, unit.key) {
			p.fail(unit.span(), sqlerr.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT",
				"The unit of `%s` must be one of %s, without quotes, but got %s.", name, strings.Join(datetimeUnits, ", "), p.source(unit)))
		}
		p.skip(2)
		return name, append([]spec.Expr{spec.NewString(unit.span(), p.source(unit))}, p.list(p.value)...)
	}
}

// variantPath reads what follows the colon in v:a.b[0]['c']. As in Spark, the last key names the result.
func (p *parser) variantPath(start int, value spec.Expr) spec.Expr {
	path, name := "$", ""
	for first := true; ; first = false {
		switch {
		case p.accept("["):
			if p.peek(0).kind == stringToken {
				name = p.stringValue()
				path += "['" + name + "']"
			} else {
				path += "[" + strconv.Itoa(p.size()) + "]"
			}
			p.expect("]")
		case first || p.accept("."):
			name = p.identifier()
			path += "." + name
			name = name[strings.LastIndexByte(name, '.')+1:]
		default:
			get := p.call(start, "variant_get", value, spec.NewString(p.since(start), path))
			if name == "" {
				return get
			}
			return &spec.As{At: p.since(start), Expr: get, Name: name}
		}
	}
}

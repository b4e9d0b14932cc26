package spark

import (
	"strings"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

func (p *parser) expr() spec.Expr {
	return p.chain("OR", "or", func() spec.Expr { return p.chain("AND", "and", p.negation) })
}

func (p *parser) chain(keyword, operator string, term func() spec.Expr) spec.Expr {
	first := term()
	if !p.at(keyword) {
		return first
	}
	terms := []spec.Expr{first}
	for p.accept(keyword) {
		terms = append(terms, term())
	}
	return spec.Balanced(operator, terms)
}

// call returns a call that spans from start to the last token read.
func (p *parser) call(start int, name string, args ...spec.Expr) spec.Expr {
	return spec.NewCall(p.since(start), name, args...)
}

func negatedIf(negated bool, e spec.Expr) spec.Expr {
	if negated {
		return spec.NewCall(e.Span(), "not", e)
	}
	return e
}

func (p *parser) negation() spec.Expr {
	start := p.start()
	if !p.acceptAny("NOT", "!") {
		return p.predicate()
	}
	p.descend()
	defer p.ascend()
	return p.call(start, "not", p.negation())
}

func (p *parser) predicate() spec.Expr {
	start := p.start()
	left := p.value()
	if p.accept("IS") {
		return p.isPredicate(start, left)
	}
	keyword := p.peek(0).key
	negated := p.atAny("NOT", "!")
	if negated {
		keyword = p.peek(1).key
	}
	var rule func(start int, left spec.Expr, negated bool) spec.Expr
	switch keyword {
	case "BETWEEN":
		rule = p.between
	case "IN":
		rule = p.in
	case "LIKE", "ILIKE":
		rule = p.like
	case "RLIKE", "REGEXP":
		rule = p.rlike
	default:
		return left
	}
	p.acceptAny("NOT", "!")
	return rule(start, left, negated)
}

func (p *parser) isPredicate(start int, left spec.Expr) spec.Expr {
	negated := p.acceptAny("NOT", "!")
	switch t := p.peek(0); {
	case p.accept("NULL"):
		if negated {
			return p.call(start, "isnotnull", left)
		}
		return p.call(start, "isnull", left)
	case p.accept("UNKNOWN"):
		if negated {
			return p.call(start, "isnotunknown", left)
		}
		return p.call(start, "isunknown", left)
	case p.acceptAny("TRUE", "FALSE"):
		return negatedIf(negated, p.call(start, "<=>", left, spec.NewBool(t.span(), t.key == "TRUE")))
	case p.accept("DISTINCT", "FROM"):
		return negatedIf(!negated, p.call(start, "<=>", left, p.value()))
	}
	p.unexpected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM")
	return left
}

func (p *parser) between(start int, left spec.Expr, negated bool) spec.Expr {
	p.next()
	low := p.value()
	p.expect("AND")
	return negatedIf(negated, p.call(start, "between", left, low, p.value()))
}

func (p *parser) in(start int, left spec.Expr, negated bool) spec.Expr {
	p.next()
	// IN ((SELECT ...)) is a list of one scalar subquery.
	if !p.peek(0).opensQuery || p.peek(1).key == "(" && p.peek(p.pastParentheses(1)).key == ")" {
		list := p.enclosedList(p.nestedExpr)
		return negatedIf(negated, &spec.In{At: p.since(start), Expr: left, List: list})
	}
	values := []spec.Expr{left}
	if row, ok := left.(*spec.Call); ok && (row.Name == "struct" || row.Name == spec.RowFunction) {
		values = row.Args
	}
	query := p.enclosedQuery()
	return negatedIf(negated, &spec.Subquery{At: p.since(start), Kind: spec.InSubquery, NoEmptyGroups: p.given.NoEmptyGroups, Query: query, Values: values})
}

// nestedExpr reads an expression that no primary encloses, and so counts its depth itself.
func (p *parser) nestedExpr() spec.Expr {
	p.descend()
	defer p.ascend()
	return p.expr()
}

func (p *parser) like(start int, left spec.Expr, negated bool) spec.Expr {
	name := strings.ToLower(p.next().key)
	if p.atAny("ANY", "SOME", "ALL") && p.peek(1).key == "(" {
		all := p.next().key == "ALL"
		patterns := p.enclosedList(p.nestedExpr)
		if name == "ilike" {
			left = spec.NewCall(left.Span(), "lower", left)
			for i, pattern := range patterns {
				patterns[i] = spec.NewCall(pattern.Span(), "lower", pattern)
			}
		}
		return &spec.QuantifiedLike{At: p.since(start), Expr: left, Patterns: patterns, Not: negated, All: all}
	}
	args := []spec.Expr{left, p.value()}
	if p.at("ESCAPE") && p.peek(1).kind == stringToken {
		p.next()
		escapeStart := p.start()
		escape := p.stringValue()
		if utf8.RuneCountInString(escape) != 1 {
			p.fail(p.since(escapeStart), sqlerr.New("INVALID_ESC", "Found an invalid escape string: '%s'. It must be one character.", escape))
		}
		args = append(args, spec.NewString(p.since(escapeStart), escape))
	}
	return negatedIf(negated, p.call(start, name, args...))
}

func (p *parser) rlike(start int, left spec.Expr, negated bool) spec.Expr {
	p.next()
	return negatedIf(negated, p.call(start, "rlike", left, p.value()))
}

const comparisonLevel = 1

// binaryOperator returns the function that a token stands for, and how tightly it binds: 0 for no operator.
func binaryOperator(key string) (name string, level int) {
	switch key {
	case "=", "<=>", "<", "<=", ">", ">=":
		return key, comparisonLevel
	case "==", "<>", "!=":
		return "=", comparisonLevel
	case "!>":
		return "<=", comparisonLevel
	case "!<":
		return ">=", comparisonLevel
	case "|":
		return key, 2
	case "^":
		return key, 3
	case "&":
		return key, 4
	case "<<", ">>", ">>>":
		return key, 5
	case "+", "-":
		return key, 6
	case "||":
		return "concat", 6
	case "*", "/", "%":
		return key, 7
	case "DIV":
		return "div", 7
	}
	return "", 0
}

// value reads an expression with no predicate or logical operator at its top.
func (p *parser) value() spec.Expr { return p.binary(comparisonLevel) }

func (p *parser) binary(loosest int) spec.Expr {
	start := p.start()
	left := p.unary()
	for {
		key := p.peek(0).key
		name, level := binaryOperator(key)
		if level < loosest || key == "DIV" && endsItem(p.peek(1)) {
			return left
		}
		p.next()
		left = negatedIf(key == "<>" || key == "!=", p.call(start, name, left, p.binary(level+1)))
	}
}

func (p *parser) unary() spec.Expr {
	p.descend()
	defer p.ascend()
	start := p.start()
	switch {
	case p.peek(1).kind != numberToken && p.accept("-"):
		return p.call(start, "negative", p.unary())
	case p.accept("+"):
		return p.call(start, "positive", p.unary())
	case p.accept("~"):
		return p.call(start, "~", p.unary())
	}
	return p.postfix(start, p.primary())
}

func (p *parser) postfix(start int, e spec.Expr) spec.Expr {
	for {
		switch {
		case p.accept("["):
			key := p.value()
			p.expect("]")
			e = &spec.Extract{At: p.since(start), Expr: e, Key: key}
		case p.accept("."):
			at := p.peek(0).span()
			key := spec.NewString(at, p.identifier())
			e = &spec.Extract{At: p.since(start), Expr: e, Key: key}
		case p.accept("::"):
			t := p.dataType()
			e = &spec.Cast{At: p.since(start), Expr: e, Type: t}
		case p.at("COLLATE") && isIdentifier(p.peek(1)):
			p.refuse("COLLATE")
		case p.accept(":"):
			e = p.variantPath(start, e)
		default:
			return e
		}
	}
}

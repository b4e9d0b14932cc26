package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// primary reads an expression that no operator splits.
func (p *parser) primary() spec.Expr {
	t := p.peek(0)
	switch {
	case t.kind == numberToken || t.key == "-":
		return p.number()
	case t.kind == stringToken || p.atMarker():
		return p.stringOrMarker()
	case t.key == "(" && p.peek(p.pastParentheses(0)).key == "->" || isIdentifier(t) && p.peek(1).key == "->":
		lambda := &spec.Lambda{Parameters: p.oneOrSeveral(p.identifier)}
		p.expect("->")
		lambda.Body = p.expr()
		lambda.At = p.since(t.start)
		return lambda
	case t.key == "(":
		return p.parenthesized()
	case p.accept("*"):
		return p.star(t.start, nil)
	case p.accept("NULL"):
		return &spec.Literal{At: t.span()}
	case p.acceptAny("TRUE", "FALSE"):
		return spec.NewBool(t.span(), t.key == "TRUE")
	case t.key == "CASE" && !endsItem(p.peek(1)) && p.peek(1).key != ".":
		return p.caseExpr()
	case t.key == "INTERVAL" && p.atIntervalAmount(1):
		return p.interval()
	case t.kind == wordToken && p.peek(1).kind == stringToken:
		return p.typedLiteral()
	case t.key == "EXISTS" && p.peek(1).opensQuery:
		p.next()
		query := p.enclosedQuery()
		return &spec.Subquery{At: p.since(t.start), Kind: spec.ExistsSubquery, Query: query, NoEmptyGroups: p.given.NoEmptyGroups}
	case isIdentifier(t):
		return p.reference()
	}
	p.unexpected("an expression")
	return &spec.Literal{}
}

// reference reads what starts with a name: a column, a qualified star or a call.
func (p *parser) reference() spec.Expr {
	start := p.start()
	if p.peek(1).key == "(" {
		if e := p.specialCall(); e != nil {
			return e
		}
	}
	name := spec.Name{p.identifier()}
	for p.accept(".") {
		if p.accept("*") {
			return p.star(start, name)
		}
		name = append(name, p.identifier())
	}
	if p.at("(") {
		return p.over(start, p.functionCall(start, strings.ToLower(strings.Join(name, "."))))
	}
	return &spec.Column{At: p.since(start), Name: name}
}

func (p *parser) star(start int, qualifier spec.Name) spec.Expr {
	var except []spec.Name
	if !p.peek(1).opensQuery && p.at("EXCEPT", "(") {
		p.next()
		except = p.enclosedList(p.name)
	}
	return &spec.Star{At: p.since(start), Qualifier: qualifier, Except: except}
}

// parenthesized reads a scalar subquery, a row, or an expression in parentheses.
func (p *parser) parenthesized() spec.Expr {
	start := p.start()
	if p.peek(0).opensQuery {
		query := p.enclosedQuery()
		return &spec.Subquery{At: p.since(start), Kind: spec.ScalarSubquery, Query: query}
	}
	items := p.enclosedList(p.namedExpr)
	if len(items) > 1 {
		return p.call(start, spec.RowFunction, items...)
	}
	if as, named := items[0].(*spec.As); named {
		p.fail(as.At, sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error at or near '%s': an expression in parentheses takes no alias.", as.Name))
	}
	return items[0]
}

func (p *parser) caseExpr() spec.Expr {
	start := p.next().start
	c := &spec.Case{}
	if !p.at("WHEN") {
		c.Operand = p.expr()
	}
	for len(c.Branches) == 0 || p.at("WHEN") {
		p.expect("WHEN")
		when := p.expr()
		p.expect("THEN")
		c.Branches = append(c.Branches, spec.Branch{When: when, Then: p.expr()})
	}
	if p.accept("ELSE") {
		c.Else = p.expr()
	}
	p.expect("END")
	c.At = p.since(start)
	return c
}

// namedExpr reads an expression and its alias, if it has one.
func (p *parser) namedExpr() spec.Expr {
	start := p.start()
	e := p.expr()
	explicit := p.accept("AS")
	if explicit && p.at("(") {
		names := p.enclosedList(p.plainIdentifier)
		return &spec.As{At: p.since(start), Expr: e, Name: names[0], MoreNames: names[1:]}
	}
	if !explicit && !p.atColumnAlias() {
		return e
	}
	name := p.plainIdentifier()
	return &spec.As{At: p.since(start), Expr: e, Name: name}
}

package spark

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

func (p *parser) declare() spec.Statement {
	start := p.next().start
	declare := &spec.DeclareVariable{Replace: p.accept("OR", "REPLACE")}
	if isIdentifier(p.peek(1)) && p.peek(1).key != "DEFAULT" {
		p.acceptAny("VARIABLE", "VAR")
	}
	declare.Names = p.list(p.name)
	declare.At = p.since(start)
	if !p.atStatementEnd() && !p.atAny("DEFAULT", "=") {
		declare.Type = new(p.dataType())
	}
	if p.acceptAny("DEFAULT", "=") {
		declare.Default = p.expr()
	} else if declare.Type == nil {
		p.fail(declare.At, sqlerr.New("INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED", "A variable needs a type or a DEFAULT."))
	}
	return declare
}

func (p *parser) setVariables(start int) spec.Statement {
	p.next()
	set := &spec.SetVariables{At: p.since(start)}
	if p.at("(") {
		set.Names = p.enclosedList(p.name)
		p.expect("=", "(")
		set.Query = p.query()
		p.expect(")")
		return set
	}
	set.Exprs = p.list(func() spec.Expr {
		set.Names = append(set.Names, p.name())
		if p.expect("="); p.at("DEFAULT") && (p.peek(1).kind == endToken || p.peek(1).key == "," || p.peek(1).key == ";") {
			p.next()
			return nil
		}
		return p.expr()
	})
	return set
}

func (p *parser) dropVariable(start int) spec.Statement {
	p.skip(2)
	drop := &spec.DropVariable{IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
	drop.At = p.since(start)
	return drop
}

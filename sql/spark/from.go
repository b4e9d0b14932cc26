package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// from reads what follows FROM. As in Spark, a comma binds as tightly as JOIN:
// "a, b JOIN c" joins c to the product of a and b.
func (p *parser) from() spec.Relation {
	p.accept("LATERAL") // there is nothing yet to refer to
	input := p.joins(p.tablePrimary())
	for p.at(",") {
		join := &spec.Join{At: p.next().span(), Left: input, Lateral: p.accept("LATERAL")}
		join.Right = p.tablePrimary()
		input = p.joins(join)
	}
	return input
}

func (p *parser) joins(left spec.Relation) spec.Relation {
	for {
		switch {
		case p.at("PIVOT"):
			left = p.pivot(left)
		case p.at("UNPIVOT"):
			left = p.unpivot(left)
		case p.at("LATERAL", "VIEW"):
			left = p.lateralView(left)
		case p.atJoin():
			left = p.join(left)
		default:
			return left
		}
	}
}

func (p *parser) atJoin() bool {
	return p.atAny("JOIN", "NATURAL", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
}

func (p *parser) join(left spec.Relation) spec.Relation {
	start := p.start()
	join := &spec.Join{Left: left, Natural: p.accept("NATURAL")}
	cross := p.at("CROSS")
	join.Kind = p.joinKind()
	p.expect("JOIN")
	join.At = p.since(start)
	join.Lateral = p.accept("LATERAL")
	join.Right = p.tablePrimary()
	switch {
	case join.Natural && cross:
		p.fail(join.At, sqlerr.New("INCOMPATIBLE_JOIN_TYPES", "The join types NATURAL and CROSS are incompatible."))
	case join.Natural:
	case p.accept("ON"):
		join.On = p.expr()
	case p.accept("USING"):
		join.Using = p.enclosedList(p.plainIdentifier)
	}
	return join
}

func (p *parser) joinKind() spec.JoinKind {
	var kind spec.JoinKind
	switch {
	case p.accept("SEMI") || p.accept("LEFT", "SEMI"):
		return spec.SemiJoin
	case p.accept("ANTI") || p.accept("LEFT", "ANTI"):
		return spec.AntiJoin
	case p.accept("LEFT"):
		kind = spec.LeftJoin
	case p.accept("RIGHT"):
		kind = spec.RightJoin
	case p.accept("FULL"):
		kind = spec.FullJoin
	default:
		p.acceptAny("INNER", "CROSS")
		return spec.InnerJoin
	}
	p.accept("OUTER")
	return kind
}

func (p *parser) tablePrimary() spec.Relation {
	p.descend()
	defer p.ascend()
	t := p.peek(0)
	var input spec.Relation
	switch {
	case t.key == "VALUES" && p.startsQuery(p.pos):
		return p.values()
	case t.opensQuery:
		input = p.enclosedQuery()
	case p.accept("("):
		p.accept("LATERAL")
		input = p.joins(p.tablePrimary())
		p.expect(")")
	case t.key == "STREAM" && p.peek(1).key == "(":
		p.refuse("streaming tables (STREAM)")
		return &spec.OneRow{}
	case t.kind == stringToken:
		paths := []string{p.stringValue()}
		input = &spec.Files{At: p.since(t.start), Format: spec.BySuffix, Paths: paths}
	default:
		input = p.tableOrFunction()
	}
	input = p.sample(input)
	if alias := p.tableAlias(t.start, input); alias != nil {
		return alias
	}
	if t.opensQuery {
		return &spec.Alias{At: p.since(t.start), Input: input}
	}
	return input
}

func (p *parser) tableOrFunction() spec.Relation {
	start := p.start()
	name := p.name()
	if p.accept("(") {
		call := &spec.TableFunction{Name: strings.ToLower(strings.Join(name, "."))}
		if !p.at(")") {
			call.Args = p.list(func() spec.Expr {
				if p.at("TABLE") && !endsItem(p.peek(1)) {
					p.refuse("TABLE arguments")
				}
				return p.argument()
			})
		}
		p.expect(")")
		call.At, call.Args = p.since(start), p.arranged(start, call.Name, call.Args)
		return call
	}
	if p.at("FOR") && p.peek(2).key == "AS" || p.peek(1).key == "AS" && p.peek(2).key == "OF" {
		p.refuse("time travel (AS OF)")
	}
	if p.at("WITH", "(") {
		p.refuse("options on a table (WITH)")
	}
	return &spec.Table{At: p.since(start), Name: name}
}

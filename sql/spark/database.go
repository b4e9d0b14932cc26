package spark

import "github.com/gosql/gosql/planner/spec"

func (p *parser) acceptDatabase() bool { return p.acceptAny("DATABASE", "SCHEMA", "NAMESPACE") }

func (p *parser) createDatabase(start int) spec.Statement {
	create := &spec.CreateDatabase{IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.name()}
	for create.At = p.since(start); ; {
		switch {
		case p.accept("COMMENT"):
			create.Comment = p.stringValue()
		case p.accept("LOCATION"):
			create.Location = p.location()
		case p.accept("WITH", "DBPROPERTIES"), p.accept("WITH", "PROPERTIES"):
			create.Properties = p.properties(false)
		default:
			p.refuseKeywords("DEFAULT", "COLLATION")
			return create
		}
	}
}

func (p *parser) alterDatabase(start int) spec.Statement {
	alter := &spec.AlterDatabase{Name: p.name()}
	switch alter.At = p.since(start); {
	case p.accept("SET", "DBPROPERTIES"), p.accept("SET", "PROPERTIES"):
		alter.SetProperties = p.properties(false)
	case p.accept("UNSET", "DBPROPERTIES"), p.accept("UNSET", "PROPERTIES"):
		alter.UnsetProperties = p.enclosedList(p.propertyKey)
	case p.accept("SET", "LOCATION"):
		alter.Location = p.location()
	default:
		p.refuseKeywords("DEFAULT", "COLLATION")
		p.unexpected("SET or UNSET")
	}
	return alter
}

func (p *parser) dropDatabase(start int) spec.Statement {
	drop := &spec.DropDatabase{IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
	drop.Cascade = !p.accept("RESTRICT") && p.accept("CASCADE")
	drop.At = p.since(start)
	return drop
}

func (p *parser) use() spec.Statement {
	start := p.next().start
	if isIdentifier(p.peek(1)) {
		p.acceptDatabase()
	}
	name := p.name()
	return &spec.Use{At: p.since(start), Database: name}
}

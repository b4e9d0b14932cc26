package spark

import "github.com/gosql/gosql/planner/spec"

func (p *parser) alter() spec.Statement {
	start := p.next().start
	alter := &spec.Alter{View: p.at("VIEW")}
	if !p.acceptAny("TABLE", "VIEW") {
		p.refuseCommand(start, 1)
	}
	alter.Name = p.name()
	alter.At = p.since(start)
	switch {
	case p.accept("RENAME", "TO"):
		alter.RenameTo = p.name()
	case p.accept("SET", "TBLPROPERTIES"):
		alter.SetProperties = p.properties(false)
	case p.accept("UNSET", "TBLPROPERTIES"):
		alter.Lenient = p.accept("IF", "EXISTS")
		alter.UnsetProperties = p.enclosedList(p.propertyKey)
	case alter.View:
		p.refuse("ALTER VIEW ... " + p.peek(0).key)
	case p.accept("RECOVER", "PARTITIONS"):
		return &spec.Refresh{At: alter.At, Name: alter.Name}
	case p.accept("ADD", "COLUMN"), p.accept("ADD", "COLUMNS"):
		if p.at("(") {
			alter.AddColumns = p.enclosedList(p.columnDefinition)
		} else {
			alter.AddColumns = p.list(p.columnDefinition)
		}
	case p.at("ADD", "PARTITION"), p.at("ADD", "IF"):
		p.next()
		alter.Lenient = p.accept("IF", "NOT", "EXISTS")
		for more := true; more; more = p.at("PARTITION") {
			alter.AddPartitions = append(alter.AddPartitions, p.requiredPartition())
			p.refuseKeywords("LOCATION")
		}
	case p.at("DROP", "PARTITION"), p.at("DROP", "IF"):
		p.next()
		alter.Lenient = p.accept("IF", "EXISTS")
		alter.DropPartitions = p.list(p.requiredPartition)
		p.accept("PURGE")
	case p.acceptAny("ALTER", "CHANGE"):
		p.accept("COLUMN")
		if alter.Column = p.plainIdentifier(); !p.accept("COMMENT") {
			p.refuse("changing more of a column than its COMMENT")
		}
		alter.Comment = new(p.stringValue())
	case p.peek(0).kind == wordToken:
		p.refuse("ALTER TABLE ... " + p.peek(0).key + " " + p.peek(1).key)
	default:
		p.unexpected("")
	}
	return alter
}

func (p *parser) requiredPartition() spec.Partition {
	if !p.at("PARTITION", "(") {
		p.unexpected("PARTITION (...)")
	}
	return p.partition()
}

func (p *parser) commentOn() spec.Statement {
	start := p.next().start
	if !p.accept("ON", "TABLE") {
		p.refuseCommand(start, 2)
	}
	alter := &spec.Alter{Name: p.name(), Comment: new("")}
	if p.expect("IS"); !p.accept("NULL") {
		*alter.Comment = p.stringValue()
	}
	alter.At = p.since(start)
	return alter
}

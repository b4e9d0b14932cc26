package spark

import "github.com/gosql/gosql/planner/spec"

func (p *parser) alter() spec.Statement {
	start := p.next().start
	if p.acceptDatabase() {
		return p.alterDatabase(start)
	}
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
	case alter.View && p.accept("AS"):
		view := &spec.CreateView{At: alter.At, Name: alter.Name, Replace: true, Altered: true}
		view.Query, view.Text = p.queryAndText()
		return view
	case alter.View:
		p.refuse("ALTER VIEW ... " + p.peek(0).key)
	case p.accept("SET", "SERDEPROPERTIES"):
		alter.SetOptions = p.options()
	case p.accept("SET", "LOCATION"):
		alter.Location = p.location()
	case p.at("PARTITION", "("):
		p.partition()
		p.refuse("ALTER TABLE ... PARTITION ... " + p.peek(0).key + " " + p.peek(1).key)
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
			if p.accept("LOCATION") {
				alter.PartitionLocations = append(alter.PartitionLocations, make([]string, len(alter.AddPartitions)-len(alter.PartitionLocations))...)
				alter.PartitionLocations[len(alter.AddPartitions)-1] = p.location()
			}
		}
	case p.at("DROP", "PARTITION"), p.at("DROP", "IF"):
		p.next()
		alter.Lenient = p.accept("IF", "EXISTS")
		alter.DropPartitions = p.list(p.requiredPartition)
		p.accept("PURGE")
	case p.acceptAny("ALTER", "CHANGE"):
		p.accept("COLUMN")
		p.alterColumn(alter)
	case p.peek(0).kind == wordToken:
		p.refuse("ALTER TABLE ... " + p.peek(0).key + " " + p.peek(1).key)
	default:
		p.unexpected("")
	}
	return alter
}

func (p *parser) alterColumn(alter *spec.Alter) {
	alter.Column = p.plainIdentifier()
	switch {
	case p.accept("COMMENT"):
		alter.Comment = new(p.stringValue())
	case p.accept("TYPE"):
		alter.ColumnType = new(p.columnType(alter.Column))
	case p.accept("SET", "DEFAULT"):
		alter.Default = new(p.exprText())
	case p.accept("DROP", "DEFAULT"):
		alter.Default = new("")
	case p.accept("DROP", "NOT", "NULL"): // Every column of files may be NULL.
	case p.atAny("FIRST", "AFTER", "SET", "."):
		p.refuse("moving a column, making it NOT NULL, or changing a field of it")
	default: // Hive's form gives the whole definition.
		if alter.ColumnType = new(p.columnDefinition()); alter.ColumnType.Comment != "" {
			alter.Comment = &alter.ColumnType.Comment
		}
		if alter.ColumnType.Default != "" {
			alter.Default = &alter.ColumnType.Default
		}
	}
}

func (p *parser) requiredPartition() spec.Partition {
	if !p.at("PARTITION", "(") {
		p.unexpected("PARTITION (...)")
	}
	return p.partition()
}

func (p *parser) commentOn() spec.Statement {
	start := p.next().start
	p.expect("ON")
	isDatabase := p.acceptDatabase()
	if !isDatabase && !p.accept("TABLE") {
		p.refuseCommand(start, 1)
	}
	name, comment := p.name(), ""
	if p.expect("IS"); !p.accept("NULL") {
		comment = p.stringValue()
	}
	if isDatabase {
		return &spec.AlterDatabase{At: p.since(start), Name: name, Comment: &comment}
	}
	return &spec.Alter{At: p.since(start), Name: name, Comment: &comment}
}

package spark

import "github.com/gosql/gosql/planner/spec"

func (p *parser) describe() spec.Statement {
	start := p.next().start
	named := !endsItem(p.peek(1)) && p.peek(1).key != "."
	if (named || p.peek(1).key == "FROM") && p.accept("QUERY") || p.at("(") || !p.at("TABLE") && p.startsQuery(p.pos) {
		query := p.query()
		return &spec.DescribeQuery{At: p.since(start), Query: query}
	}
	if named && p.at("PROCEDURE") {
		p.refuseCommand(start, 1)
	}
	if named && p.acceptDatabase() {
		p.acceptExtended()
		name := p.name()
		return &spec.DescribeDatabase{At: p.since(start), Name: name}
	}
	if named {
		p.accept("TABLE")
	}
	describe := &spec.DescribeTable{Extended: p.acceptExtended(), Name: p.name()}
	if isIdentifier(p.peek(0)) && !p.at("PARTITION", "(") && !p.at("AS", "JSON") {
		describe.Column = p.name()
	}
	if isIdentifier(p.peek(0)) {
		p.refuse("DESCRIBE of a partition, or AS JSON")
	}
	describe.At = p.since(start)
	return describe
}

func (p *parser) acceptExtended() bool {
	return isIdentifier(p.peek(1)) && p.acceptAny("EXTENDED", "FORMATTED")
}

func (p *parser) show() spec.Statement {
	start := p.next().start
	table := &spec.ShowTable{}
	switch {
	case p.atAny("TABLES", "VIEWS"):
		show := &spec.ShowTables{ViewsOnly: p.next().key == "VIEWS", Database: p.within(), Pattern: p.showPattern()}
		show.At = p.since(start)
		return show
	case p.acceptAny("DATABASES", "SCHEMAS", "NAMESPACES"):
		pattern := p.showPattern()
		return &spec.ShowDatabases{At: p.since(start), Pattern: pattern}
	case p.accept("CURRENT"):
		if !p.acceptDatabase() {
			p.unexpected("SCHEMA")
		}
		return &spec.ShowDatabases{At: p.since(start), Current: true}
	case p.accept("COLUMNS"):
		if table.Name = p.within(); table.Name == nil {
			p.unexpected("FROM or IN")
		}
		if database := p.within(); len(table.Name) == 1 {
			table.Name = append(database, table.Name...)
		} else if database != nil {
			p.fail(p.since(start), errInvalidCommand("SHOW COLUMNS names the database twice"))
		}
	case p.accept("PARTITIONS"):
		table.Detail, table.Name, table.Partition = spec.TablePartitions, p.name(), p.partition()
	case p.accept("CREATE", "TABLE"):
		table.Detail, table.Name = spec.TableDefinition, p.name()
		p.refuseKeywords("AS", "SERDE")
	case p.accept("TBLPROPERTIES"):
		if table.Detail, table.Name = spec.TableProperties, p.name(); p.accept("(") {
			table.Key = p.propertyKey()
			p.expect(")")
		}
	case p.atAny("TABLE", "CREATE", "USER", "SYSTEM", "ALL"):
		p.refuseCommand(start, 2)
	default:
		p.refuseCommand(start, 1)
	}
	table.At = p.since(start)
	return table
}

// within reads "FROM name" or "IN name", if it comes next.
func (p *parser) within() spec.Name {
	if p.acceptAny("FROM", "IN") {
		return p.name()
	}
	return nil
}

func (p *parser) showPattern() string {
	if p.accept("LIKE") || p.peek(0).kind == stringToken {
		return p.stringValue()
	}
	return "*"
}

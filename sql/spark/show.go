package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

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
		extended, name := p.acceptExtended(), p.name()
		return &spec.DescribeDatabase{At: p.since(start), Name: name, Extended: extended}
	}
	if named {
		p.accept("TABLE")
	}
	describe := &spec.DescribeTable{Extended: p.acceptExtended(), Name: p.name(), Partition: p.partition()}
	if isIdentifier(p.peek(0)) && describe.Partition == nil && !p.at("AS", "JSON") {
		describe.Column = p.name()
	}
	if p.at("AS", "JSON") && !describe.Extended {
		p.fail(p.since(start), sqlerr.New("DESCRIBE_JSON_NOT_EXTENDED", "DESCRIBE ... AS JSON needs EXTENDED."))
	} else if p.at("AS", "JSON") {
		p.refuse("DESCRIBE ... AS JSON")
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
	case p.accept("TABLE", "EXTENDED"):
		show := &spec.ShowTables{Extended: true, Database: p.within()}
		p.expect("LIKE")
		show.Pattern, show.Partition = p.stringValue(), p.partition()
		show.At = p.since(start)
		return show
	case p.atAny("DATABASES", "SCHEMAS", "NAMESPACES", "CATALOGS"):
		show := &spec.ShowDatabases{Catalogs: p.next().key == "CATALOGS"}
		if catalog := p.within(); catalog != nil && !strings.EqualFold(catalog.String(), "`spark_catalog`") {
			p.fail(p.since(start), sqlerr.New("SCHEMA_NOT_FOUND", "There is no catalog %s.", catalog))
		}
		show.Pattern = p.showPattern()
		show.At = p.since(start)
		return show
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
		} else if last := len(table.Name) - 2; database != nil && last >= 0 && !strings.EqualFold(database[len(database)-1], table.Name[last]) {
			p.fail(p.since(start), sqlerr.New("SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE", "SHOW COLUMNS names two databases."))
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
	case p.atAny("CREATE", "USER", "SYSTEM", "ALL"):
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

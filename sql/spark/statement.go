package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

func (p *parser) statement() spec.Statement {
	p.descend()
	defer p.ascend()
	start := p.start()
	switch t := p.peek(0); t.key {
	case "CREATE":
		return p.create()
	case "DROP":
		return p.drop()
	case "SET":
		return p.set()
	case "RESET":
		return p.reset()
	case "EXPLAIN":
		return p.explain()
	case "DESCRIBE", "DESC":
		return p.describe()
	case "SHOW":
		return p.show()
	case "ADD", "ALTER", "ANALYZE", "CACHE", "CLEAR", "COMMENT", "EXECUTE", "LIST", "LOAD", "MERGE", "MSCK",
		"REPAIR", "REPLACE", "TRUNCATE", "UNCACHE", "DELETE", "START":
		p.refuseCommand(start, 2)
	case "BEGIN", "CALL", "COMMIT", "DECLARE", "DFS", "EXPORT", "GRANT", "IMPORT", "LOCK", "REFRESH", "REVOKE",
		"ROLLBACK", "UNLOCK", "UPDATE", "USE":
		p.refuseCommand(start, 1)
	case "":
		if t.kind == endToken {
			p.fail(t.span(), sqlerr.New("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement."))
		}
	}
	tables := p.commonTables()
	if p.at("INSERT") {
		insert := p.insert()
		insert.Query = p.with(start, tables, insert.Query)
		return insert
	}
	if p.atAny("DELETE", "UPDATE", "MERGE") {
		p.refuseCommand(p.start(), 1)
	}
	query := p.with(start, tables, p.queryBody())
	return &spec.Query{At: p.since(start), Relation: query}
}

// refuseCommand refuses the command that began at start, naming it by what was read and some more words.
func (p *parser) refuseCommand(start, moreWords int) {
	if p.peek(0).kind != wordToken {
		p.unexpected("")
	}
	for ; moreWords > 0 && p.peek(0).kind == wordToken; moreWords-- {
		p.next()
	}
	at := p.since(start)
	words := strings.Fields(strings.ToUpper(p.text[at.Start:at.End]))
	p.fail(at, sqlerr.Unsupported("the command %s", strings.Join(words, " ")))
}

func (p *parser) insert() *spec.Insert {
	start := p.next().start
	insert := &spec.Insert{Overwrite: p.accept("OVERWRITE")}
	if !insert.Overwrite {
		p.expect("INTO")
	} else if p.at("LOCAL", "DIRECTORY") || p.at("DIRECTORY") {
		p.refuse("INSERT OVERWRITE DIRECTORY")
	}
	p.accept("TABLE")
	insert.Table = p.name()
	insert.At = p.since(start)
	for _, keys := range [][]string{{"WITH", "("}, {"PARTITION"}, {"BY", "NAME"}, {"REPLACE", "WHERE"}} {
		if p.at(keys...) {
			p.refuse("INSERT ... " + strings.TrimSuffix(strings.Join(keys, " "), " ("))
		}
	}
	if p.at("(") && !p.peek(0).opensQuery {
		insert.Columns = p.enclosedList(p.plainIdentifier)
	}
	insert.Query = p.query()
	return insert
}

func (p *parser) drop() spec.Statement {
	start := p.next().start
	drop := &spec.Drop{View: p.at("VIEW")}
	if !p.acceptAny("VIEW", "TABLE") {
		p.refuseObject(start)
	}
	drop.IfExists = p.accept("IF", "EXISTS")
	drop.Name = p.name()
	p.refuseKeywords("PURGE")
	drop.At = p.since(start)
	return drop
}

// refuseObject refuses CREATE or DROP of a kind of object that Spark knows.
func (p *parser) refuseObject(start int) {
	switch {
	case p.atAny("DATABASE", "SCHEMA", "NAMESPACE", "FUNCTION", "INDEX", "ROLE", "MACRO", "PROCEDURE", "VARIABLE", "VAR", "FLOW"):
		p.refuseCommand(start, 1)
	case p.atAny("TEMPORARY", "TEMP", "MATERIALIZED", "STREAMING"):
		p.refuseCommand(start, 2)
	default:
		p.unexpected("TABLE or VIEW")
	}
}

func (p *parser) explain() spec.Statement {
	start := p.next().start
	explain := &spec.Explain{}
	if p.atAny("EXTENDED", "FORMATTED", "COST", "CODEGEN") {
		explain.Mode = strings.ToLower(p.next().key)
	} else if p.atAny("LOGICAL", "ANALYZE") {
		p.refuseCommand(start, 1)
	}
	explain.Statement = p.statement()
	explain.At = p.since(start)
	return explain
}

func (p *parser) describe() spec.Statement {
	start := p.next().start
	named := !endsItem(p.peek(1)) && p.peek(1).key != "."
	if named && p.accept("QUERY") || p.at("(") || !p.at("TABLE") && p.startsQuery(p.pos) {
		query := p.query()
		return &spec.DescribeQuery{At: p.since(start), Query: query}
	}
	if named && p.atAny("FUNCTION", "DATABASE", "SCHEMA", "NAMESPACE", "PROCEDURE") {
		p.refuseCommand(start, 1)
	}
	if named {
		p.accept("TABLE")
	}
	if p.atAny("EXTENDED", "FORMATTED") && isIdentifier(p.peek(1)) {
		p.refuseCommand(start, 1)
	}
	name := p.name()
	if isIdentifier(p.peek(0)) {
		p.refuse("DESCRIBE of a column or a partition, or AS JSON")
	}
	return &spec.DescribeTable{At: p.since(start), Name: name}
}

func (p *parser) show() spec.Statement {
	start := p.next().start
	if p.atAny("TABLE", "CREATE", "CURRENT", "USER", "SYSTEM", "ALL") {
		p.refuseCommand(start, 2)
	}
	show := &spec.ShowTables{Pattern: "*", ViewsOnly: p.at("VIEWS")}
	if !p.acceptAny("TABLES", "VIEWS") {
		p.refuseCommand(start, 1)
	}
	if p.acceptAny("FROM", "IN") {
		show.Database = p.name()
	}
	if p.accept("LIKE") || p.peek(0).kind == stringToken {
		show.Pattern = p.stringValue()
	}
	show.At = p.since(start)
	return show
}

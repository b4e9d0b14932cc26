package spark

import (
	"slices"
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
		if p.peek(1).key == "FUNCTION" && !endsItem(p.peek(2)) {
			return p.describeFunction()
		}
		return p.describe()
	case "SHOW":
		if p.peek(1).key == "FUNCTIONS" || p.peek(2).key == "FUNCTIONS" && slices.Contains([]string{"ALL", "USER", "SYSTEM"}, p.peek(1).key) {
			return p.showFunctions()
		}
		return p.show()
	case "EXECUTE":
		return p.executeImmediate()
	case "DECLARE":
		return p.declare()
	case "USE":
		return p.use()
	case "ALTER":
		return p.alter()
	case "COMMENT":
		return p.commentOn()
	case "TRUNCATE":
		return p.truncate()
	case "CACHE":
		return p.cache()
	case "ANALYZE", "CLEAR", "MSCK", "REFRESH", "REPAIR", "UNCACHE":
		return p.refresh()
	case "ADD", "LIST", "LOAD", "MERGE", "REPLACE", "DELETE", "START":
		p.refuseCommand(start, 2)
	case "BEGIN", "CALL", "COMMIT", "DFS", "EXPORT", "GRANT", "IMPORT", "LOCK", "REVOKE",
		"ROLLBACK", "UNLOCK", "UPDATE":
		p.refuseCommand(start, 1)
	case "":
		if t.kind == endToken {
			p.fail(t.span(), sqlerr.New("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement."))
		}
	}
	tables := p.commonTables()
	if p.at("INSERT") {
		return p.insert(func() spec.Relation { return p.with(start, tables, p.query()) })
	}
	if p.atInserts() {
		return p.inserts(start, tables)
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

func (p *parser) drop() spec.Statement {
	start := p.next().start
	if p.acceptDatabase() {
		return p.dropDatabase(start)
	}
	if p.atAny("TEMPORARY", "TEMP") && (p.peek(1).key == "VARIABLE" || p.peek(1).key == "VAR") {
		return p.dropVariable(start)
	}
	if p.at("FUNCTION") || p.atAny("TEMPORARY", "TEMP") && p.peek(1).key == "FUNCTION" {
		return p.dropFunction(start)
	}
	drop := &spec.Drop{View: p.at("VIEW")}
	if !p.acceptAny("VIEW", "TABLE") {
		p.refuseObject(start)
	}
	drop.IfExists = p.accept("IF", "EXISTS")
	drop.Name = p.name()
	p.accept("PURGE") // There is no trash to pass by.
	drop.At = p.since(start)
	return drop
}

// refuseObject refuses CREATE or DROP of a kind of object that Spark knows.
func (p *parser) refuseObject(start int) {
	switch {
	case p.atAny("INDEX", "ROLE", "MACRO", "PROCEDURE", "VARIABLE", "VAR", "FLOW"):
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
	if p.atAny("EXTENDED", "FORMATTED", "COST", "CODEGEN", "ANALYZE") {
		explain.Mode = strings.ToLower(p.next().key)
	} else if p.at("LOGICAL") {
		p.refuseCommand(start, 1)
	}
	explain.Statement = p.statement()
	explain.At = p.since(start)
	return explain
}

package spark

import "github.com/gosql/gosql/planner/spec"

// Since Spark reserves almost no keywords, the words after one tell whether it
// is an alias or starts a clause.

// endsItem reports whether t ends an item of a list, so that the word before it starts no clause.
func endsItem(t *token) bool {
	return t.kind == endToken || t.key == "," || t.key == ")" || t.key == ";" || t.key == "FROM" || t.key == "|>"
}

// atClause reports whether a clause of a query starts at the next token.
func (p *parser) atClause() bool {
	switch next := p.peek(1); p.peek(0).key {
	case "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE":
		return next.key == "BY"
	case "UNION", "INTERSECT", "EXCEPT", "MINUS":
		return !endsItem(next) || next.key == "FROM" && p.startsQuery(p.pos+1) && p.peek(3).key == "SELECT"
	case "FROM", "WHERE", "HAVING", "LIMIT", "OFFSET", "SELECT":
		return !endsItem(next)
	case "INSERT":
		return next.key == "INTO" || next.key == "OVERWRITE"
	case "WINDOW":
		return p.peek(2).key == "AS"
	case "LATERAL":
		return next.key == "VIEW"
	}
	return false
}

func (p *parser) atColumnAlias() bool { return isIdentifier(p.peek(0)) && !p.atClause() }

func (p *parser) atTableAlias() bool {
	switch p.peek(0).key {
	case "ANTI", "CROSS", "EXCEPT", "FULL", "INNER", "INTERSECT", "JOIN", "LATERAL", "LEFT", "MINUS",
		"NATURAL", "ON", "RIGHT", "SEMI", "UNION", "USING":
		return false
	case "PIVOT", "TABLESAMPLE":
		return p.peek(1).key != "("
	case "UNPIVOT":
		return p.peek(1).key != "(" && p.peek(2).key != "NULLS"
	}
	return p.atColumnAlias()
}

// tableAlias reads "[AS] name [(columns)]", and returns nil if there is none.
func (p *parser) tableAlias(start int, input spec.Relation) *spec.Alias {
	if !p.accept("AS") && !p.atTableAlias() {
		return nil
	}
	alias := &spec.Alias{Input: input, Name: p.plainIdentifier()}
	if p.at("(") {
		alias.Columns = p.enclosedList(p.plainIdentifier)
	}
	alias.At = p.since(start)
	return alias
}

func (p *parser) withTableAlias(start int, input spec.Relation) spec.Relation {
	if alias := p.tableAlias(start, input); alias != nil {
		return alias
	}
	return input
}

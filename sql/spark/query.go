package spark

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// startsQuery reports whether a whole query, and not just an operand or a join, starts at token i.
func (p *parser) startsQuery(i int) bool {
	end := len(p.tokens) - 1
	switch t, next := &p.tokens[i], &p.tokens[min(i+1, end)]; t.key {
	case "SELECT":
		return true
	case "WITH", "FROM", "TABLE":
		return isIdentifier(next) || t.key == "FROM" && next.key == "("
	case "VALUES":
		_, level := binaryOperator(next.key)
		return !endsItem(next) && next.key != "." && next.key != "[" && (level == 0 || next.key == "-")
	case "(":
		switch p.tokens[min(int(t.closer)+1, end)].key {
		case ")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET", "|>":
			return t.opensQuery
		}
	}
	return false
}

func (p *parser) enclosedQuery() spec.Relation {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

func (p *parser) query() spec.Relation {
	p.descend()
	defer p.ascend()
	start := p.start()
	tables := p.commonTables()
	return p.with(start, tables, p.queryBody())
}

func (p *parser) with(start int, clause *spec.With, input spec.Relation) spec.Relation {
	if clause == nil {
		return input
	}
	return &spec.With{At: p.since(start), Tables: clause.Tables, Recursive: clause.Recursive, Input: input}
}

// commonTables reads a WITH clause, if one comes next.
func (p *parser) commonTables() *spec.With {
	if !p.accept("WITH") {
		return nil
	}
	clause := &spec.With{Recursive: p.peek(1).key != "AS" && p.peek(1).key != "(" && p.accept("RECURSIVE")}
	clause.Tables = p.list(func() *spec.Alias {
		table := &spec.Alias{At: p.peek(0).span(), Name: p.plainIdentifier(), MostLevels: p.given.RecursionLevels}
		if p.at("(") && !p.peek(0).opensQuery {
			table.Columns = p.enclosedList(p.plainIdentifier)
		}
		if clause.Recursive && p.accept("MAX", "RECURSION", "LEVEL") {
			table.MostLevels = p.size()
		}
		p.accept("AS")
		table.Input = p.enclosedQuery()
		return table
	})
	return clause
}

// queryBody reads a query after its WITH clause.
func (p *parser) queryBody() spec.Relation {
	start, windows := p.start(), len(p.windows)
	query := p.intersection()
	for p.atAny("UNION", "EXCEPT", "MINUS", "INTERSECT") {
		query = p.setOperation(query, p.intersection)
	}
	query = p.resultClauses(start, windows, query)
	for p.accept("|>") {
		query = p.pipeOperator(query)
	}
	return query
}

// resultClauses reads from ORDER BY to OFFSET.
func (p *parser) resultClauses(start, windows int, query spec.Relation) spec.Relation {
	if p.accept("ORDER", "BY") {
		keys := p.list(p.sortKey)
		query = &spec.Sort{At: p.since(start), Input: query, Keys: keys}
	}
	query = p.distribution(start, query)
	p.windowClause(windows)
	limit := &spec.Limit{Input: query}
	if p.accept("LIMIT") && !p.accept("ALL") {
		limit.Count = p.expr()
	}
	if p.accept("OFFSET") {
		limit.Offset = p.expr()
	}
	if limit.Count == nil && limit.Offset == nil {
		return query
	}
	limit.At = p.since(start)
	return limit
}

func (p *parser) intersection() spec.Relation {
	query := p.queryPrimary()
	for p.at("INTERSECT") && !p.given.EqualSetOperators {
		query = p.setOperation(query, p.queryPrimary)
	}
	return query
}

func (p *parser) setOperation(left spec.Relation, operand func() spec.Relation) spec.Relation {
	kind := spec.Except
	if p.at("UNION") {
		kind = spec.Union
	} else if p.at("INTERSECT") {
		kind = spec.Intersect
	}
	at := p.next().span()
	all := p.at("ALL")
	p.acceptAny("ALL", "DISTINCT")
	return &spec.SetOperation{At: at, Kind: kind, All: all, Left: left, Right: operand()}
}

func (p *parser) sortKey() spec.SortKey {
	if p.given.NoSortOrdinals {
		return p.direction(p.expr())
	}
	return p.direction(spec.OrdinalOr(p.expr()))
}

func (p *parser) direction(e spec.Expr) spec.SortKey {
	key := spec.SortKey{Expr: e, Descending: p.at("DESC")}
	p.acceptAny("ASC", "DESC")
	key.NullsFirst = p.accept("NULLS", "FIRST") || !p.accept("NULLS", "LAST") && !key.Descending
	return key
}

func (p *parser) queryPrimary() spec.Relation {
	start := p.start()
	switch {
	case p.at("SELECT"):
		return p.selectQuery(nil)
	case p.accept("FROM"):
		input := p.from()
		if p.at("SELECT") {
			input = p.selectQuery(input)
		}
		if p.at("SELECT") {
			p.refuse("FROM before several SELECTs")
		}
		return input
	case p.accept("TABLE"):
		name := p.name()
		return &spec.Table{At: p.since(start), Name: name}
	case p.at("VALUES"):
		return p.values()
	case p.at("("):
		return p.enclosedQuery()
	case p.atAny("MAP", "REDUCE"):
		p.refuse("script transforms (MAP and REDUCE)")
	}
	p.unexpected("")
	return &spec.OneRow{}
}

func (p *parser) values() spec.Relation {
	start := p.next().start
	rows := p.list(func() []spec.Expr {
		e := p.expr()
		if row, ok := e.(*spec.Call); ok && (row.Name == spec.RowFunction || row.Name == "struct") {
			return row.Args
		}
		return []spec.Expr{e}
	})
	return p.withTableAlias(start, &spec.Values{At: p.since(start), Rows: rows})
}

// selectQuery reads from SELECT to HAVING. The input is nil unless FROM came first.
func (p *parser) selectQuery(input spec.Relation) spec.Relation {
	start, windows := p.next().start, len(p.windows)
	hinted, distinct := p.hints(), p.quantifier()
	if p.at("TRANSFORM", "(") && p.peek(p.pastParentheses(1)).key == "USING" {
		p.refuse("script transforms (SELECT TRANSFORM)")
	}
	exprs := p.list(p.selectItem)
	at := p.since(start)
	switch {
	case input != nil:
	case p.accept("FROM"):
		input = p.from()
	default:
		input = &spec.OneRow{At: at}
	}
	for p.at("LATERAL", "VIEW") {
		input = p.lateralView(input)
	}
	if p.accept("WHERE") {
		condition := p.expr()
		input = &spec.Filter{At: condition.Span(), Input: input, Condition: condition}
	}
	var query spec.Relation
	switch {
	case p.accept("GROUP", "BY"):
		query = &spec.Aggregate{At: at, Input: input, GroupBy: p.groupBy(), Exprs: exprs}
	case p.given.HavingAsWhere && p.accept("HAVING"):
		condition := p.expr()
		query = &spec.Project{At: at, Input: &spec.Filter{At: condition.Span(), Input: input, Condition: condition}, Exprs: exprs}
	case p.at("HAVING"):
		query = &spec.Aggregate{At: at, Input: input, Exprs: exprs}
	default:
		query = &spec.Project{At: at, Input: input, Exprs: exprs}
	}
	if p.accept("HAVING") {
		condition := p.expr()
		query = &spec.Having{At: condition.Span(), Input: query, Condition: condition}
	}
	if p.windowClause(windows); distinct {
		query = &spec.Distinct{At: at, Input: query}
	}
	return hinted(query)
}

// quantifier reads the DISTINCT or ALL of a select list, and reports whether it is the first.
func (p *parser) quantifier() bool {
	return p.atAny("DISTINCT", "ALL") && !endsItem(p.peek(1)) && p.next().key == "DISTINCT"
}

func (p *parser) selectItem() spec.Expr {
	if next := p.peek(1); p.at("FROM") && p.tokens[p.pos-1].key == "," && isIdentifier(next) && next.key != "FROM" && next.key != "AS" {
		p.fail(p.tokens[p.pos-1].span(), sqlerr.New("TRAILING_COMMA_IN_SELECT",
			"Trailing comma detected in SELECT clause. Remove the trailing comma before the FROM clause."))
	}
	return p.namedExpr()
}

package spark

import (
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// pipeOperator reads what follows |>. It sees only the columns that its input gives.
func (p *parser) pipeOperator(query spec.Relation) spec.Relation {
	start, windows := p.start(), len(p.windows)
	var input spec.Relation = &spec.Sealed{At: query.Span(), Input: query}
	project := func(exprs ...spec.Expr) spec.Relation {
		return &spec.Project{At: p.since(start), Input: input, Exprs: exprs, RowByRow: true}
	}
	switch {
	case p.accept("SELECT"):
		hinted, distinct := p.hints(), p.quantifier()
		query = project(p.list(p.namedExpr)...)
		if p.windowClause(windows); distinct {
			query = &spec.Distinct{At: p.since(start), Input: query}
		}
		return hinted(query)
	case p.accept("EXTEND"):
		if p.at("*") {
			p.fail(p.peek(0).span(), sqlerr.New("INVALID_USAGE_OF_STAR_OR_REGEX", "EXTEND takes no star."))
		}
		exprs := p.list(p.namedExpr)
		return &spec.Extend{At: p.since(start), Input: input, Exprs: exprs}
	case p.accept("SET"):
		p.list(func() spec.Relation {
			at, name := p.peek(0).span(), p.plainIdentifier()
			p.expect("=")
			input = project(&spec.Star{At: at, Replace: &spec.As{At: at, Name: name, Expr: p.expr()}})
			return input
		})
		return input
	case p.accept("DROP"):
		names := p.list(func() spec.Name { return spec.Name{p.plainIdentifier()} })
		return project(&spec.Star{At: p.since(start), Except: names})
	case p.accept("AS"):
		return &spec.Alias{At: p.peek(0).span(), Name: p.plainIdentifier(), Input: input}
	case p.accept("WHERE"):
		condition := p.expr()
		return &spec.Filter{At: condition.Span(), Input: input, Condition: condition}
	case p.accept("AGGREGATE"):
		return p.pipeAggregate(start, input)
	case p.at("PIVOT"):
		return p.pivot(input)
	case p.at("UNPIVOT"):
		return p.unpivot(input)
	case p.at("TABLESAMPLE"):
		return p.sample(input)
	case p.atJoin():
		return p.join(input)
	case p.atAny("UNION", "EXCEPT", "MINUS", "INTERSECT"):
		return p.setOperation(input, p.queryPrimary)
	}
	before := p.pos
	if query = p.resultClauses(start, windows, input); p.pos == before {
		p.unexpected("a pipe operator")
	}
	return query
}

// pipeAggregate gives the keys, and then the aggregates. A position among the keys counts the input's columns.
func (p *parser) pipeAggregate(start int, input spec.Relation) spec.Relation {
	var aggregates, keys []spec.Expr
	if !p.at("GROUP", "BY") {
		aggregates = p.list(p.namedExpr)
	}
	aggregate := &spec.Aggregate{Input: input}
	if p.accept("GROUP", "BY") {
		keys = p.list(func() spec.Expr {
			if p.at("ALL") || p.atGroupingSets() {
				p.fail(p.peek(0).span(), sqlerr.New("UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE", "AGGREGATE takes neither ALL nor grouping sets."))
			}
			key := spec.OrdinalOr(p.namedExpr())
			aggregate.GroupBy = append(aggregate.GroupBy, &spec.Ordinal{At: key.Span(), Position: len(aggregate.GroupBy) + 1})
			if ordinal, ok := key.(*spec.Ordinal); ok {
				return &spec.Star{At: ordinal.At, Only: ordinal}
			}
			return key
		})
	}
	aggregate.At, aggregate.Exprs = p.since(start), slices.Concat(keys, aggregates)
	return aggregate
}

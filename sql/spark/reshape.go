package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func (p *parser) columnReference() spec.Expr {
	start := p.start()
	name := p.name()
	return &spec.Column{At: p.since(start), Name: name}
}

// oneOrSeveral reads an item, or a list of them in parentheses.
func (p *parser) oneOrSeveral[T any](item func() T) []T {
	if p.at("(") {
		return p.enclosedList(item)
	}
	return []T{item()}
}

func (p *parser) pivot(input spec.Relation) spec.Relation {
	pivot := &spec.Pivot{At: p.next().span(), Input: input}
	p.expect("(")
	pivot.Aggregates = p.list(func() spec.Expr {
		start := p.start()
		e := p.expr()
		if p.accept("AS") || !p.at("FOR") && isIdentifier(p.peek(0)) {
			name := p.plainIdentifier()
			return &spec.As{At: p.since(start), Expr: e, Name: name}
		}
		return e
	})
	p.expect("FOR")
	pivot.Columns = p.oneOrSeveral(p.columnReference)
	p.expect("IN")
	pivot.Values = p.enclosedList(p.namedExpr)
	p.expect(")")
	return pivot
}

func (p *parser) unpivot(input spec.Relation) spec.Relation {
	start := p.start()
	unpivot := &spec.Unpivot{At: p.next().span(), Input: input, KeepNulls: p.accept("INCLUDE", "NULLS")}
	p.accept("EXCLUDE", "NULLS")
	p.expect("(")
	unpivot.ValueColumns = p.oneOrSeveral(p.plainIdentifier)
	p.expect("FOR")
	unpivot.NameColumn = p.plainIdentifier()
	p.expect("IN")
	unpivot.Groups = p.enclosedList(func() spec.UnpivotGroup {
		group := spec.UnpivotGroup{Columns: p.oneOrSeveral(p.columnReference)}
		if p.accept("AS") || isIdentifier(p.peek(0)) {
			group.Name = p.plainIdentifier()
		}
		return group
	})
	p.expect(")")
	return p.withTableAlias(start, unpivot)
}

func (p *parser) lateralView(input spec.Relation) spec.Relation {
	start := p.start()
	p.skip(2)
	outer := p.accept("OUTER")
	call, ok := p.tableOrFunction().(*spec.TableFunction)
	if !ok {
		p.unexpected("'('")
		return input
	}
	call.View, call.Outer = true, outer
	view := &spec.Alias{Input: call}
	if p.atTableAlias() && !p.at("AS") {
		view.Name = p.plainIdentifier()
	}
	if p.accept("AS") || p.atTableAlias() {
		view.Columns = p.list(p.plainIdentifier)
	}
	view.At = p.since(start)
	return &spec.Join{At: view.At, Left: input, Right: view, Lateral: true}
}

// sample reads TABLESAMPLE, if that comes next.
func (p *parser) sample(input spec.Relation) spec.Relation {
	start := p.start()
	if !p.accept("TABLESAMPLE", "(") {
		return input
	}
	var share float64
	var rows spec.Expr
	switch {
	case p.accept("BUCKET"):
		buckets := p.size()
		p.expect("OUT", "OF")
		if share = float64(buckets) / float64(p.size()); p.at("ON") {
			p.refuse("TABLESAMPLE (BUCKET ... ON)")
		}
	case p.peek(1).key == "PERCENT" || p.at("-") && p.peek(2).key == "PERCENT":
		sign := 1.0
		if p.accept("-") {
			sign = -1
		}
		percent, err := strconv.ParseFloat(p.source(p.peek(0)), 64)
		if share = sign * percent / 100; err != nil {
			p.unexpected("a number")
		}
		p.skip(2)
	default:
		rows = p.expr()
		p.expect("ROWS")
	}
	p.expect(")")
	at := p.since(start)
	random := spec.NewCall(at, "rand")
	if p.accept("REPEATABLE", "(") {
		random.Args = []spec.Expr{p.number()}
		p.expect(")")
	}
	if rows != nil {
		return &spec.Limit{At: at, Input: input, Count: rows}
	}
	if !(share >= 0 && share <= 1) {
		p.fail(at, sqlerr.New("INVALID_FRACTION_OF_SAMPLE", "The share of a sample must be from 0 to 1, but is %g.", share))
	}
	return &spec.Filter{At: at, Input: input, Condition: spec.NewCall(at, "<", random, &spec.Literal{At: at, Type: types.Double, Float: share})}
}

// distribution reads CLUSTER BY, or DISTRIBUTE BY and SORT BY, if any comes next.
func (p *parser) distribution(start int, query spec.Relation) spec.Relation {
	var order []spec.SortKey
	if clustered := p.accept("CLUSTER", "BY"); clustered || p.accept("DISTRIBUTE", "BY") {
		keys := p.list(p.expr)
		for i := 0; clustered && i < len(keys); i++ {
			order = append(order, spec.SortKey{Expr: keys[i], NullsFirst: true})
		}
		query = &spec.Repartition{At: p.since(start), Input: query, Keys: keys}
	}
	if order == nil && p.accept("SORT", "BY") {
		order = p.list(p.sortKey)
	}
	if order == nil {
		return query
	}
	return &spec.Sort{At: p.since(start), Input: query, Keys: order, Within: true}
}

// hints reads the hints of a SELECT, and returns what applies them to it. Those on partitions shape the
// files of a write. The others advise on joins, which Spark is free to ignore too.
func (p *parser) hints() func(spec.Relation) spec.Relation {
	var calls []*spec.Call
	at := p.peek(0).span()
	for p.peek(0).kind == hintToken {
		text := p.source(p.next())
		inner, err := newParser(strings.TrimSuffix(strings.TrimPrefix(text, "/*+"), "*/"), Options{})
		for err == nil && inner.peek(0).kind != endToken {
			if call, ok := inner.reference().(*spec.Call); ok {
				calls = append(calls, call)
			}
			inner.accept(",")
			err = inner.err
		}
		if err != nil {
			p.fail(at, sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error in the hint %s.", text))
		}
	}
	return func(query spec.Relation) spec.Relation {
		for _, call := range slices.Backward(calls) {
			query = p.partitionHint(at, call, query)
		}
		return query
	}
}

func (p *parser) partitionHint(at sqlerr.Span, hint *spec.Call, query spec.Relation) spec.Relation {
	node := &spec.Repartition{At: at, Input: query, Coalesce: hint.Name == "coalesce"}
	switch hint.Name {
	case "repartition_by_range":
		p.fail(at, sqlerr.Unsupported("the hint REPARTITION_BY_RANGE"))
	case "coalesce", "repartition", "rebalance":
		for i, arg := range hint.Args {
			count, isCount := arg.(*spec.Literal)
			if column, ok := arg.(*spec.Column); ok && !node.Coalesce {
				node.Keys = append(node.Keys, &spec.Column{At: at, Name: column.Name})
			} else if isCount && i == 0 && count.Type.IsIntegral() && count.Int > 0 && count.Int <= spec.MaxPartitions {
				node.Count = int(count.Int)
			} else {
				p.fail(at, sqlerr.New("INVALID_HINT", "The hint %s takes a number of partitions from 1 to %d, and then columns.", strings.ToUpper(hint.Name), spec.MaxPartitions))
			}
		}
		if node.Count > 0 || !node.Coalesce {
			return node
		}
	}
	return query
}

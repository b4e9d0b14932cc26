package spark

import (
	"github.com/gosql/gosql/planner/spec"
)

func (p *parser) groupBy() []spec.Expr {
	start := p.start()
	terms := p.list(func() spec.Expr {
		if p.atGroupingSets() {
			return p.groupingSets()
		}
		return p.groupKey()
	})
	switch {
	case p.at("WITH", "ROLLUP") || p.at("WITH", "CUBE"):
		p.next()
		singles := make([][]spec.Expr, len(terms))
		for i := range terms {
			singles[i] = terms[i : i+1]
		}
		return []spec.Expr{p.rollupOrCube(start, p.next().key, singles)}
	case p.at("GROUPING", "SETS"):
		// The keys before GROUPING SETS belong to no set, but they order the bits of grouping_id.
		all := &spec.GroupingSets{Keys: terms}
		addSets(all, p.groupingSets())
		all.At = p.since(start)
		return []spec.Expr{all}
	}
	return terms
}

func (p *parser) groupKey() spec.Expr {
	if p.given.NoGroupOrdinals {
		return p.expr()
	}
	return spec.OrdinalOr(p.expr())
}

func (p *parser) atGroupingSets() bool {
	return p.at("ROLLUP", "(") || p.at("CUBE", "(") || p.at("GROUPING", "SETS")
}

// groupingSets reads ROLLUP (...), CUBE (...) or GROUPING SETS (...).
func (p *parser) groupingSets() *spec.GroupingSets {
	p.descend()
	defer p.ascend()
	start := p.start()
	if !p.accept("GROUPING", "SETS") {
		return p.rollupOrCube(start, p.next().key, p.enclosedList(p.groupingSet))
	}
	all := &spec.GroupingSets{}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		if p.atGroupingSets() {
			addSets(all, p.groupingSets())
		} else {
			keys := p.groupingSet()
			set := make([]int, len(keys))
			for i := range set {
				set[i] = i
			}
			addSets(all, &spec.GroupingSets{Keys: keys, Sets: [][]int{set}})
		}
		p.fail(p.since(start), spec.CheckGroupingSize(0, len(all.Sets)))
	}
	p.expect(")")
	all.At = p.since(start)
	return all
}

func addSets(to, from *spec.GroupingSets) {
	for _, set := range from.Sets {
		for i := range set {
			set[i] += len(to.Keys)
		}
	}
	to.Keys, to.Sets = append(to.Keys, from.Keys...), append(to.Sets, from.Sets...)
}

func (p *parser) rollupOrCube(start int, keyword string, terms [][]spec.Expr) *spec.GroupingSets {
	expand := spec.Rollup
	if keyword == "CUBE" {
		expand = spec.Cube
	}
	sets, err := expand(p.since(start), terms)
	if err != nil {
		p.fail(p.since(start), err)
		return &spec.GroupingSets{}
	}
	return sets
}

// groupingSet reads one key, or any number of them in parentheses.
func (p *parser) groupingSet() []spec.Expr {
	switch {
	case p.accept("(", ")"):
		return nil
	case p.at("(") && !p.peek(0).opensQuery && endsItem(p.peek(p.pastParentheses(0))):
		return p.enclosedList(p.groupKey)
	}
	return []spec.Expr{p.groupKey()}
}

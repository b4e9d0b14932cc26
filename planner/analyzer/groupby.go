package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// groupBy resolves the keys, if there are any, and starts the nodes of r.group.
func (r *resolver) groupBy(aggregate *spec.Aggregate) error {
	g := r.group
	var terms []spec.Expr
	if aggregate != nil {
		terms = aggregate.GroupBy
	}
	keys := *r
	keys.clause, keys.group = groupByClause, nil
	if len(terms) == 1 && keys.isKeywordAll(terms[0]) {
		return sqlerr.Place(g.groupByAll(r.aliases.items), r.at(terms[0]))
	}

	// The grouping sets are the product of those of the terms. A plain key is in them all.
	var plain []int
	var sets [][]int
	for _, term := range terms {
		alternatives, ok := term.(*spec.GroupingSets)
		if !ok {
			key, err := keys.key(g, term)
			if err != nil {
				return err
			}
			plain = append(plain, key)
			continue
		}
		if sets == nil {
			sets = [][]int{nil}
		}
		var err error
		if sets, err = keys.multiply(g, sets, alternatives); err != nil {
			return sqlerr.Place(err, r.at(term))
		}
	}
	if sets == nil {
		g.start()
		return nil
	}
	if err := spec.CheckGroupingSize(len(g.keys.list), len(sets)); err != nil {
		return err
	}
	masks := make([]uint64, len(sets))
	for i, set := range sets {
		for _, key := range slices.Concat(plain, set) {
			masks[i] |= 1 << key
		}
	}
	g.startSets(masks)
	return nil
}

// multiply returns each of the sets joined with each of the alternatives.
func (r *resolver) multiply(g *grouping, sets [][]int, alternatives *spec.GroupingSets) ([][]int, error) {
	if err := spec.CheckGroupingSize(0, len(sets)*len(alternatives.Sets)); err != nil {
		return nil, err
	}
	keys := make([]int, len(alternatives.Keys))
	for i, key := range alternatives.Keys {
		var err error
		if keys[i], err = r.key(g, key); err != nil {
			return nil, err
		}
	}
	var product [][]int
	for _, set := range sets {
		for _, alternative := range alternatives.Sets {
			joined := slices.Clone(set)
			for _, i := range alternative {
				joined = append(joined, keys[i])
			}
			slices.Sort(joined)
			product = append(product, slices.Compact(joined))
		}
	}
	return product, nil
}

// key adds one key to g, and returns its position there.
func (r *resolver) key(g *grouping, e spec.Expr) (position int, err error) {
	defer func() { err = sqlerr.Place(err, r.at(e)) }()
	var value expr.Expr
	name, condition := "", "GROUP_BY_AGGREGATE"
	// A key that stands for an item shares its value, so that a subquery or a volatile call matches itself.
	switch e := e.(type) {
	case *spec.Ordinal:
		if err := checkOrdinal(e, r.aliases.count, "GROUP"); err != nil {
			return 0, err
		}
		it := r.aliases.items[e.Position-1]
		value, name, condition = it.value, it.name, "GROUP_BY_POS_AGGREGATE"
	case *spec.Column:
		if len(e.Name) == 1 && r.input.named(e.Name[0]) == nil {
			if at := slices.IndexFunc(r.aliases.items, func(it item) bool { return types.SameName(it.name, e.Name[0]) }); at >= 0 {
				value = r.aliases.items[at].value
			}
		}
	}
	if value == nil {
		if value, err = r.expr(e); err != nil {
			return 0, err
		}
	}
	if name == "" {
		name = r.columnName(e)
	}
	if g.results.Touches(value) {
		return 0, sqlerr.New(condition, "Aggregate functions are not allowed in GROUP BY, but found %q.", name)
	}
	return g.addKey(name, value)
}

// groupByAll groups by each item that has no aggregate function.
func (g *grouping) groupByAll(items []item) error {
	for _, it := range items {
		if !g.results.Touches(it.value) {
			if _, err := g.addKey(it.name, it.value); err != nil {
				return err
			}
		}
	}
	if len(g.keys.list) == 0 && slices.ContainsFunc(items, func(it item) bool { return g.inputs.Touches(it.value) }) {
		return sqlerr.New("UNRESOLVED_ALL_IN_GROUP_BY",
			"Cannot infer grouping columns for GROUP BY ALL based on the select clause. Name the grouping columns.")
	}
	g.start()
	return nil
}

func (g *grouping) addKey(name string, value expr.Expr) (int, error) {
	if expr.HasWindow(value) {
		return 0, errMisplacedWindow()
	}
	position, added := g.keys.add(value)
	if added {
		g.keyNames = append(g.keyNames, name)
	}
	return position, nil
}

// errUngrouped returns the error for a select list that reads a column which is no key.
func errUngrouped(aggregate *spec.Aggregate) func(*expr.Column, bool) error {
	return func(column *expr.Column, inSubquery bool) error {
		switch {
		case inSubquery:
			return sqlerr.New("SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
				"A subquery reads %s, which is neither in GROUP BY nor in an aggregate function.", quote(column.Name))
		case aggregate == nil || len(aggregate.GroupBy) == 0:
			return sqlerr.New("MISSING_GROUP_BY",
				"The query aggregates without GROUP BY, but %s is in no aggregate function. Add GROUP BY.", quote(column.Name))
		}
		return sqlerr.New("MISSING_AGGREGATION",
			"The column %s is neither in GROUP BY nor in an aggregate function. Add it to GROUP BY, or use any_value if any of its values will do.",
			quote(column.Name))
	}
}

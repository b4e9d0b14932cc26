package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

var joinKinds = [...]plan.JoinKind{
	spec.InnerJoin: plan.Inner, spec.LeftJoin: plan.LeftOuter, spec.RightJoin: plan.RightOuter,
	spec.FullJoin: plan.FullOuter, spec.SemiJoin: plan.LeftSemi, spec.AntiJoin: plan.LeftAnti,
}

func (f frame) join(join *spec.Join) (*relation, error) {
	node := &plan.Join{Kind: joinKinds[join.Kind], Lateral: join.Lateral, Condition: expr.Bool(true)}
	switch {
	case join.Lateral && join.Natural:
		return nil, sqlerr.New("INCOMPATIBLE_JOIN_TYPES", "The join types LATERAL and NATURAL are incompatible.")
	case join.Lateral && join.Using != nil:
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "A LATERAL join cannot have USING.")
	case join.Lateral && join.Kind != spec.InnerJoin && join.Kind != spec.LeftJoin:
		return nil, sqlerr.New("INVALID_LATERAL_JOIN_TYPE", "A %s join cannot be LATERAL: only an inner, cross or left outer join can.", node.Kind)
	}
	left, err := f.relation(join.Left)
	if err != nil {
		return nil, err
	}
	left.block = nil
	rightFrame := f
	if join.Lateral {
		rightFrame.outer = f.resolver(left, otherClause)
	}
	right, err := rightFrame.relation(join.Right)
	if err != nil {
		return nil, err
	}
	node.Left, node.Right = left.node, right.node
	if join.Natural || join.Using != nil {
		return f.joinUsing(join, node, left.scope, right.scope)
	}

	// Growing the left scope in place keeps a long chain of joins linear.
	both := &relation{node: node, scope: left.scope}
	if !node.Kind.GivesRight() {
		both.scope = &scope{attributes: slices.Clone(left.attributes)}
	}
	both.attributes = append(both.attributes, right.attributes...)
	if join.On != nil {
		condition, err := f.resolver(both, otherClause).expr(join.On)
		if err != nil {
			return nil, err
		}
		if node.Condition, err = f.condition(condition, join.On, "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE"); err != nil {
			return nil, err
		}
	}
	return &relation{node: node, scope: left.scope}, nil
}

// joinUsing joins on columns of one name. Each pair becomes one column, ahead of all others.
func (f frame) joinUsing(join *spec.Join, node *plan.Join, left, right *scope) (*relation, error) {
	names := join.Using
	if join.Natural {
		names = commonNames(left, right)
	}
	var (
		merged, replaced []attribute
		terms            []expr.Expr
		coalesced        []plan.Named
		keys             = expr.ColumnSet{}
	)
	for _, name := range names {
		l, err := usingColumn(left, name, "left")
		if err != nil {
			return nil, err
		}
		r, err := usingColumn(right, name, "right")
		if err != nil {
			return nil, err
		}
		if keys.Has(l.column) {
			return nil, sqlerr.Unsupported("naming the column %s twice in USING", quote(name))
		}
		keys.Add(l.column, r.column)
		term, err := f.compare("=", f.at(join), l.column, r.column)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
		switch node.Kind {
		case plan.LeftSemi, plan.LeftAnti:
			merged = append(merged, l)
		case plan.RightOuter:
			merged, replaced = append(merged, r), append(replaced, l)
		case plan.FullOuter:
			either, err := f.build.Call("coalesce", f.at(join), l.column, r.column)
			if err != nil {
				return nil, err
			}
			item := plan.Define(l.name, either)
			coalesced, merged, replaced = append(coalesced, item), append(merged, newAttribute(item.Column)), append(replaced, l, r)
		default:
			merged, replaced = append(merged, l), append(replaced, r)
		}
	}
	node.Condition = expr.And(terms...)
	for i := range replaced {
		replaced[i].hidden = true
	}
	rest := slices.Clone(left.attributes)
	if node.Kind.GivesRight() {
		rest = append(rest, right.attributes...)
	}
	rest = slices.DeleteFunc(rest, func(a attribute) bool { return keys.Has(a.column) })
	result := &relation{node: node, scope: &scope{attributes: slices.Concat(replaced, merged, rest)}}
	if coalesced != nil {
		result.node = &plan.Project{Input: node, Items: append(coalesced, plan.Pass(node.Output())...)}
	}
	return result, nil
}

func commonNames(left, right *scope) (names []string) {
	seen := map[string]bool{}
	for _, a := range left.visible() {
		shared := slices.ContainsFunc(right.named(a.name), func(i int) bool { return !right.attributes[i].hidden })
		if shared && !seen[fold(a.name)] {
			seen[fold(a.name)], names = true, append(names, a.name)
		}
	}
	return names
}

// usingColumn takes the first column of the name, as Spark does.
func usingColumn(s *scope, name, side string) (attribute, error) {
	for _, i := range s.named(name) {
		if !s.attributes[i].hidden {
			return s.attributes[i], nil
		}
	}
	var names []spec.Name
	for _, a := range s.visible() {
		names = append(names, spec.Name{a.name})
	}
	return attribute{}, sqlerr.New("UNRESOLVED_USING_COLUMN_FOR_JOIN",
		"USING column %s cannot be resolved on the %s side of the join. Its nearest columns: [%s].",
		quote(name), side, nearest(spec.Name{name}, names, comparedBytes))
}

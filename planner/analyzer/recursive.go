package analyzer

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// defaultLevels is Spark's default for spark.sql.cteRecursionLevelLimit.
const defaultLevels = 100

// selfReference is what a table of WITH RECURSIVE means within its own definition.
type selfReference struct {
	definition *spec.Alias
	recursion  *plan.Recursion
	anchor     *relation // nil outside the second branch of the definition's UNION
}

// definitionOf analyzes a table of a WITH clause, in which it may refer to itself.
func (f frame) definitionOf(definition *spec.Alias, recursive bool) (*relation, error) {
	if !recursive {
		return f.relation(definition)
	}
	self := &selfReference{definition: definition, recursion: &plan.Recursion{MostLevels: cmp.Or(definition.MostLevels, defaultLevels)}}
	f.ctes = visibleCTEs{byName: map[string]*cte{fold(definition.Name): {self: self}}, count: 1, parent: new(f.ctes)}
	body := definition.Input
	for with, ok := body.(*spec.With); ok; with, ok = body.(*spec.With) {
		body = with.Input
	}
	if union, ok := body.(*spec.SetOperation); ok && union.Kind == spec.Union {
		f.recursiveUnion, f.self = union, self
	}
	return f.relation(definition)
}

func (s *selfReference) use() (*relation, error) {
	if s.anchor == nil {
		return nil, sqlerr.New("INVALID_RECURSIVE_CTE", "%s can refer to itself only in the second branch of a UNION ALL that is its whole query.", quote(s.definition.Name))
	}
	level := &plan.LastLevel{Of: s.recursion, Columns: plan.Renew(s.anchor.columns())}
	if names := s.definition.Columns; names != nil && len(names) != len(level.Columns) {
		return nil, sqlerr.New("ASSIGNMENT_ARITY_MISMATCH", "There are %d column names for %d columns.", len(names), len(level.Columns))
	}
	return rename(&relation{node: level, scope: rebind(s.anchor.visible(), level.Columns)}, spec.Name{s.definition.Name}, s.definition.Columns), nil
}

// recursive analyzes the UNION at the top of a table of WITH RECURSIVE.
func (f frame) recursive(union *spec.SetOperation) (*relation, error) {
	self := f.self
	anchor, err := f.relation(union.Left)
	if err != nil {
		return nil, err
	}
	self.anchor = anchor
	step, err := f.relation(union.Right)
	if self.anchor = nil; err != nil {
		return nil, err
	}
	switch uses, err := self.uses(step.node, true); {
	case err != nil:
		return nil, err
	case uses == 0:
		return f.combine(union, []*relation{anchor, step})
	case uses > 1:
		return nil, sqlerr.New("INVALID_RECURSIVE_REFERENCE.NUMBER", "%s can refer to itself only once.", quote(self.definition.Name))
	case !union.All:
		return nil, sqlerr.New("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "A recursive CTE needs UNION ALL, not UNION.")
	}
	columns, values := anchor.columns(), expr.List(step.columns())
	if len(values) != len(columns) {
		return nil, sqlerr.New("NUM_COLUMNS_MISMATCH", "UNION needs inputs with the same number of columns, but they have %d and %d.", len(columns), len(values))
	}
	result := &plan.Recursive{Anchor: anchor.exact(), Recursion: self.recursion}
	for i, a := range anchor.visible() {
		t := a.column.Type()
		if wider, ok := types.Wider(t, values[i].Type(), f.build.Env.ANSI); !ok || !wider.Equal(t) {
			return nil, sqlerr.New("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", "Column %d of the recursive branch is %q, which does not fit the first branch's %q.", i+1, values[i].Type().SQL(), t.SQL())
		}
		if values[i], err = f.build.Cast(values[i], t, f.at(union)); err != nil {
			return nil, err
		}
		result.Columns = append(result.Columns, expr.NewColumn(a.name, t))
	}
	result.Step = step.converted(values)
	return relationOf(result), nil
}

// uses counts the references in a plan. Each must stand where every row of a level has its own effect.
func (s *selfReference) uses(n plan.Node, allowed bool) (count int, _ error) {
	if level, ok := n.(*plan.LastLevel); ok && level.Of == s.recursion {
		if !allowed {
			return 0, sqlerr.New("INVALID_RECURSIVE_REFERENCE.PLACE",
				"%s cannot refer to itself beneath an aggregate, a window, a sort, a subquery or the optional side of a join.", quote(s.definition.Name))
		}
		return 1, nil
	}
	inputs := n.Inputs()
	permits := slices.Repeat([]bool{allowed && !slices.ContainsFunc(plan.Exprs(n), expr.HasWindow)}, len(inputs))
	switch n := n.(type) {
	case *plan.Aggregate, *plan.Sort:
		permits[0] = false
	case *plan.Join:
		permits[0], permits[1] = allowed && !n.Kind.KeepsRight(), allowed && n.Kind.GivesRight() && !n.Kind.KeepsLeft()
	case *plan.Shared:
		inputs, permits = []plan.Node{n.Source.Plan}, []bool{allowed}
	}
	for _, subquery := range plan.Subqueries(n) {
		inputs, permits = append(slices.Clip(inputs), subquery.Plan), append(permits, false)
	}
	for i, input := range inputs {
		uses, err := s.uses(input, permits[i])
		if err != nil {
			return 0, err
		}
		switch n.(type) {
		case *plan.Union, *plan.SetOperation: // Each branch may have its own.
			count = max(count, uses)
		default:
			count += uses
		}
	}
	return count, nil
}

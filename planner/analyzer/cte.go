package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// cte is a common table expression.
type cte struct {
	self       *selfReference // set, and nothing else, within its own definition
	definition *spec.Alias
	recursive  bool
	frame      frame     // where it is defined
	position   int       // in its WITH clause
	first      *relation // the analysis that checked the definition, until a use takes it
	// source is set if running the query twice might give different rows, or is costly for its size. All uses then read one result.
	source *plan.Source
}

// visibleCTEs is the first count tables of a WITH clause, and those of the clauses around it.
type visibleCTEs struct {
	byName map[string]*cte
	count  int
	parent *visibleCTEs
}

func (v visibleCTEs) find(name string) *cte {
	for level := &v; level != nil; level = level.parent {
		if c := level.byName[fold(name)]; c != nil && c.position < level.count {
			return c
		}
	}
	return nil
}

func (f frame) with(with *spec.With) (*relation, error) {
	f.ctes = visibleCTEs{byName: map[string]*cte{}, parent: new(f.ctes)}
	for i, definition := range with.Tables {
		if f.ctes.byName[fold(definition.Name)] != nil {
			return nil, sqlerr.Place(sqlerr.New("DUPLICATED_CTE_NAMES", "WITH defines %s twice.", quote(definition.Name)), f.at(definition))
		}
		sources := len(f.sources)
		first, err := f.definitionOf(definition, with.Recursive)
		if err != nil {
			return nil, err
		}
		c := &cte{definition: definition, recursive: with.Recursive, frame: f, position: i, first: first}
		// A source within the definition would be made anew by each analysis of it.
		if len(f.sources) == sources && f.isRepeatable(first.node) && !f.aggregates(first.node) {
			f.repeatable[first.node] = true
		} else if f.outer == nil || len(plan.OuterColumns(first.node)) == 0 {
			c.source = &plan.Source{Plan: first.exact()}
			f.sources = append(f.sources, c.source)
		}
		f.ctes.byName[fold(definition.Name)], f.ctes.count = c, i+1
	}
	return f.relation(with.Input)
}

// isRepeatable is plan.Repeatable, but it does not visit earlier CTEs again.
func (a *analyzer) isRepeatable(n plan.Node) bool {
	if a.repeatable[n] {
		return true
	}
	alone := plan.MapInputs(n, func(plan.Node) plan.Node { return plan.OneRow() })
	return plan.Repeatable(alone) && !slices.ContainsFunc(n.Inputs(), func(input plan.Node) bool { return !a.isRepeatable(input) })
}

// aggregates reports whether a plan has an Aggregate, an INTERSECT or an EXCEPT outside earlier CTEs.
func (a *analyzer) aggregates(n plan.Node) bool {
	switch n.(type) {
	case *plan.Aggregate, *plan.SetOperation:
		return true
	}
	return !a.repeatable[n] && slices.ContainsFunc(n.Inputs(), a.aggregates)
}

func (c *cte) use() (*relation, error) {
	f, first := c.frame, c.first
	switch {
	case c.self != nil:
		return c.self.use()
	case c.source != nil:
		f.uses[c.source]++
		shared := &plan.Shared{Source: c.source, Columns: plan.Renew(first.columns())}
		return &relation{node: shared, scope: rebind(first.visible(), shared.Columns)}, nil
	case first != nil:
		c.first = nil
		return first, nil
	}
	f.repeated = true
	return f.definitionOf(c.definition, c.recursive)
}

// rebind gives the attributes to other columns.
func rebind(attributes []attribute, columns []*expr.Column) *scope {
	origins := map[expr.ID]expr.ID{}
	for i, column := range columns {
		a := &attributes[i]
		if _, known := origins[a.origin]; !known {
			origins[a.origin] = column.ID
		}
		a.column, a.origin = column, origins[a.origin]
	}
	return &scope{attributes: attributes}
}

// inlineLoneSources puts each source that turned out to have one reader in that reader's place.
func (a *analyzer) inlineLoneSources(root plan.Node) plan.Node {
	if len(a.sources) == 0 {
		return root
	}
	var inline func(plan.Node) plan.Node
	inline = func(n plan.Node) plan.Node {
		shared, ok := n.(*plan.Shared)
		if !ok || a.uses[shared.Source] > 1 {
			return n.Map(inline, func(e expr.Expr) expr.Expr {
				return expr.Rewrite(e, func(e expr.Expr) expr.Expr { return mapSubquery(e, inline) })
			})
		}
		project := &plan.Project{Input: shared.Source.Plan}
		for i, column := range project.Input.Output() {
			project.Items = append(project.Items, plan.Named{Column: shared.Columns[i], Expr: column})
		}
		return project
	}
	for _, source := range a.sources {
		source.Plan = inline(source.Plan)
	}
	return inline(root)
}

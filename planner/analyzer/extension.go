package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// fewExtensions is how many steps in a row become projections, of which the optimizer can make more than of a chain.
const fewExtensions = 16

// extension resolves a step that adds columns. In a long run of them it takes time only for those that it adds.
func (f frame) extension(step *spec.Extend) (*relation, error) {
	input, err := f.relation(step.Input)
	if err != nil {
		return nil, err
	}
	if input.extensions >= fewExtensions && f.outer == nil {
		if items := f.chainable(input, step.Exprs); items != nil {
			return input.chain(items, step.Replaces), nil
		}
	}
	star := &spec.Star{At: step.At}
	var exprs []spec.Expr
	for _, a := range input.visible() {
		exprs = append(exprs, &starColumn{star, a.name, a.column, &a})
	}
	kept := slices.Clone(exprs)
	for _, e := range step.Exprs {
		replaced := false
		for i, old := range kept {
			if as, named := e.(*spec.As); named && step.Replaces && types.SameName(old.(*starColumn).name, as.Name) {
				exprs[i], replaced = e, true
			}
		}
		if !replaced {
			exprs = append(exprs, e)
		}
	}
	result, err := f.project(&spec.Project{Node: step.Node, Input: &analyzed{step.Input, input}, Exprs: exprs, RowByRow: !step.Replaces})
	if err == nil && result.block.group == nil {
		result.extensions = input.extensions + 1
	}
	return result, err
}

func (f frame) project(project *spec.Project) (*relation, error) {
	result, err := f.selectList(project.Input, project.Exprs, nil)
	if err == nil && project.RowByRow && result.block.group != nil {
		return nil, sqlerr.New("PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "Only |> AGGREGATE takes aggregate functions.")
	}
	return result, err
}

// chainable resolves some expressions, and returns nil if they need a projection, which also reports their errors.
func (f frame) chainable(input *relation, exprs []spec.Expr) []item {
	if windowed, err := withTimeWindow(&spec.OneRow{}, nil, exprs); err != nil || !isOneRow(windowed) {
		return nil
	}
	r := f.resolver(input, selectClause)
	r.group = &grouping{input: input, results: expr.ColumnSet{}}
	generators, err := r.items(exprs)
	if err != nil || len(generators)+len(r.group.results) > 0 || slices.ContainsFunc(r.aliases.items, func(it item) bool {
		as, _ := it.written.(*spec.As)
		return as != nil && as.Metadata != "" || expr.IsVolatile(it.value) || expr.HasWindow(it.value) || plan.HasSubquery(it.value)
	}) {
		return nil
	}
	return r.aliases.items
}

func isOneRow(r spec.Relation) bool {
	_, is := r.(*spec.OneRow)
	return is
}

// chain adds items to r in place.
func (r *relation) chain(items []item, replaces bool) *relation {
	if r.node != plan.Node(r.ownChain) {
		r.ownChain = &plan.Chain{Input: r.node}
		r.node, r.scope = r.ownChain, &scope{attributes: slices.Clone(r.attributes)}
	}
	known := len(r.attributes)
	for _, it := range items {
		named := plan.Define(it.name, it.value)
		if source, ok := it.value.(*expr.Column); ok {
			named.Column.Declared = source.Declared
		}
		added, replaced := newAttribute(named.Column), false
		if it.copies != nil {
			added.qualifier, added.origin = it.copies.qualifier, it.copies.origin
		}
		for _, i := range r.named(it.name) {
			if replaces && i < known && !r.attributes[i].hidden {
				if r.isTagged { // Its tag goes on seeing the old columns.
					r.attributes, r.isTagged = slices.Clone(r.attributes), false
				}
				r.replaced = append(r.replaced, r.attributes[i])
				r.attributes[i], replaced = added, true
			}
		}
		if r.ownChain.Items = append(r.ownChain.Items, named); !replaced {
			r.attributes = append(r.attributes, added)
		}
	}
	return r
}

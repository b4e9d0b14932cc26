package analyzer

import (
	"context"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// Derived is a relation that can only be written once the columns of its inputs are known.
type Derived struct {
	spec.Relation // only makes it one
	inputs        []spec.Relation
	build         Builder
}

// Builder writes a Derived. It uses the Relation of each input once.
type Builder func(ctx context.Context, inputs []Input) (spec.Relation, error)

// Input is an input of a Derived.
type Input struct {
	Relation spec.Relation
	Columns  []InputColumn
}

// InputColumn is a column of an Input. Its Expr holds only in the clauses that read that input directly.
type InputColumn struct {
	Name      string
	Qualifier spec.Name
	Type      types.Type
	Expr      spec.Expr
}

// Derive returns the relation that build writes for some inputs.
func Derive(at spec.Node, build Builder, inputs ...spec.Relation) *Derived {
	return &Derived{Relation: &spec.OneRow{Node: at}, inputs: inputs, build: build}
}

// analyzed is a relation that needs no further analysis.
type analyzed struct {
	spec.Relation
	result *relation
}

func (f frame) derived(d *Derived) (*relation, error) {
	inputs := make([]Input, len(d.inputs))
	for i, written := range d.inputs {
		input, err := f.relation(written)
		if err != nil {
			return nil, err
		}
		inputs[i].Relation = &analyzed{d.Relation, input}
		star := &spec.Star{At: d.Span()}
		for _, a := range input.visible() {
			inputs[i].Columns = append(inputs[i].Columns, InputColumn{a.name, a.qualifier, a.column.Type(), &starColumn{star, a.name, a.column, &a}})
		}
	}
	built, err := d.build(f.ctx, inputs)
	if err != nil {
		return nil, err
	}
	return f.relation(built)
}

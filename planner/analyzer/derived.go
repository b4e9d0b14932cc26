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
	// Find returns the places in Columns of the column that an expression is, which are none if it is anything else.
	Find func(spec.Expr) ([]int, error)
}

// InputColumn is a column of an Input. Its Expr holds only in the clauses that read that input directly.
type InputColumn struct {
	Name      string
	Qualifier spec.Name
	Type      types.Type
	Expr      spec.Expr
}

// standIn is an item of a select list that counts as a copy of a column.
type standIn struct {
	*spec.As
	copies *attribute
}

// StandIn returns an item of a select list that takes the column's place: it has its name, qualifier and tags.
func (c InputColumn) StandIn(value spec.Expr) spec.Expr {
	return &standIn{&spec.As{At: value.Span(), Expr: value, Name: c.Name}, c.Expr.(*starColumn).copies}
}

// finder returns an Input's Find.
func (r *resolver) finder() func(spec.Expr) ([]int, error) {
	return func(e spec.Expr) (places []int, _ error) {
		c, ok := e.(*spec.Column)
		if !ok {
			return nil, nil
		} else if c.Of != 0 && len(r.usesOf(c.Of)) == 0 {
			return nil, errForeignColumn(c.Name)
		}
		found, err := r.findInput(c)
		if found != nil && len(found.fields) == 0 {
			for i, a := range r.input.visible() {
				if a.origin == found.origin && a.name == found.name {
					places = append(places, i)
				}
			}
		}
		return places, err
	}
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
		inputs[i].Relation, inputs[i].Find = &analyzed{d.Relation, input}, f.resolver(input, otherClause).finder()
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

package analyzer

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// Kept is a relation whose rows come from a cache, while its columns keep their names, qualifiers and tags.
type Kept struct {
	spec.Relation
	// Cache returns the rows of the relation's Unhidden, or nil if it is to be computed.
	Cache func(context.Context) (*Computed, error)
}

// Unhidden is a relation that also gives the keys that USING has merged away.
type Unhidden struct{ spec.Relation }

func (s *scope) withoutMetadata() []attribute {
	return slices.DeleteFunc(slices.Clone(s.attributes), func(a attribute) bool { return a.metadata })
}

func (f frame) unhidden(u *Unhidden) (*relation, error) {
	input, err := f.relation(u.Relation)
	if err != nil {
		return nil, err
	}
	attributes := input.withoutMetadata()
	for i := range attributes {
		attributes[i].hidden = false
	}
	return &relation{node: input.node, scope: &scope{attributes: attributes}}, nil
}

func (f frame) kept(k *Kept) (*relation, error) {
	input, err := f.relation(k.Relation)
	if err != nil || f.givesMetadata {
		return input, err
	}
	cache, err := k.Cache(f.ctx)
	attributes := input.withoutMetadata()
	// Another program may have given the files other columns.
	if cache == nil || !slices.EqualFunc(attributes, cache.schema, func(a attribute, kept types.Field) bool {
		return a.name == kept.Name && a.column.Type().Equal(kept.Type)
	}) {
		return input, err
	}
	columns := newColumns(cache.schema)
	for i, column := range columns {
		if declared := attributes[i].column.Declared; declared != nil {
			column.Declared = &expr.Declared{MaxLength: declared.MaxLength, Padded: declared.Padded, Comment: declared.Comment,
				Metadata: declared.Metadata, NotNull: column.Declared.NotNull}
		}
		attributes[i].column = column
	}
	return &relation{node: &plan.Computed{Source: cache.source, Columns: columns}, scope: &scope{attributes: attributes}}, nil
}

package analyzer

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// taggedUse is one use of a spec.Tagged. Each has columns of its own, so their origins tell the uses apart.
type taggedUse struct {
	*scope
	number int // of the uses that had ended before it
	depth  int // of the tags around it
}

func (f frame) tagged(t *spec.Tagged) (*relation, error) {
	inner := f
	inner.firstTagged, inner.tagDepth = f.taggedCount, f.tagDepth+1
	r, err := inner.relation(t.Input)
	if err != nil {
		return nil, err
	}
	f.tags[t.Tag] = append(f.tags[t.Tag], taggedUse{&scope{attributes: slices.Clip(r.attributes)}, f.taggedCount, f.tagDepth})
	f.taggedCount++
	r.isTagged = true
	return r, nil
}

// usesOf returns the uses of a tag beneath the operator at hand.
func (f frame) usesOf(tag spec.Tag) []taggedUse {
	uses := f.tags[tag]
	first, _ := slices.BinarySearchFunc(uses, f.firstTagged, func(use taggedUse, number int) int { return use.number - number })
	return uses[first:]
}

// holding returns the attribute that a column from beneath has become, if it has only been passed on.
func (s *scope) holding(beneath attribute) (attribute, bool) {
	for _, i := range s.named(beneath.name) {
		if s.attributes[i].origin == beneath.origin {
			return s.attributes[i], true
		}
	}
	return attribute{}, false
}

// findTagged finds in s the column that a tagged relation has under c's name.
func (f frame) findTagged(s *scope, c *spec.Column) (*match, error) {
	return f.fromOneUse(c.Of, c.Name, func(use *scope) (*match, error) {
		then, err := use.find(c.Name)
		if then == nil {
			return nil, err
		} else if now, ok := s.holding(then.attribute); ok {
			return &match{now, then.fields}, nil
		}
		return nil, nil
	})
}

// fromOneUse returns what find gives for the one use of a tag that has it, or nil. A use that is the operator's own input comes first.
func (f frame) fromOneUse[T any](tag spec.Tag, name spec.Name, find func(use *scope) (*T, error)) (*T, error) {
	var direct, deeper []*T
	for _, use := range f.usesOf(tag) {
		switch found, err := find(use.scope); {
		case err != nil:
			return nil, err
		case found != nil && use.depth == f.tagDepth:
			direct = append(direct, found)
		case found != nil:
			deeper = append(deeper, found)
		}
	}
	if direct == nil {
		direct = deeper
	}
	if len(direct) > 1 {
		return nil, sqlerr.New("AMBIGUOUS_COLUMN_REFERENCE",
			`The column %s is ambiguous, because its DataFrame is joined more than once. Give each side a name with alias, and write col("side.column").`, name)
	}
	return cmp.Or(direct...), nil
}

// reachTagged is findTagged that also looks beneath select lists: for any column, or only for a key that USING has merged away.
func (f frame) reachTagged(r *relation, c *spec.Column, anyColumn bool) (*match, error) {
	found, err := f.findTagged(r.scope, c)
	if found == nil && err == nil && anyColumn {
		found, err = f.findTagged(&scope{attributes: r.replaced}, c)
	}
	if found != nil || err != nil || r.block == nil || r.block.group != nil {
		return found, err
	}
	if found, err = f.reachTagged(r.block.input, c, anyColumn); found == nil || !anyColumn && !found.hidden {
		return nil, err
	}
	r.block.pass(found.column)
	return found, nil
}

// findInput is find for a column that may have a tag. It does not look beneath the input.
func (r *resolver) findInput(c *spec.Column) (*match, error) {
	if c.Of == 0 {
		return r.input.find(c.Name)
	}
	return r.findTagged(r.input.scope, c)
}

// taggedColumn returns the match of a column with a tag, and the resolver of the innermost query that uses that tag.
func (r *resolver) taggedColumn(c *spec.Column) (*match, *resolver, error) {
	owner := r
	for len(owner.usesOf(c.Of)) == 0 {
		if owner = owner.outer; owner == nil {
			return nil, nil, errForeignColumn(c.Name)
		}
	}
	above := owner.clause == whereClause || owner.clause == orderByClause
	found, err := owner.reachTagged(owner.input, c, above)
	if found != nil && found.hidden && owner.group != nil && owner.group.inputs != nil && owner.grouped == nil {
		owner.group.inputs.Add(found.column) // It may have come from beneath just now.
	}
	if found == nil && err == nil && above {
		found, err = owner.find(c.Name)
	}
	if found == nil && err == nil {
		err = errUnresolvedColumn(c.Name, owner.input.visible())
	}
	return found, owner, err
}

func errForeignColumn(name spec.Name) error {
	return sqlerr.New("CANNOT_RESOLVE_DATAFRAME_COLUMN", "The column %s belongs to a DataFrame that is no input here, as in df1.select(df2.a).", name)
}

// taggedStar returns the columns of a tagged relation, all of which must have been passed on.
func (r *resolver) taggedStar(star *spec.Star) (columns []*starColumn, _ error) {
	passed, err := r.fromOneUse(star.Of, spec.Name{"*"}, func(use *scope) (*scope, error) {
		all := use.visible()
		for i, then := range all {
			var held bool
			if all[i], held = r.input.holding(then); !held {
				return nil, nil
			}
		}
		return &scope{attributes: all}, nil
	})
	if passed == nil {
		return nil, cmp.Or(err, errForeignColumn(spec.Name{"*"}))
	}
	for _, a := range passed.attributes {
		r.noteRead(r, a)
		columns = append(columns, &starColumn{star, a.name, a.column, &a})
	}
	return columns, nil
}

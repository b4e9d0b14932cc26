package analyzer

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// starColumn is one of the values that a star stands for. Its name may be ambiguous, so it is resolved already.
type starColumn struct {
	*spec.Star
	name   string
	value  expr.Expr
	copies *attribute // nil for a struct's field
}

func errMisplacedStar() error {
	return sqlerr.New("INVALID_USAGE_OF_STAR_OR_REGEX", "A star can only stand in a select list or among a function's arguments.")
}

// exprsWithStars is exprs for a list in which a star stands for columns.
func (r *resolver) exprsWithStars(list []spec.Expr) ([]expr.Expr, error) {
	expanded, err := r.expandStars(list)
	if err != nil {
		return nil, err
	}
	return r.exprs(expanded)
}

// expandStars replaces each star in a list by the columns that it stands for.
func (r *resolver) expandStars(list []spec.Expr) ([]spec.Expr, error) {
	if !slices.ContainsFunc(list, isStar) {
		return list, nil
	}
	var expanded []spec.Expr
	for _, e := range list {
		star, ok := e.(*spec.Star)
		if !ok {
			expanded = append(expanded, e)
			continue
		}
		columns, err := r.star(star)
		if err == nil && star.Except != nil {
			columns, err = r.except(columns, star.Except)
		}
		if err == nil && star.Replace != nil {
			err = r.replace(columns, star.Replace)
		}
		if err == nil && star.Only != nil {
			if err = checkOrdinal(star.Only, len(columns), "GROUP"); err == nil {
				columns = columns[star.Only.Position-1:][:1]
			}
		}
		if err != nil {
			return nil, sqlerr.Place(err, r.at(star))
		}
		names := make([]string, len(columns))
		for i, column := range columns {
			expanded, names[i] = append(expanded, column), column.name
		}
		r.labels[star] = strings.Join(names, ", ")
	}
	return expanded, nil
}

func isStar(e spec.Expr) bool {
	_, ok := e.(*spec.Star)
	return ok
}

func (r *resolver) star(star *spec.Star) ([]*starColumn, error) {
	if star.Of != 0 {
		return r.taggedStar(star)
	}
	for owner := r; owner != nil; owner = owner.outer {
		var columns []*starColumn
		for _, a := range owner.input.attributes {
			if a.qualifiedBy(star.Qualifier) && (!a.hidden || star.Qualifier != nil && !a.metadata) {
				r.noteRead(owner, a)
				columns = append(columns, &starColumn{star, a.name, a.column, &a})
			}
		}
		if columns != nil || star.Qualifier == nil {
			return columns, nil
		}
		if found, err := owner.find(star.Qualifier); found != nil || err != nil {
			return r.structStar(star)
		}
	}
	return nil, sqlerr.New("CANNOT_RESOLVE_STAR_EXPAND", "Cannot resolve %s.*: no table or struct has that name.", quote(star.Qualifier...))
}

func (r *resolver) structStar(star *spec.Star) ([]*starColumn, error) {
	value, err := r.column(&spec.Column{At: star.At, Name: star.Qualifier})
	if err != nil {
		return nil, err
	}
	if !value.Type().IsStruct() {
		return nil, sqlerr.New("CANNOT_RESOLVE_STAR_EXPAND", "Only a struct expands to columns, but %s is %q.", quote(star.Qualifier...), value.Type().SQL())
	}
	return r.structFields(star, value)
}

func (r *resolver) structFields(star *spec.Star, value expr.Expr) ([]*starColumn, error) {
	columns := make([]*starColumn, len(value.Type().Fields))
	for i, field := range value.Type().Fields {
		member, err := r.field(value, i, r.at(star))
		if err != nil {
			return nil, err
		}
		columns[i] = &starColumn{Star: star, name: field.Name, value: member}
	}
	return columns, nil
}

// replace gives the one column of a name another value.
func (r *resolver) replace(columns []*starColumn, with *spec.As) error {
	found, err := r.input.find(spec.Name{with.Name})
	if err != nil {
		return err
	} else if found == nil {
		return errUnresolvedColumn(spec.Name{with.Name}, r.input.visible())
	}
	for _, c := range columns {
		if err == nil && c.copies.origin == found.origin && types.SameName(c.name, with.Name) {
			c.value, err = r.expr(with.Expr)
			c.copies = nil
		}
	}
	return err
}

// except leaves out the named columns, and rebuilds a struct without its named fields.
func (r *resolver) except(columns []*starColumn, names []spec.Name) ([]*starColumn, error) {
	// The scope's columns stand in for the star's, with their positions for IDs.
	s := &scope{attributes: make([]attribute, len(columns))}
	for i, c := range columns {
		s.attributes[i] = newAttribute(&expr.Column{ID: expr.ID(i), Name: c.name})
		if c.copies != nil {
			s.attributes[i].qualifier = c.copies.qualifier
		}
	}
	paths := make([][]spec.Name, len(columns))
	for _, name := range names {
		found, err := s.find(name)
		if err != nil {
			return nil, err
		}
		if found == nil {
			return nil, errUnresolvedColumn(name, s.attributes)
		}
		paths[found.origin] = append(paths[found.origin], found.fields)
	}
	var kept []*starColumn
	for i, c := range columns {
		switch whole := slices.ContainsFunc(paths[i], func(path spec.Name) bool { return len(path) == 0 }); {
		case paths[i] == nil:
			kept = append(kept, c)
		case whole && len(paths[i]) > 1:
			return nil, sqlerr.New("EXCEPT_OVERLAPPING_COLUMNS", "The columns in an EXCEPT list must not overlap, but several name %s.", quote(c.name))
		case !whole:
			rebuilt, err := r.withoutFields(c, paths[i])
			if err != nil {
				return nil, err
			}
			kept = append(kept, &starColumn{Star: c.Star, name: c.name, value: rebuilt})
		}
	}
	return kept, nil
}

func (r *resolver) withoutFields(c *starColumn, paths []spec.Name) (expr.Expr, error) {
	t := c.value.Type()
	if !t.IsStruct() {
		return nil, sqlerr.New("INVALID_EXTRACT_BASE_FIELD_TYPE", "EXCEPT can leave out only a STRUCT's fields, but %s is %q.", quote(c.name), t.SQL())
	}
	for _, path := range paths {
		if _, err := fieldPosition(t.Fields, path[0]); err != nil {
			return nil, err
		}
	}
	fields, err := r.structFields(c.Star, c.value)
	if err != nil {
		return nil, err
	}
	if fields, err = r.except(fields, paths); err != nil {
		return nil, err
	}
	members := make([]spec.Expr, len(fields))
	for i, field := range fields {
		members[i] = field
	}
	return r.newStruct(members, r.at(c))
}

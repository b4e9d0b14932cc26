package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// CreateView gives a relation a name for the rest of the session. Like a view made from one of
// Spark's DataFrames, it goes on reading the views of this moment, even one that it replaces.
func (e *Engine) CreateView(ctx context.Context, name string, relation spec.Relation, replace bool) error {
	view, err := e.newView(ctx, spec.Name{name}, e.Bind(relation))
	if err != nil {
		return err
	}
	return e.catalog.Add(view, replace)
}

// DropView removes a temporary view, and reports whether there was one.
func (e *Engine) DropView(name string) bool {
	_, dropped := e.catalog.Drop(spec.Name{name}, (*catalog.Entry).IsTemporary)
	return dropped
}

// drop carries out DROP VIEW and DROP TABLE. As in Spark, either drops a temporary view.
func (e *Engine) drop(drop *spec.Drop) error {
	found, dropped := e.catalog.Drop(drop.Name, func(entry *catalog.Entry) bool {
		return entry.IsTemporary() || drop.View == (entry.View != nil)
	})
	switch {
	case found == nil && !drop.IfExists:
		return catalog.ErrNotFound(drop.Name)
	case found != nil && !dropped:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%s is a view. Use DROP VIEW.", found.Name)
	}
	return nil
}

// createView carries out CREATE VIEW. Such a view keeps its settings and its columns, but
// looks up the views that it reads at each use.
func (e *Engine) createView(ctx context.Context, create *spec.CreateView) error {
	name := create.Name
	if !create.Temporary {
		var err error
		if name, err = catalog.Qualify(name); err != nil {
			return err
		}
	}
	if existing, err := e.catalog.Lookup(ctx, name); err != nil || existing != nil && create.IfNotExists {
		return err
	}
	view, err := e.newView(ctx, name, e.withSettings(create.Query))
	if err != nil {
		return err
	}
	if given, count := len(create.Columns), len(view.Columns); create.Columns != nil && given != count {
		kind := "TOO_MANY"
		if count < given {
			kind = "NOT_ENOUGH"
		}
		return sqlerr.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH."+kind+"_DATA_COLUMNS",
			"The view %s has %d column names, but its query gives %d columns.", create.Name, given, count)
	}
	for i, name := range create.Columns {
		view.Columns[i].Name = name
	}
	seen := map[string]bool{}
	for _, column := range view.Columns {
		name := strings.ToLower(column.Name)
		if seen[name] {
			return sqlerr.New("COLUMN_ALREADY_EXISTS", "The view %s would have two columns named %s. Rename one.", create.Name, spec.Name{name})
		}
		seen[name] = true
	}
	return e.catalog.Add(view, create.Replace)
}

func (e *Engine) newView(ctx context.Context, name spec.Name, relation spec.Relation) (*catalog.Entry, error) {
	view := &catalog.Entry{Name: name, View: relation, Qualified: map[string]spec.Name{}}
	query, err := e.analyze(ctx, relation, defining{&e.catalog, view})
	if err != nil {
		return nil, err
	}
	for _, field := range query.Schema() {
		view.Columns = append(view.Columns, catalog.Column{Name: field.Name, Type: field.Type, Source: field.Name})
	}
	return view, nil
}

// defining is the catalog as the query of a new view sees it.
type defining struct {
	*catalog.Catalog
	view *catalog.Entry
}

func (d defining) Lookup(ctx context.Context, name spec.Name) (*catalog.Entry, error) {
	entry, err := d.Catalog.Lookup(ctx, name)
	switch {
	case entry == nil:
	case slices.EqualFunc(entry.Name, d.view.Name, strings.EqualFold):
		return nil, analyzer.ErrRecursiveView(name)
	case len(name) == 1 && !entry.IsTemporary():
		d.view.Qualified[strings.ToLower(name[0])] = entry.Name
	}
	return entry, err
}

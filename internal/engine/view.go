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
	return e.catalog.AddTemporary(view, replace)
}

// DropView removes a temporary view, and reports whether there was one.
func (e *Engine) DropView(name string) bool { return e.catalog.Drop(spec.Name{name}) }

// createView carries out CREATE VIEW. Such a view keeps its settings and its columns, but
// looks up the views that it reads at each use.
func (e *Engine) createView(ctx context.Context, create *spec.CreateView) error {
	if !create.Temporary {
		return sqlerr.Unsupported("views that outlast the session; write CREATE TEMPORARY VIEW")
	}
	view, err := e.newView(ctx, create.Name, e.withSettings(create.Query))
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
	return e.catalog.AddTemporary(view, create.Replace)
}

func (e *Engine) newView(ctx context.Context, name spec.Name, relation spec.Relation) (*catalog.Entry, error) {
	query, err := e.analyze(ctx, relation, redefining{&e.catalog, name})
	if err != nil {
		return nil, err
	}
	view := &catalog.Entry{Name: name, View: relation}
	for _, field := range query.Schema() {
		view.Columns = append(view.Columns, catalog.Column{Name: field.Name, Type: field.Type, Source: field.Name})
	}
	return view, nil
}

// redefining is the catalog as the query of a new view sees it.
type redefining struct {
	*catalog.Catalog
	name spec.Name
}

func (r redefining) Lookup(ctx context.Context, name spec.Name) (*catalog.Entry, error) {
	entry, err := r.Catalog.Lookup(ctx, name)
	if entry != nil && slices.EqualFunc(name, r.name, strings.EqualFold) {
		return nil, analyzer.ErrRecursiveView(name)
	}
	return entry, err
}

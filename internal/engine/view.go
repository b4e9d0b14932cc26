package engine

import (
	"context"
	"slices"
	"strings"
	"uuid"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
)

// CreateView gives a relation a name for the rest of the session. Like a view made from one of
// Spark's DataFrames, it goes on reading the views of this moment, even one that it replaces.
func (e *Engine) CreateView(ctx context.Context, name spec.Name, relation spec.Relation, replace bool) error {
	view, err := e.newView(ctx, name, e.Bind(relation))
	if err != nil {
		return err
	}
	return e.catalog.AddTemporary(view, replace)
}

// DropView removes a temporary view, and reports whether there was one.
func (e *Engine) DropView(name spec.Name) bool {
	e.caches.put(cacheKey(name), nil)
	return e.catalog.DropTemporary(name)
}

// createView carries out CREATE VIEW. Such a view keeps its settings and its columns, but
// looks up the views that it reads at each use.
func (e *Engine) createView(ctx context.Context, create *spec.CreateView) error {
	if !create.Temporary && (!create.Altered || e.catalog.Temporary(create.Name) == nil) {
		return e.createLastingView(ctx, create)
	}
	name := create.Name
	if create.Global {
		name = spec.Name{catalog.GlobalDatabase, name[0]}
	}
	view, err := e.newView(ctx, name, e.withSettings(create.Query))
	if err != nil {
		return err
	}
	if err := nameColumns(view, create); err != nil {
		return err
	}
	return e.catalog.AddTemporary(view, create.Replace)
}

func nameColumns(view *catalog.Entry, create *spec.CreateView) error {
	names := create.Columns
	if given, count := len(names), len(view.Columns); names != nil && given != count {
		return sqlerr.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH."+arityKind(count, given),
			"The view %s has %d column names, but its query gives %d columns.", view.Name, given, count)
	}
	for i, name := range names {
		view.Columns[i].Name = name
	}
	for i, comment := range create.ColumnComments {
		view.Columns[i].Comment = comment
	}
	return checkDistinct(view.Columns, view.Name)
}

func (e *Engine) createLastingView(ctx context.Context, create *spec.CreateView) error {
	name, err := e.catalog.Qualify(create.Name)
	if err != nil {
		return err
	}
	dialect, _ := e.Dialect()
	s := e.settings.Load()
	stored := &catalog.View{SQL: create.Text, Dialect: dialect.Name, ANSI: s.ansi, Syntax: s.syntax(), TimeZone: s.timeZone}
	if _, err := e.ParseView(stored); err != nil {
		return err
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		comment, properties := create.Comment, create.Properties
		switch old := tx.Find(name); {
		case old == nil && create.Altered:
			return catalog.ErrNotFound(create.Name)
		case old == nil:
		case create.IfNotExists:
			return catalog.ErrUnchanged
		case !create.Replace:
			return catalog.ErrExists(name)
		case old.View == nil:
			return sqlerr.New("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "%s is a table, which a view cannot replace.", name)
		case create.Altered:
			comment, properties = old.Comment, old.Properties
		}
		view, err := e.newView(ctx, name, e.withSettings(create.Query))
		if err != nil {
			return err
		}
		if err := nameColumns(view, create); err != nil {
			return err
		}
		stored.Qualified = view.Qualified
		return tx.Put(name, &catalog.Definition{ID: uuid.New().String(), Columns: view.Columns, Comment: comment, Properties: properties, View: stored})
	})
}

// ParseView returns the query of a lasting view, under the settings that it was made with.
func (*Engine) ParseView(view *catalog.View) (spec.Relation, error) {
	dialect, err := sql.Lookup(view.Dialect)
	if err != nil {
		return nil, err
	}
	statement, err := dialect.Parse(view.SQL, sql.Options{Settings: view.Syntax})
	query, ok := statement.(*spec.Query)
	if err != nil || !ok {
		return nil, sqlerr.New("INVALID_VIEW_TEXT", "The text of a view is not a query: %s", view.SQL)
	}
	return &analyzer.Bound{Relation: query.Relation, ANSI: view.ANSI, Loose: dialect.Loose, TimeZone: view.TimeZone}, nil
}

func (e *Engine) newView(ctx context.Context, name spec.Name, relation spec.Relation) (*catalog.Entry, error) {
	view := &catalog.Entry{Name: name, View: relation, Qualified: map[string]spec.Name{}}
	query, err := e.analyze(ctx, relation, defining{Catalog: e.catalog, view: view})
	if err != nil {
		return nil, err
	}
	view.Columns = query.columns()
	for i, column := range view.Columns {
		view.Columns[i].Source = column.Name
	}
	return view, nil
}

// defining is the catalog as the query of a new view, or the body of a new function, sees it.
type defining struct {
	*catalog.Catalog
	view     *catalog.Entry
	function bool // view stands for one
}

func (d defining) Lookup(ctx context.Context, name spec.Name) (*catalog.Entry, error) {
	entry, err := d.Catalog.Lookup(ctx, name)
	switch {
	case entry == nil:
	case !d.function && slices.EqualFunc(entry.Name, d.view.Name, strings.EqualFold):
		return nil, analyzer.ErrRecursiveView(name)
	case entry.IsTemporary() && !d.view.IsTemporary():
		return nil, sqlerr.New("INVALID_TEMP_OBJ_REFERENCE", "%s would outlast the temporary view %s that it reads. Make it temporary too.", d.view.Name, name)
	case len(name) == 1 && !entry.IsTemporary():
		d.view.Qualified[strings.ToLower(name[0])] = entry.Name
	}
	return entry, err
}

func (d defining) Function(ctx context.Context, name spec.Name) (*catalog.Function, error) {
	f, err := d.Catalog.Function(ctx, name)
	switch {
	case f == nil:
	case d.function && slices.Equal(f.Name, d.view.Name):
		return nil, analyzer.ErrRecursiveFunction(name)
	case f.IsTemporary() && !d.view.IsTemporary():
		return nil, sqlerr.New("INVALID_TEMP_OBJ_REFERENCE", "%s would outlast the temporary function %s that it calls. Make it temporary too.", d.view.Name, name)
	case len(name) == 1 && !f.IsTemporary():
		d.view.Qualified[catalog.FunctionKey(name[0])] = f.Name
	}
	return f, err
}

// Variable hides the session's variables from a lasting view.
func (d defining) Variable(name spec.Name) *vector.Vector {
	if !d.view.IsTemporary() {
		return nil
	}
	return d.Catalog.Variable(name)
}

package engine

import (
	"context"
	"maps"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/planner/spec"
)

// Database returns the name of the current database.
func (e *Engine) Database() string { return e.catalog.Current()[1] }

// IsTemporary reports whether a name is that of a temporary view.
func (e *Engine) IsTemporary(name spec.Name) bool { return e.catalog.Temporary(name) != nil }

// Definition returns what a name in FROM stands for. What does not last has only columns.
func (e *Engine) Definition(ctx context.Context, name spec.Name) (*catalog.Definition, error) {
	t, err := e.describableNow(ctx, name)
	if err != nil {
		return nil, err
	}
	return t.Definition, nil
}

// Definitions returns all tables and views, by database and name. The session's temporary views,
// which have only columns, stand in the current database.
func (e *Engine) Definitions(ctx context.Context) (map[string]map[string]*catalog.Definition, error) {
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return nil, err
	}
	all := map[string]map[string]*catalog.Definition{}
	for name, database := range state.Databases {
		all[name] = maps.Clone(database.Objects)
	}
	for _, view := range e.catalog.ListTemporary() {
		database := e.Database()
		if len(view.Name) > 1 {
			database = catalog.GlobalDatabase
		}
		if all[database] == nil {
			all[database] = map[string]*catalog.Definition{}
		}
		all[database][strings.ToLower(view.Name[len(view.Name)-1])] = &catalog.Definition{Columns: view.Columns}
	}
	return all, nil
}

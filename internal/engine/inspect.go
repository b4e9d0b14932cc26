package engine

import (
	"context"
	"strings"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// FullName returns the whole name of a table or view. That of a temporary view has no catalog.
func (e *Engine) FullName(name spec.Name) (spec.Name, error) {
	if view := e.catalog.Temporary(name); view != nil {
		return view.Name, nil
	}
	return e.catalog.Qualify(name)
}

// DatabaseFacts describes a database.
type DatabaseFacts struct {
	Name              spec.Name // in full
	Comment, Location string
}

// FindDatabase describes the database of a name.
func (e *Engine) FindDatabase(ctx context.Context, name spec.Name) (DatabaseFacts, error) {
	key, database, err := e.database(ctx, name)
	if err != nil {
		return DatabaseFacts{}, err
	}
	return DatabaseFacts{spec.Name{e.catalog.Current()[0], key}, database.Comment, e.catalog.Warehouse.Resolve(database.Location)}, nil
}

// FindFunction returns a function's whole name, which has one part unless a database holds it, and the summary of a built-in one.
func (e *Engine) FindFunction(ctx context.Context, name spec.Name) (_ spec.Name, summary string, _ error) {
	short := strings.ToLower(strings.Join(name, "."))
	if builtin := function.Documented()[short]; builtin != nil {
		return spec.Name{short}, builtin.Doc, nil
	}
	f, err := e.catalog.Function(ctx, name)
	if err != nil {
		return nil, "", err
	} else if f == nil {
		return nil, "", sqlerr.New("UNRESOLVED_ROUTINE", "Cannot resolve routine %s.", name)
	}
	return f.Name, "", nil
}

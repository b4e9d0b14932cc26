// Package catalog knows what the names in FROM stand for: tables, views, and the
// formats in which files can be read. Names match in any case.
//
// Temporary views belong to a session's Catalog. All else lasts, in a Warehouse.
// Both are safe for concurrent use.
package catalog

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/format"
)

const (
	// Name is that of the only catalog.
	Name = "spark_catalog"
	// DefaultDatabase is the one in which a session starts.
	DefaultDatabase = "default"
	// GlobalDatabase qualifies the global temporary views.
	GlobalDatabase = "global_temp"
)

// Entry is a table or a view. It never changes. Either Table or View is set.
type Entry struct {
	Name  spec.Name // in full; it and its suffixes qualify the columns
	Table format.Table
	// External says that other programs may have written the table's files.
	External bool
	// View is analyzed afresh at each use, and then held to Columns.
	View    spec.Relation
	Columns []Column
	// Version changes with the rows of a lasting table, and with the query of a lasting view.
	Version string
	// Qualified has the full names behind View's short ones, in lower case, so that no later temporary view hides them.
	Qualified map[string]spec.Name
}

// IsTemporary reports whether e ends with the session.
func (e *Entry) IsTemporary() bool { return len(e.Name) < 3 }

// Session is what a catalog needs of the engine.
type Session interface {
	TimeZone() string
	MergesSchemas() bool
	ParseView(*View) (spec.Relation, error)
}

// Catalog holds the names of one session.
type Catalog struct {
	Warehouse *Warehouse
	session   Session

	local, global *views // the global ones are those of its siblings too

	lock      sync.RWMutex
	current   string               // the database
	variables map[string]*Variable // by name in lower case; never changed, only replaced
	functions map[string]*Function // likewise
}

// New returns a catalog with no temporary views. It does not touch the warehouse.
func New(warehouse *Warehouse, session Session) *Catalog {
	return &Catalog{Warehouse: warehouse, session: session, local: &views{}, global: &views{}, current: DefaultDatabase}
}

// Sibling returns the catalog of another session, which shares only the warehouse and the global temporary views.
func (c *Catalog) Sibling(session Session) *Catalog {
	sibling := New(c.Warehouse, session)
	sibling.global = c.global
	return sibling
}

// Current returns the full name of the current database.
func (c *Catalog) Current() spec.Name {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return spec.Name{Name, c.current}
}

// Use makes a database the current one.
func (c *Catalog) Use(database string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.current = database
}

// DatabaseName returns the key in a State of the database with a name, or of the current one for nil.
func (c *Catalog) DatabaseName(name spec.Name) (string, error) {
	switch {
	case len(name) == 0:
		return c.Current()[1], nil
	case len(name) == 1, len(name) == 2 && strings.EqualFold(name[0], Name):
		return strings.ToLower(name[len(name)-1]), nil
	}
	return "", sqlerr.New("REQUIRES_SINGLE_PART_NAMESPACE", "A database has a name of one part, but got %s.", name)
}

// Qualify returns the full name of a lasting table or view, in lower case.
func (c *Catalog) Qualify(name spec.Name) (spec.Name, error) {
	last := len(name) - 1
	database, err := c.DatabaseName(name[:last])
	return spec.Name{Name, database, strings.ToLower(name[last])}, err
}

func keyOf(name spec.Name) string { return strings.ToLower(name.String()) }

// Snapshot returns a catalog in which the temporary views, the variables and the current database stay as they are now.
func (c *Catalog) Snapshot() *Catalog {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return &Catalog{Warehouse: c.Warehouse, session: c.session, local: c.local.snapshot(), global: c.global.snapshot(), current: c.current, variables: c.variables, functions: c.functions}
}

// Schema returns the columns of the table or view.
func (e *Entry) Schema() types.Schema { return SchemaOf(e.Columns) }

type statementKey struct{}

// ForStatement returns a context, for one goroutine, in which each table is found as it was found first.
func ForStatement(ctx context.Context) context.Context {
	if ctx.Value(statementKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, statementKey{}, map[string]*Entry{})
}

// Lookup returns the table or view of a name, or nil if there is none. A temporary view hides any other.
func (c *Catalog) Lookup(ctx context.Context, name spec.Name) (*Entry, error) {
	if view := c.Temporary(name); view != nil {
		return view, nil
	}
	full, err := c.Qualify(name)
	if err != nil || CheckName(full[2]) != nil { // A path needs no warehouse.
		return nil, err
	}
	found, _ := ctx.Value(statementKey{}).(map[string]*Entry)
	entry := found[keyOf(full)]
	if entry == nil {
		if entry, err = c.lookupLasting(ctx, full); found != nil {
			found[keyOf(full)] = entry
		}
	}
	return entry, err
}

func (c *Catalog) lookupLasting(ctx context.Context, name spec.Name) (*Entry, error) {
	r, err := c.Warehouse.load(ctx)
	for err == nil {
		d := r.state.Find(name)
		if d == nil {
			return nil, nil
		}
		entry := &Entry{Name: name, Columns: d.Columns, Version: fmt.Sprint(d.ID, "/", d.Revision)}
		if d.View != nil {
			entry.Qualified = d.View.Qualified
			if entry.View, err = c.session.ParseView(d.View); err != nil {
				return nil, err
			}
			return entry, nil
		}
		var failure error
		entry.External = d.Table.External
		entry.Table, failure = c.openTable(ctx, r.state, d)
		// The listing is of one commit only if no other came meanwhile.
		if r, err = c.Warehouse.load(ctx); err == nil {
			if now := r.state.Find(name); now != nil && now.ID == d.ID && now.Revision == d.Revision {
				if failure != nil {
					return nil, failure
				}
				return entry, nil
			}
		}
	}
	return nil, err
}

func (c *Catalog) openTable(ctx context.Context, state *State, d *Definition) (format.Table, error) {
	kind, err := FormatOf(d.Table.Format)
	if err != nil {
		return nil, err
	}
	options := format.NewOptions(d.Table.Options, c.session.TimeZone())
	folder, err := c.Warehouse.Folder(ctx, state, d, options.TimeZone())
	if err != nil {
		return nil, err
	}
	return folder.Open(ctx, kind, options)
}

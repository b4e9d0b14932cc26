// Package catalog knows what the names in FROM stand for: temporary views, and
// the formats in which files can be read. Names match in any case.
//
// A Catalog is safe for concurrent use.
package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/format"
)

// Entry is a table or a view. It never changes. Either Table or View is set.
type Entry struct {
	Name  spec.Name // in full; it and its suffixes qualify the columns
	Table format.Table
	// View is analyzed afresh at each use, and then held to Columns.
	View    spec.Relation
	Columns []Column
}

// Column is a column of a view, as it was when the view was made.
type Column struct {
	Name   string
	Type   types.Type
	Source string // its name in the view's query
}

// Schema returns the columns of the table or view.
func (e *Entry) Schema() types.Schema {
	if e.Table != nil {
		return e.Table.Schema()
	}
	schema := make(types.Schema, len(e.Columns))
	for i, column := range e.Columns {
		schema[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return schema
}

// Catalog holds the names of one session. The zero Catalog is empty.
type Catalog struct {
	lock   sync.RWMutex
	views  map[string]*Entry
	shared bool // a snapshot reads views too
}

func key(name spec.Name) (string, bool) { return strings.ToLower(name[0]), len(name) == 1 }

// Lookup returns the table or view of a name, or nil if there is none.
func (c *Catalog) Lookup(_ context.Context, name spec.Name) (*Entry, error) {
	c.lock.RLock()
	defer c.lock.RUnlock()
	if key, temporary := key(name); temporary {
		return c.views[key], nil
	}
	return nil, nil
}

// AddTemporary adds an entry, whose name has one part, for the rest of the session.
func (c *Catalog) AddTemporary(entry *Entry, replace bool) error {
	key, ok := key(entry.Name)
	if !ok {
		return sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "A temporary view takes a name of one part, but got %s.", entry.Name)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.views[key] != nil && !replace {
		return sqlerr.New("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
			"Cannot create the temporary view %s because it already exists. Drop it, or replace it.", entry.Name)
	}
	c.ownViews()[key] = entry
	return nil
}

// Drop removes a name, and reports whether it was there.
func (c *Catalog) Drop(name spec.Name) bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	key, temporary := key(name)
	if !temporary || c.views[key] == nil {
		return false
	}
	delete(c.ownViews(), key)
	return true
}

func (c *Catalog) ownViews() map[string]*Entry {
	if c.shared || c.views == nil {
		views := make(map[string]*Entry, len(c.views)+1)
		maps.Copy(views, c.views)
		c.views, c.shared = views, false
	}
	return c.views
}

// TemporaryNames lists the temporary views in order, in lower case.
func (c *Catalog) TemporaryNames() []string {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return slices.Sorted(maps.Keys(c.views))
}

// Snapshot returns a catalog in which the temporary views stay as they are now.
func (c *Catalog) Snapshot() *Catalog {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.shared = true
	return &Catalog{views: c.views, shared: true}
}

// ErrNotFound is the error for a name that Lookup does not find.
func ErrNotFound(name spec.Name) error {
	return sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "The table or view %s cannot be found.", name)
}

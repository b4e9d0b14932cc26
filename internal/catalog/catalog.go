// Package catalog knows what the names in FROM stand for: views, and the formats
// in which files can be read. Names match in any case.
//
// A view is temporary, with a name of one part, or belongs to the one database,
// "default". Both kinds are held in memory, as in Spark without a metastore.
// A Catalog is safe for concurrent use.
package catalog

import (
	"cmp"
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
	// Qualified has the full names behind View's short ones, in lower case, so that no later temporary view hides them.
	Qualified map[string]spec.Name
}

// IsTemporary reports whether e belongs to no database.
func (e *Entry) IsTemporary() bool { return len(e.Name) == 1 }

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
	lock    sync.RWMutex
	entries map[key]*Entry
	shared  bool // a snapshot reads entries too
}

type key struct {
	name      string // in lower case
	temporary bool
}

var defaultDatabase = spec.Name{"spark_catalog", "default"}

// CheckDatabase fails unless a name is that of the database, or is empty.
func CheckDatabase(name spec.Name) error {
	if extra := len(defaultDatabase) - len(name); extra < 0 || !slices.EqualFunc(name, defaultDatabase[extra:], strings.EqualFold) {
		return sqlerr.New("SCHEMA_NOT_FOUND", "The schema %s cannot be found.", name)
	}
	return nil
}

// Qualify returns the full name of something in the database.
func Qualify(name spec.Name) (spec.Name, error) {
	last := len(name) - 1
	return append(slices.Clip(defaultDatabase), name[last]), CheckDatabase(name[:last])
}

func keyOf(name spec.Name) key { return key{strings.ToLower(name[len(name)-1]), len(name) == 1} }

// Lookup returns the table or view of a name, or nil if there is none. A temporary view hides any other.
func (c *Catalog) Lookup(_ context.Context, name spec.Name) (*Entry, error) {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return c.find(name), nil
}

func (c *Catalog) find(name spec.Name) *Entry {
	if k := keyOf(name); k.temporary && c.entries[k] != nil {
		return c.entries[k]
	}
	if full, err := Qualify(name); err == nil {
		return c.entries[keyOf(full)]
	}
	return nil
}

// Add adds an entry, whose name has one part or came from Qualify.
func (c *Catalog) Add(entry *Entry, replace bool) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	k := keyOf(entry.Name)
	if c.entries[k] == nil || replace {
		c.ownEntries()[k] = entry
		return nil
	}
	condition := "TABLE_OR_VIEW_ALREADY_EXISTS"
	if k.temporary {
		condition = "TEMP_" + condition
	}
	return sqlerr.New(condition, "Cannot create %s because it already exists. Drop it, or replace it.", entry.Name)
}

// Drop removes what a name stands for, if there is such a thing and it passes a test, and returns it.
func (c *Catalog) Drop(name spec.Name, allowed func(*Entry) bool) (found *Entry, dropped bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if found = c.find(name); found == nil || !allowed(found) {
		return found, false
	}
	delete(c.ownEntries(), keyOf(found.Name))
	return found, true
}

func (c *Catalog) ownEntries() map[key]*Entry {
	if c.shared || c.entries == nil {
		entries := make(map[key]*Entry, len(c.entries)+1)
		maps.Copy(entries, c.entries)
		c.entries, c.shared = entries, false
	}
	return c.entries
}

// List returns the database's entries and then the temporary ones, each in the order of their names.
func (c *Catalog) List() []*Entry {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return slices.SortedFunc(maps.Values(c.entries), func(a, b *Entry) int {
		return cmp.Or(len(b.Name)-len(a.Name), strings.Compare(keyOf(a.Name).name, keyOf(b.Name).name))
	})
}

// Snapshot returns a catalog in which the names stay as they are now.
func (c *Catalog) Snapshot() *Catalog {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.shared = true
	return &Catalog{entries: c.entries, shared: true}
}

// ErrNotFound is the error for a name that Lookup does not find.
func ErrNotFound(name spec.Name) error {
	return sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "The table or view %s cannot be found.", name)
}

package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// views is a set of temporary views.
type views struct {
	lock    sync.RWMutex
	entries map[string]*Entry // by keyOf; replaced, not changed, while shared
	shared  bool
}

func (v *views) snapshot() *views {
	v.lock.Lock()
	defer v.lock.Unlock()
	v.shared = true
	return &views{entries: v.entries, shared: true}
}

func (v *views) own() map[string]*Entry {
	if v.shared || v.entries == nil {
		entries := make(map[string]*Entry, len(v.entries)+1)
		maps.Copy(entries, v.entries)
		v.entries, v.shared = entries, false
	}
	return v.entries
}

func (v *views) sorted() []*Entry {
	v.lock.RLock()
	defer v.lock.RUnlock()
	return slices.SortedFunc(maps.Values(v.entries), func(a, b *Entry) int { return strings.Compare(keyOf(a.Name), keyOf(b.Name)) })
}

func (c *Catalog) viewsOf(name spec.Name) *views {
	if len(name) > 1 {
		return c.global
	}
	return c.local
}

// Temporary returns the temporary view of a name, or nil.
func (c *Catalog) Temporary(name spec.Name) *Entry {
	v := c.viewsOf(name)
	v.lock.RLock()
	defer v.lock.RUnlock()
	return v.entries[keyOf(name)]
}

// AddTemporary adds a temporary view.
func (c *Catalog) AddTemporary(view *Entry, replace bool) error {
	v := c.viewsOf(view.Name)
	v.lock.Lock()
	defer v.lock.Unlock()
	if v.entries[keyOf(view.Name)] != nil && !replace {
		return sqlerr.New("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "Cannot create %s because it already exists. Drop it, or replace it.", view.Name)
	}
	v.own()[keyOf(view.Name)] = view
	return nil
}

// DropTemporary removes a temporary view, and reports whether there was one.
func (c *Catalog) DropTemporary(name spec.Name) bool {
	v := c.viewsOf(name)
	v.lock.Lock()
	defer v.lock.Unlock()
	found := v.entries[keyOf(name)] != nil
	if found {
		delete(v.own(), keyOf(name))
	}
	return found
}

// ListTemporary returns the global temporary views and then the others, each in the order of their names.
func (c *Catalog) ListTemporary() []*Entry { return append(c.global.sorted(), c.local.sorted()...) }

package engine

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
)

// caches holds what CACHE TABLE keeps, by full name.
type caches struct {
	lock      sync.Mutex
	tables    map[string]*cachedTable
	persisted sync.Map // of each *Persisted
	writes    *writeLog
}

type cachedTable struct {
	rows    *planner.Cache
	view    *analyzer.Computed
	entry   *catalog.Entry // nil for a Persisted
	sources []source
}

func (t *cachedTable) isStale(ctx context.Context, c *catalog.Catalog) bool {
	return slices.ContainsFunc(t.sources, func(same source) bool { return !same(ctx, c) })
}

// source reports whether something that a cache was made from is still the same.
type source func(context.Context, *catalog.Catalog) bool

func cacheKey(name spec.Name) string { return strings.ToLower(name.String()) }

// Cached returns a relation whose rows are computed at their first use, and kept until they are dropped.
func (e *Engine) Cached(ctx context.Context, name string, relation spec.Relation) (*analyzer.Computed, *planner.Cache, error) {
	return e.newCache(ctx, name, relation, e.names(e.catalog))
}

func (e *Engine) newCache(ctx context.Context, name string, relation spec.Relation, names analyzer.Catalog) (*analyzer.Computed, *planner.Cache, error) {
	query, err := e.analyze(ctx, relation, names)
	if err != nil {
		return nil, nil, err
	}
	rows := query.planner.Cache(name, query.analyzed)
	return analyzer.NewComputed(query.StrictSchema(), rows), rows, nil
}

func (e *Engine) cache(ctx context.Context, cache *spec.Cache) error {
	if cache.Query != nil {
		if len(cache.Name) > 1 {
			return sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "CACHE TABLE AS takes a name of one part, but got %s.", cache.Name)
		}
		if err := e.createView(ctx, &spec.CreateView{Name: cache.Name, Query: cache.Query, Temporary: true}); err != nil {
			return err
		}
	}
	entry, err := e.catalog.Lookup(ctx, cache.Name)
	if err != nil {
		return err
	} else if entry == nil {
		return catalog.ErrNotFound(cache.Name)
	}
	table, err := e.currentCache(ctx, entry, true)
	if err != nil || cache.Lazy {
		return err
	}
	_, release, err := table.rows.Acquire(ctx)
	if err != nil {
		e.caches.put(cacheKey(entry.Name), nil)
		return err
	}
	release()
	return nil
}

// currentCache returns the cache of a table or view, made anew if a source has changed. It is nil if there is none, unless one is wanted.
func (e *Engine) currentCache(ctx context.Context, entry *catalog.Entry, wanted bool) (*cachedTable, error) {
	key := cacheKey(entry.Name)
	e.caches.lock.Lock()
	old := e.caches.tables[key]
	e.caches.lock.Unlock()
	if old == nil && !wanted || old != nil && !old.isStale(ctx, e.catalog) {
		return old, nil
	}
	table := &cachedTable{entry: &catalog.Entry{Name: entry.Name, Columns: slices.Clone(entry.Columns)}}
	if err := e.fill(ctx, table, strings.Join(entry.Name, "."), key, &spec.Table{Name: entry.Name}); err != nil {
		return nil, err
	}
	for i := range table.entry.Columns {
		table.entry.Columns[i].Source = table.entry.Columns[i].Name
	}
	table.entry.View = table.view
	e.caches.put(key, table)
	return table, nil
}

// fill gives a table the cache of a relation, and the sources that its analysis meets.
func (e *Engine) fill(ctx context.Context, table *cachedTable, name, key string, relation spec.Relation) (err error) {
	r := &recording{cached{e.catalog, e}, key, table}
	table.view, table.rows, err = e.newCache(context.WithValue(ctx, recordingKey{}, r), name, relation, r)
	return err
}

func (c *caches) put(key string, table *cachedTable) {
	c.lock.Lock()
	old := c.tables[key]
	if delete(c.tables, key); table != nil {
		c.tables[key] = table
	}
	c.lock.Unlock()
	if old != nil {
		old.rows.Drop()
	}
}

func (c *caches) clear() {
	c.lock.Lock()
	keys := slices.Collect(maps.Keys(c.tables))
	c.lock.Unlock()
	for _, key := range keys {
		c.put(key, nil)
	}
	for p := range c.persisted.Range {
		p.(*Persisted).Drop()
	}
}

// uncache frees the rows of a table or view that exists.
func (e *Engine) uncache(name spec.Name) {
	if e.catalog.Temporary(name) == nil {
		name, _ = e.catalog.Qualify(name) // What has no full name has no cache.
	}
	e.caches.put(cacheKey(name), nil)
}

// IsCached reports whether CACHE TABLE holds for a table or view.
func (e *Engine) IsCached(ctx context.Context, name spec.Name) (bool, error) {
	t, err := e.describableNow(ctx, name)
	if err != nil {
		return false, err
	}
	e.caches.lock.Lock()
	defer e.caches.lock.Unlock()
	return e.caches.tables[cacheKey(t.name)] != nil, nil
}

// refresh only has caches to tend, since each query lists files and reads their statistics anew.
func (e *Engine) refresh(ctx context.Context, refresh *spec.Refresh) error {
	if refresh.Name == nil {
		e.caches.clear()
		return nil
	}
	if refresh.Uncache {
		e.uncache(refresh.Name)
	} else {
		e.caches.writes.add(anywhere)
	}
	if refresh.IfExists {
		return nil
	}
	_, err := e.describableNow(ctx, refresh.Name)
	return err
}

// RefreshPath has the caches that were read from within or around a path computed anew.
func (e *Engine) RefreshPath(path string) error {
	_, path, err := storage.Resolve(path)
	if err == nil {
		e.caches.writes.add(path)
	}
	return err
}

// cached is a catalog in which cached rows stand for their tables and views.
type cached struct {
	*catalog.Catalog
	engine *Engine
}

func (e *Engine) names(c *catalog.Catalog) analyzer.Catalog { return cached{c, e} }

func (c cached) Lookup(ctx context.Context, name spec.Name) (*catalog.Entry, error) {
	if r := c.recordingIn(ctx); r != nil && c.Temporary(name) == nil {
		return r.Lookup(ctx, name)
	}
	entry, err := c.Catalog.Lookup(ctx, name)
	if entry == nil || entry.IsTemporary() && entry != c.engine.catalog.Temporary(name) { // A snapshot may hold a view that is gone.
		return entry, err
	}
	table, err := c.engine.currentCache(ctx, entry, false)
	if table != nil {
		inherit(ctx, table)
		return table.entry, nil
	}
	return entry, err
}

func (c cached) Open(ctx context.Context, files *spec.Files) (format.Table, error) {
	if r := c.recordingIn(ctx); r != nil {
		return r.Open(ctx, files)
	}
	return c.Catalog.Open(ctx, files)
}

// recordingKey holds the recording of the cache that is being made, for a bound relation within it, which has a catalog of its own.
type recordingKey struct{}

func (c cached) recordingIn(ctx context.Context) *recording {
	if r, ok := ctx.Value(recordingKey{}).(*recording); ok {
		return &recording{c, r.key, r.table}
	}
	return nil
}

// inherit gives the cache that is being made, if any, the sources of one that it reads.
func inherit(ctx context.Context, inner *cachedTable) {
	if r, ok := ctx.Value(recordingKey{}).(*recording); ok {
		r.table.sources = append(r.table.sources, inner.sources...)
	}
}

// recording is the catalog as the query of a new cache sees it.
type recording struct {
	cached
	key   string
	table *cachedTable
}

func (r *recording) note(same source) { r.table.sources = append(r.table.sources, same) }

func (r *recording) Lookup(ctx context.Context, name spec.Name) (*catalog.Entry, error) {
	then, err := r.Catalog.Lookup(ctx, name)
	if then == nil {
		return nil, err
	}
	r.note(func(ctx context.Context, c *catalog.Catalog) bool {
		now, _ := c.Lookup(ctx, then.Name)
		return now == then || now != nil && !now.IsTemporary() && now.Version == then.Version && reflect.DeepEqual(now.Columns, then.Columns)
	})
	if cacheKey(then.Name) != r.key {
		if inner, err := r.engine.currentCache(ctx, then, false); err != nil {
			return nil, err
		} else if inner != nil {
			inherit(ctx, inner)
			return inner.entry, nil
		}
	}
	if then.Table != nil {
		r.noteFiles(anywhere)
	}
	return then, nil
}

func (r *recording) noteFiles(paths ...string) {
	unwritten := r.engine.caches.writes.watch(paths...)
	r.note(func(context.Context, *catalog.Catalog) bool { return unwritten() })
}

func (r *recording) Open(ctx context.Context, files *spec.Files) (format.Table, error) {
	for _, path := range files.Paths {
		_, path, _ = storage.Resolve(path) // Open reports a bad one.
		if wildcard := strings.IndexAny(path, `*?[{\`); wildcard >= 0 {
			path = path[:wildcard]
		}
		r.noteFiles(path)
	}
	return r.Catalog.Open(ctx, files)
}

func (r *recording) Variable(name spec.Name) *vector.Vector {
	then := r.Catalog.Variable(name)
	r.note(func(_ context.Context, c *catalog.Catalog) bool { return c.Variable(name) == then })
	return then
}

func (r *recording) Function(ctx context.Context, name spec.Name) (*catalog.Function, error) {
	then, err := r.Catalog.Function(ctx, name)
	if then != nil {
		r.note(func(ctx context.Context, c *catalog.Catalog) bool {
			now, _ := c.Function(ctx, then.Name)
			return now == then || now != nil && !now.IsTemporary() && now.Text == then.Text
		})
	}
	return then, err
}

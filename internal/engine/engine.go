// Package engine takes statements from text to rows: it holds a session's
// settings and catalog, carries out commands, and plans and runs queries.
//
//	statement, _, err := e.Parse(text)
//	relation, err := e.Execute(ctx, statement) // a command takes effect here
//	query, err := e.Analyze(ctx, relation)
//	err = query.Run(ctx, emit)
//
// An Engine is safe for concurrent use.
package engine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/storage"
)

// Engine is the SQL side of a session.
type Engine struct {
	context *rdd.Context
	catalog *catalog.Catalog
	caches  caches
	watcher planner.Watcher // may be nil

	initial  *settings // what RESET goes back to
	settings atomic.Pointer[settings]
	changing sync.Mutex // held while settings are replaced
}

// New returns an engine with no temporary views. It fails if a setting in conf is invalid or unsupported.
func New(context *rdd.Context, conf map[string]string) (*Engine, error) {
	initial, err := initialSettings(conf)
	if err != nil {
		return nil, err
	}
	e := &Engine{context: context, initial: initial, caches: caches{tables: map[string]*cachedTable{}, writes: &writeLog{}}}
	e.settings.Store(e.initial)
	_, warehouse, err := storage.Resolve(e.initial.warehouse)
	if err != nil {
		return nil, err
	}
	e.catalog = catalog.New(&catalog.Warehouse{Path: warehouse}, e)
	return e, nil
}

// Sibling returns another session, with the settings that e started with. It has its own temporary views, functions,
// variables and caches. It shares e's context, warehouse, global temporary views and watcher.
func (e *Engine) Sibling() *Engine {
	sibling := &Engine{context: e.context, watcher: e.watcher, initial: e.initial, caches: caches{tables: map[string]*cachedTable{}, writes: e.caches.writes}}
	sibling.settings.Store(e.initial)
	sibling.catalog = e.catalog.Sibling(sibling)
	return sibling
}

// Close frees the session's caches, once its statements have ended. The context goes on.
func (e *Engine) Close() { e.caches.clear() }

func initialSettings(conf map[string]string) (*settings, error) {
	s := defaultSettings()
	for _, key := range slices.Sorted(maps.Keys(conf)) {
		if err := s.set(key, conf[key]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// CheckSettings returns what New would say of a setting in conf.
func CheckSettings(conf map[string]string) error {
	_, err := initialSettings(conf)
	return err
}

// TimeZone returns the name of the session's time zone.
func (e *Engine) TimeZone() string { return e.settings.Load().timeZone }

// MergesSchemas reports whether all Parquet files give a table its columns, unless an option says otherwise.
func (e *Engine) MergesSchemas() bool { return e.settings.Load().mergeSchema }

// Context returns the context in which queries run.
func (e *Engine) Context() *rdd.Context { return e.context }

// Watch has a watcher follow all queries. It must come before the first, and before any Sibling.
func (e *Engine) Watch(watcher planner.Watcher) { e.watcher = watcher }

type descriptionKey struct{}

// WithDescription returns a context whose statement is shown to a watcher as some text.
func WithDescription(ctx context.Context, text string) context.Context {
	return context.WithValue(ctx, descriptionKey{}, text)
}

// Dialect returns how text is read at present.
func (e *Engine) Dialect() (*sql.Dialect, sql.Options) {
	s := e.settings.Load()
	return s.dialect, sql.Options{Settings: s.syntax()}
}

// Parse substitutes variables and reads one statement. The places in the statement, and in
// any error that comes of it now or later, count bytes of the substituted text.
func (e *Engine) Parse(text string, arguments ...sql.Argument) (statement spec.Statement, substituted string, err error) {
	if s := e.settings.Load(); s.substitute {
		if text, err = sql.Substitute(text, s.variable); err != nil {
			return nil, "", err
		}
	}
	dialect, options := e.Dialect()
	options.Arguments = arguments
	options.Constant = func(written spec.Expr) (*vector.Vector, error) { return e.Constant(context.Background(), written) }
	statement, err = dialect.Parse(text, options)
	return statement, text, err
}

// Bind fixes what a relation means, as a DataFrame needs: it goes on reading the
// views, and following the settings, of this moment. It costs next to nothing.
func (e *Engine) Bind(relation spec.Relation) spec.Relation {
	bound := e.withSettings(relation)
	bound.Catalog = e.names(e.catalog.Snapshot())
	return bound
}

func (e *Engine) withSettings(relation spec.Relation) *analyzer.Bound {
	s := e.settings.Load()
	return &analyzer.Bound{Relation: relation, ANSI: s.ansi, Loose: s.dialect.Loose, TimeZone: s.timeZone}
}

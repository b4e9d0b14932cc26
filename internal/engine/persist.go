package engine

import (
	"context"
	"sync"

	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// Persisted is a relation whose rows are kept from their first use. They are computed anew after a write to what they were read from.
type Persisted struct {
	engine   *Engine
	relation spec.Relation

	lock    sync.Mutex
	table   *cachedTable // nil before the first use
	dropped bool
}

// Persist returns a relation that is kept until it is dropped, the cache is cleared, or the session is closed.
func (e *Engine) Persist(relation spec.Relation) *Persisted {
	p := &Persisted{engine: e, relation: e.Bind(relation)}
	e.caches.persisted.Store(p, true)
	return p
}

// Relation returns the relation, which has the names and tags of the one that was given.
func (p *Persisted) Relation() spec.Relation {
	return &analyzer.Kept{Relation: p.relation, Cache: p.current}
}

func (p *Persisted) current(ctx context.Context) (*analyzer.Computed, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.dropped {
		return nil, nil
	}
	if old := p.table; old == nil || old.isStale(ctx, p.engine.catalog) {
		table := &cachedTable{}
		if err := p.engine.fill(ctx, table, "DataFrame", "", &analyzer.Unhidden{Relation: p.relation}); err != nil {
			return nil, err
		}
		if p.table = table; old != nil {
			old.rows.Drop()
		}
	}
	return p.table.view, nil
}

// IsDropped reports whether the rows are no longer kept.
func (p *Persisted) IsDropped() bool {
	_, kept := p.engine.caches.persisted.Load(p)
	return !kept
}

// Drop frees the rows. The relation is computed at each later use.
func (p *Persisted) Drop() {
	p.engine.caches.persisted.Delete(p)
	p.lock.Lock()
	table := p.table
	p.table, p.dropped = nil, true
	p.lock.Unlock()
	if table != nil {
		table.rows.Drop()
	}
}

package connect

import (
	"cmp"
	"context"
	"uuid"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// persisted is a DataFrame on which a client has called cache. Later plans that hold it read its rows.
type persisted struct {
	*engine.Persisted
	fingerprint fingerprint
	level       *pb.StorageLevel // is only given back: rows stay in memory while the budget allows, and go to disk after that
}

var defaultLevel = &pb.StorageLevel{UseDisk: true, UseMemory: true, Deserialized: true, Replication: 1}

// persistedAs returns nil unless a relation is persisted.
func (s *session) persistedAs(r *pb.Relation) *persisted {
	return s.findPersisted(tagOf(r), func() fingerprint { return fingerprintOf(r) })
}

func (s *session) findPersisted(tag spec.Tag, whole func() fingerprint) *persisted {
	s.lock.Lock()
	found := s.persisted[tag]
	s.lock.Unlock()
	if found == nil || found.IsDropped() || found.fingerprint != whole() {
		return nil
	}
	return found
}

// viewOf is relation for a view, which is to read the DataFrame's rows too if that is cached later.
func (t *translator) viewOf(r *pb.Relation) spec.Relation {
	relation, s, tag, whole := t.relation(r), t.session, tagOf(r), fingerprintOf(r)
	if t.readsNames { // They may mean something else by then, even this view.
		return relation
	}
	return analyzer.Derive(spec.Node{}, func(context.Context, []analyzer.Input) (spec.Relation, error) {
		if kept := s.findPersisted(tag, func() fingerprint { return whole }); kept != nil {
			return kept.Relation(), nil
		}
		return relation, nil
	})
}

// isCached reports whether CACHE TABLE holds for a table or view, or it is the view of a cached DataFrame.
func (t *translator) isCached(name spec.Name) bool {
	cached, err := t.engine.IsCached(t.ctx, name)
	if t.fail(err); cached || !t.engine.IsTemporary(name) {
		return cached
	}
	query, err := t.engine.Analyze(t.ctx, &spec.Table{Name: name})
	return err == nil && query.IsCached()
}

// replacePersisted gives a relation's tag to another cache, or to none.
func (s *session) replacePersisted(r *pb.Relation, p *persisted) {
	s.lock.Lock()
	old := s.persisted[tagOf(r)]
	if delete(s.persisted, tagOf(r)); p != nil {
		s.persisted[tagOf(r)] = p
	}
	s.lock.Unlock()
	if old != nil {
		old.Drop()
	}
}

// tableOf returns the name of the table or view that a relation reads whole, or nil. Such a one is cached as by CACHE TABLE.
func (t *translator) tableOf(r *pb.Relation) spec.Name {
	table := r.GetRead().GetNamedTable()
	if table == nil {
		return nil
	}
	return t.name(table.UnparsedIdentifier)
}

func (t *translator) persist(r *pb.Relation, level *pb.StorageLevel) {
	if name := t.tableOf(r); name != nil {
		t.execute(&spec.Cache{Name: name, Lazy: true})
		return
	} else if t.session.persistedAs(r) != nil {
		return
	}
	relation := t.relation(r)
	if t.err == nil {
		_, t.err = t.engine.Analyze(t.ctx, relation)
	}
	if t.err == nil {
		t.session.replacePersisted(r, &persisted{t.engine.Persist(relation), fingerprintOf(r), cmp.Or(level, defaultLevel)})
	}
}

func (t *translator) unpersist(r *pb.Relation) {
	if name := t.tableOf(r); name != nil {
		t.execute(&spec.Refresh{Name: name, Uncache: true, IfExists: true})
	} else if t.session.persistedAs(r) != nil {
		t.session.replacePersisted(r, nil)
	}
}

func (t *translator) storageLevel(r *pb.Relation) *pb.StorageLevel {
	if kept := t.session.persistedAs(r); kept != nil {
		return kept.level
	}
	if name := t.tableOf(r); name != nil && t.isCached(name) {
		return defaultLevel
	}
	return &pb.StorageLevel{Replication: 1}
}

// checkpoint is rows that stand in a client's plans in the place of the plan that made them.
type checkpoint struct {
	relation spec.Relation
	rows     *planner.Cache
}

func (x *execution) checkpoint(c *pb.CheckpointCommand) error {
	relation := x.relation(c.Relation)
	if x.err != nil {
		return x.err
	}
	computed, rows, err := x.engine.Cached(x.ctx, "checkpoint", relation)
	if err != nil {
		return err
	}
	if c.Eager {
		_, release, err := rows.Acquire(x.ctx)
		if err != nil {
			return err
		}
		release()
	}
	id := uuid.New().String()
	x.session.lock.Lock()
	x.session.checkpoints[id] = checkpoint{computed, rows}
	x.session.lock.Unlock()
	result := &pb.CheckpointCommandResult{Relation: &pb.CachedRemoteRelation{RelationId: id}}
	return x.respond(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_CheckpointCommandResult{CheckpointCommandResult: result}})
}

func (s *session) checkpointed(id string) (spec.Relation, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if found, ok := s.checkpoints[id]; ok {
		return found.relation, nil
	}
	return nil, errInvalidPlan("The session has no checkpoint %s.", id)
}

func (s *session) dropCheckpoint(id string) {
	s.lock.Lock()
	found, ok := s.checkpoints[id]
	delete(s.checkpoints, id)
	s.lock.Unlock()
	if ok {
		found.rows.Drop()
	}
}

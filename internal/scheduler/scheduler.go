// Package scheduler runs jobs: graphs of stages, whose tasks run on a Backend.
//
// It is a state machine under one lock. Each event (a job comes or is
// cancelled, a task claims or ends, an executor comes or goes) changes plain
// state and queues effects, which run once the lock is free.
//
// The DAG half (dag.go) tracks which stages are wanted: by a job, or by a
// wanted stage that lacks results. A wanted stage whose parents are complete is
// runnable. Lost output only makes a stage incomplete again, so first runs and
// recovery are the same code. The task half (dispatch.go) shares free slots
// among jobs, by where their partitions lie, and retries failures. A task claims partitions as it goes,
// and its result is kept, lost and recomputed as that whole set.
package scheduler

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrStopped is the error of jobs that run during or after Stop.
var ErrStopped = errors.New("the context has been stopped")

// Scheduler runs the jobs of one application. It is safe for concurrent use.
type Scheduler struct {
	backend    Backend
	inProcess  bool
	policy     Policy
	lastID     atomic.Int64
	broadcasts sync.Map // from id to weak.Pointer[Broadcast]
	stop       sync.Once
	applying   sync.Mutex // held while updates are applied

	mu        sync.Mutex
	effects   []func()
	busy      int       // jobs, tasks and releases under way
	settled   sync.Cond // busy is 0
	closed    error     // why no job can run any more
	jobs      map[*job]struct{}
	holding   map[*stageState]struct{} // map stages that have results
	runnable  []*stageState            // oldest first
	placing   []*stageState            // the active ones that have a placement
	watching  bool                     // for stragglers
	lastJob   int64
	updates   []Update // not yet applied
	listeners []*listener

	executors   map[string]*executor
	usable      int
	executorsAt map[string]int // usable ones, by location
	idle        []*executor    // those with a free slot
	parked      []*executor    // those too, if no runnable stage had anything for them
	excluded    []*executor
}

// New starts a scheduler and its backend.
func New(master Master) (*Scheduler, error) {
	s := &Scheduler{
		backend: master.Backend, inProcess: master.Backend.InProcess(), policy: master.Policy,
		jobs: map[*job]struct{}{}, holding: map[*stageState]struct{}{}, executors: map[string]*executor{}, executorsAt: map[string]int{},
	}
	s.settled.L = &s.mu
	if err := s.backend.Start(s); err != nil {
		return nil, err
	}
	return s, nil
}

// event applies a change, launches what can now run, and then has the effects outside the lock.
func (s *Scheduler) event(change func()) {
	s.mu.Lock()
	change()
	s.dispatch()
	effects := s.effects
	s.effects = nil
	s.mu.Unlock()
	for _, effect := range effects {
		effect()
	}
}

func (s *Scheduler) later(effect func()) { s.effects = append(s.effects, effect) }

// discard frees a result once the lock is free.
func (s *Scheduler) discard(result any) {
	s.busy++
	s.later(func() {
		defer s.settle()
		Discard(result)
	})
}

// settle ends something that counted as busy.
func (s *Scheduler) settle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy--; s.busy == 0 {
		s.settled.Broadcast()
	}
}

func (s *Scheduler) awaitSettled() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.busy > 0 {
		s.settled.Wait()
	}
}

// job is one call of Run.
type job struct {
	id       int64
	group    string
	stage    *Stage
	running  int // tasks launched on its behalf
	lastTask int64
	ended    chan struct{}

	// Set before ended is closed.
	results  []any
	err      error
	stopping []*attempt
}

// Run computes a stage, and first whatever it needs that does not exist yet. It
// returns one result a task, in order of their first partitions. On an error,
// its tasks have stopped and what they made has been released.
func (s *Scheduler) Run(ctx context.Context, stage *Stage) ([]any, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	missing := s.missingStages(stage)
	for _, stage := range missing {
		if err := s.prepare(stage); err != nil {
			return nil, err
		}
	}
	s.describe(missing)
	j := &job{stage: stage, ended: make(chan struct{})}
	j.group, _ = ctx.Value(groupKey{}).(string)
	s.event(func() {
		s.busy++
		s.submit(j)
	})
	defer s.settle()
	select {
	case <-j.ended:
	case <-ctx.Done():
		s.event(func() { s.failJobs([]*job{j}, context.Cause(ctx)) })
		<-j.ended
	}
	for _, task := range j.stopping {
		<-task.stopped
	}
	if j.err != nil {
		s.event(func() {
			for _, stage := range missing {
				if !stage.state.wanted() {
					s.release(stage.state)
				}
			}
		})
	}
	if err := s.ApplyUpdates(); err != nil && j.err == nil {
		if !stage.state.isMap {
			for _, result := range j.results {
				Discard(result)
			}
		}
		return nil, err
	}
	return j.results, j.err
}

// RunMapStage is Run for a map stage. It returns the bytes in each partition of the output.
func (s *Scheduler) RunMapStage(ctx context.Context, stage *Stage) ([]int64, error) {
	// Count as a reader, so that nobody releases the outputs while they are measured.
	s.event(func() { stage.state.readers++ })
	defer s.event(func() {
		stage.state.readers--
		s.releaseIfDoomed(stage.state)
	})
	outputs, err := s.Run(ctx, stage)
	if err != nil {
		return nil, err
	}
	sizes := make([]int64, stage.Outputs)
	for _, value := range outputs {
		output := value.(Sized)
		for partition := range sizes {
			sizes[partition] += output.Bytes(partition)
		}
	}
	return sizes, nil
}

// Release frees a map stage's output once no job uses it. A later job computes it again.
func (s *Scheduler) Release(stage *Stage) { s.event(func() { s.release(stage.state) }) }

// Cancel fails the job that has a number, unless it has ended.
func (s *Scheduler) Cancel(id int64, cause error) {
	s.event(func() {
		s.failJobs(slices.DeleteFunc(slices.Collect(maps.Keys(s.jobs)), func(j *job) bool { return j.id != id }), cause)
	})
}

// Abort fails all present and future jobs. A backend calls it when it cannot go on.
func (s *Scheduler) Abort(err error) {
	s.event(func() {
		if s.closed == nil {
			s.closed = err
		}
		s.failJobs(slices.Collect(maps.Keys(s.jobs)), err)
	})
}

// Stop fails the running jobs, waits for their tasks and the listeners, and frees every output.
func (s *Scheduler) Stop() {
	s.stop.Do(func() {
		s.Abort(ErrStopped)
		s.backend.Stop()
		s.awaitSettled()
		s.event(func() {
			for len(s.excluded) > 0 {
				s.pardon(s.excluded[0])
			}
			for state := range s.holding {
				s.release(state)
			}
		})
		s.awaitSettled()
		var listeners []*listener
		s.event(func() { listeners = slices.Clone(s.listeners) })
		for _, l := range listeners {
			s.stopListener(l)
		}
	})
}

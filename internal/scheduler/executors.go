package scheduler

import (
	"maps"
	"slices"
	"time"
)

// failuresToExclude is how many tasks in a row an executor may fail before it is excluded.
const failuresToExclude = 2

type executor struct {
	Executor
	running int
	queued  bool // it is among the idle or the parked
	removed bool

	failures    int         // since a task last succeeded here
	excludedFor *stageState // nil unless it is excluded
	pardon      *time.Timer
}

func (e *executor) usable() bool { return !e.removed && e.excludedFor == nil }

// AddExecutor lets tasks run on some executors, whose IDs have not been used before.
func (s *Scheduler) AddExecutor(executors ...Executor) {
	s.event(func() {
		for _, e := range executors {
			s.executors[e.ID] = &executor{Executor: e}
			s.admit(s.executors[e.ID])
		}
	})
}

// Executors returns those that are alive, in order of their IDs.
func (s *Scheduler) Executors() (all []Executor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(s.executors)) {
		all = append(all, s.executors[id].Executor)
	}
	return all
}

// RemoveExecutor reports an executor lost, with its map output. The backend still ends its tasks.
func (s *Scheduler) RemoveExecutor(id string) {
	s.event(func() {
		e := s.executors[id]
		if e == nil {
			return
		}
		s.pardon(e)
		s.withdraw(e)
		e.removed = true
		delete(s.executors, id)
		for s.usable == 0 && len(s.excluded) > 0 {
			s.pardon(s.excluded[0])
		}
		s.forgetExecutor(id)
	})
}

func (s *Scheduler) admit(e *executor) {
	s.usable++
	s.locationsChanged(e, +1)
	s.enqueue(e)
}

func (s *Scheduler) withdraw(e *executor) {
	s.usable--
	s.locationsChanged(e, -1)
	s.unpark() // What was kept for it is now the others'.
}

func (s *Scheduler) enqueue(e *executor) {
	if !e.queued && e.usable() && e.running < e.Slots {
		e.queued, s.idle = true, append(s.idle, e)
	}
}

// unpark has the executors that found nothing to do look again.
func (s *Scheduler) unpark() {
	s.idle, s.parked = append(s.idle, s.parked...), s.parked[:0]
}

// blame excludes an executor that keeps failing, unless it is the last.
func (s *Scheduler) blame(e *executor, state *stageState) {
	if e.failures++; e.failures < failuresToExclude || s.policy.Exclusion == 0 || !e.usable() || s.usable == 1 {
		return
	}
	s.withdraw(e)
	e.excludedFor, s.excluded = state, append(s.excluded, e)
	e.pardon = time.AfterFunc(s.policy.Exclusion, func() { s.event(func() { s.pardon(e) }) })
}

// acquit pardons those that failed a stage which then failed altogether: the fault was not theirs.
func (s *Scheduler) acquit(state *stageState) {
	for _, e := range slices.Clone(s.excluded) {
		if e.excludedFor == state {
			s.pardon(e)
		}
	}
}

func (s *Scheduler) pardon(e *executor) {
	if e.excludedFor != nil {
		e.pardon.Stop()
		e.excludedFor, e.failures, s.excluded = nil, 0, without(s.excluded, e)
		s.admit(e)
	}
}

// shuns reports whether a place has failed on an executor, and there is one on which it has not.
func (s *Scheduler) shuns(state *stageState, place int, e *executor) bool {
	failed := state.failures[place]
	if !slices.Contains(failed, e) {
		return false
	}
	tried := 0
	for i, other := range failed {
		if other.usable() && !slices.Contains(failed[:i], other) {
			tried++
		}
	}
	return tried < s.usable
}

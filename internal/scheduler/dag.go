package scheduler

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// missingStages returns the stage and those of its ancestors that it would have to run now.
func (s *Scheduler) missingStages(last *Stage) []*Stage {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last.state.complete() {
		return nil
	}
	missing := []*Stage{last}
	seen := map[*Stage]bool{}
	for i := 0; i < len(missing); i++ {
		for _, parent := range missing[i].Parents {
			if !seen[parent] && !parent.state.complete() {
				seen[parent] = true
				missing = append(missing, parent)
			}
		}
	}
	return missing
}

func (s *Scheduler) submit(j *job) {
	if s.closed != nil {
		j.err = s.closed
		close(j.ended)
		return
	}
	state := j.stage.state
	s.lastJob++
	j.id, s.jobs[j] = s.lastJob, struct{}{}
	s.postStart(Event{Kind: JobStarted, Job: j.id, Group: j.group, Stage: state.id}, j.stage)
	state.jobs = append(state.jobs, j)
	if state.complete() {
		s.finishJobs(state, nil)
	} else {
		s.activate(j.stage, j)
	}
}

// activate starts work on a wanted stage, unless it is complete or under way.
func (s *Scheduler) activate(stage *Stage, owner *job) {
	state := stage.state
	if state.active() || state.complete() {
		return
	}
	state.stage, state.owner, state.toCompute = stage, owner, state.pending.count
	s.beginPlacement(state)
	for _, parent := range stage.Parents {
		parent.state.children = append(parent.state.children, state)
		if !parent.state.complete() {
			state.waitingFor++
			s.activate(parent, owner)
		}
	}
	if state.waitingFor == 0 {
		s.makeRunnable(state)
	}
}

func (s *Scheduler) makeRunnable(state *stageState) {
	s.takeInputs(state)
	s.runnable = append(s.runnable, state)
	s.unpark()
}

// deactivate ends work on a stage, and on the ancestors that only it wanted.
// It adds the tasks that it cancels to stopping.
func (s *Scheduler) deactivate(state *stageState, stopping []*attempt) []*attempt {
	if !state.active() {
		return stopping
	}
	stopping = slices.Concat(stopping, state.stopping, s.abandonRunning(state))
	s.endPlacement(state)
	if state.waitingFor == 0 {
		s.runnable = without(s.runnable, state)
	}
	if state.started {
		ended := Event{Kind: StageEnded, Job: state.owner.id, Stage: state.id, Partitions: state.covered}
		if !state.complete() {
			ended.Err = context.Canceled
		}
		s.post(ended)
	}
	parents := state.stage.Parents
	state.activity = activity{}
	for _, parent := range parents {
		parent.state.children = without(parent.state.children, state)
		stopping = s.dropIfUnwanted(parent.state, stopping)
	}
	return stopping
}

func (s *Scheduler) dropIfUnwanted(state *stageState, stopping []*attempt) []*attempt {
	if !state.wanted() {
		stopping = s.deactivate(state, stopping)
		s.releaseIfDoomed(state)
	}
	return stopping
}

// record keeps a task's result, and moves on if the stage is now complete.
func (s *Scheduler) record(state *stageState, r *result) {
	if state.covered+len(r.places) == state.size && !state.keepsPins() {
		s.discard(r.value)
		s.giveBack(state, r.places)
		s.failStage(state, ErrInputChanged)
		return
	}
	state.results = append(state.results, r)
	state.covered += len(r.places)
	state.fetchFailures, state.holders = 0, nil
	if state.isMap {
		s.holding[state] = struct{}{}
	}
	if !state.complete() {
		return
	}
	slices.SortFunc(state.results, func(a, b *result) int { return a.places[0] - b.places[0] })
	if state.isMap {
		state.outputs = make([]any, len(state.results))
		for i, r := range state.results {
			state.outputs[i] = r.value
		}
	}
	stopping := s.deactivate(state, nil) // An ancestor may be recomputing output that nobody missed.
	for _, child := range state.children {
		if child.waitingFor--; child.waitingFor == 0 {
			s.makeRunnable(child)
		}
	}
	s.finishJobs(state, stopping)
}

func (s *Scheduler) finishJobs(state *stageState, stopping []*attempt) {
	for _, j := range state.jobs {
		for _, r := range state.results {
			j.results = append(j.results, r.value)
		}
		j.stopping = stopping
		s.end(j)
	}
	state.jobs = nil
	s.releaseIfDoomed(state)
}

func (s *Scheduler) end(j *job) {
	delete(s.jobs, j)
	s.post(Event{Kind: JobEnded, Job: j.id, Stage: j.stage.state.id, Err: j.err})
	j.stage = nil // A stage that the job started may outlive it.
	s.later(func() { close(j.ended) })
}

// failStage fails every job that needs the stage.
func (s *Scheduler) failStage(failed *stageState, err error) {
	var jobs []*job
	seen := map[*stageState]bool{}
	for todo := []*stageState{failed}; len(todo) > 0; todo = todo[1:] {
		if state := todo[0]; !seen[state] {
			seen[state] = true
			jobs = append(jobs, state.jobs...)
			todo = append(todo, state.children...)
		}
	}
	s.failJobs(jobs, err)
}

func (s *Scheduler) failJobs(jobs []*job, err error) {
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.stage == nil })
	var stopping []*attempt
	for _, j := range jobs {
		state := j.stage.state
		state.jobs = without(state.jobs, j)
		stopping = s.dropIfUnwanted(state, stopping)
	}
	for _, j := range jobs {
		j.err, j.stopping = err, stopping
		s.end(j)
	}
}

func (s *Scheduler) release(state *stageState) {
	state.doomed = true
	s.releaseIfDoomed(state)
}

func (s *Scheduler) discardForgotten(state *stageState) {
	if state.readers == 0 {
		for _, value := range state.forgotten {
			s.discard(value)
		}
		state.forgotten = nil
	}
}

func (s *Scheduler) releaseIfDoomed(state *stageState) {
	s.discardForgotten(state)
	if state.doomed && !state.wanted() && state.readers == 0 {
		state.doomed = false
		s.forget(state, func(*result) bool { return true })
	}
}

// forget frees some results of a stage, and has the stages that need them wait for new ones.
func (s *Scheduler) forget(state *stageState, matches func(*result) bool) {
	wasComplete := state.complete()
	var kept []*result // Tasks share the old slice.
	for _, r := range state.results {
		if !matches(r) {
			kept = append(kept, r)
			continue
		}
		r.lost = true
		state.covered -= len(r.places)
		s.giveBack(state, r.places)
		state.forgotten = append(state.forgotten, r.value)
	}
	s.discardForgotten(state)
	if state.results, state.holders = kept, nil; len(kept) == 0 {
		delete(s.holding, state)
	}
	if !wasComplete || state.complete() {
		return
	}
	if state.outputs = nil; state.unrepeatable.Load() {
		state.version++
	}
	for _, child := range state.children {
		if child.waitingFor++; child.waitingFor == 1 {
			s.runnable = without(s.runnable, child)
		}
	}
	if len(state.children) > 0 {
		child := state.children[0]
		parents := child.stage.Parents
		s.activate(parents[slices.IndexFunc(parents, func(p *Stage) bool { return p.state == state })], child.owner)
	}
}

// forgetExecutor drops all map output that an executor holds.
func (s *Scheduler) forgetExecutor(id string) {
	// In order of id, so that one order of events has one outcome.
	states := slices.SortedFunc(maps.Keys(s.holding), func(a, b *stageState) int { return cmp.Compare(a.id, b.id) })
	for _, state := range states {
		s.forget(state, func(r *result) bool { return r.executor == id })
	}
}

func without[T comparable](values []T, value T) []T {
	if i := slices.Index(values, value); i >= 0 {
		return slices.Delete(values, i, i+1)
	}
	return values
}

package scheduler

import (
	"errors"
	"fmt"
)

// maxFetchFailures is how often in a row a stage may find its input gone.
const maxFetchFailures = 4

func (s *Scheduler) taskEnded(task *attempt, value any, updates []Counted, err error) {
	e, state := task.executor, task.stage.state
	task.owner.running--
	e.running--
	s.enqueue(e)
	for _, parent := range task.stage.Parents {
		parent.state.readers--
		s.releaseIfDoomed(parent.state)
	}
	state.running = without(state.running, task)
	if err == nil && !task.abandoned && task.begun == len(task.places) && (!e.removed || !state.isMap) {
		if loser := task.twin; loser != nil { // The job does not wait for it, as it may hang.
			state.running = without(state.running, loser)
			s.abandon(loser)
		}
		e.failures = 0
		s.count(task, updates)
		s.record(state, &result{value: value, places: task.places, executor: e.ID})
		return
	}
	if err == nil {
		s.discard(value)
	}
	if !task.abandoned {
		if s.abandon(task); err != nil {
			s.taskFailed(task, err)
		}
	}
}

// abandon cancels a task, and leaves its places to its twin or to a later task.
func (s *Scheduler) abandon(task *attempt) {
	task.abandoned = true
	s.later(task.cancel)
	if task.twin != nil {
		task.twin.twin, task.twin = nil, nil
	} else {
		s.giveBack(task.stage.state, task.places)
	}
}

func (s *Scheduler) abandonRunning(state *stageState) (stopping []*attempt) {
	stopping, state.running = state.running, nil
	for _, task := range stopping {
		s.abandon(task)
	}
	return stopping
}

func (s *Scheduler) giveBack(state *stageState, places []int) {
	state.pending.add(places...)
	if state.placement != nil {
		clear(state.placement.skipped)
	}
	s.unpark()
}

// taskFailed charges a failure to the partition that the task was on, or to a lost input.
func (s *Scheduler) taskFailed(task *attempt, err error) {
	state := task.stage.state
	if fetch, ok := errors.AsType[*FetchError](err); ok {
		if reads, known := task.readsFrom(fetch.Executor); reads {
			if known {
				return
			}
			s.forgetExecutor(fetch.Executor)
			if state.fetchFailures++; state.fetchFailures == maxFetchFailures {
				s.failStage(state, fmt.Errorf("a stage lost its input %d times in a row: %w", maxFetchFailures, err))
			}
			return
		}
	}
	if state.failures == nil {
		state.failures = map[int][]*executor{}
	}
	place, most := task.place(), s.policy.MaxFailures
	if state.failures[place] = append(state.failures[place], task.executor); len(state.failures[place]) < most {
		if state.placement != nil {
			state.placement.homeless.add(place)
		}
		s.blame(task.executor, state)
		return
	}
	if most > 1 {
		err = fmt.Errorf("partition %d failed %d times, last with: %w", task.stage.Partitions[place], most, err)
	}
	s.acquit(state)
	s.failStage(state, err)
}

// readsFrom reports whether the task was given output of an executor, and whether
// that is known to be lost already: a late report must not cost its replacement.
func (a *attempt) readsFrom(executor string) (reads, knownLost bool) {
	for _, results := range a.inputs {
		for _, r := range results {
			if r.executor == executor {
				if r.lost {
					return true, true
				}
				reads = true
			}
		}
	}
	return reads, false
}

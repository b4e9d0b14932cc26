package scheduler

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// maxFetchFailures is how often in a row a stage may find its input gone.
const maxFetchFailures = 4

type executor struct {
	Executor
	running int
	removed bool
}

// attempt is the scheduler's record of a running task.
type attempt struct {
	id        int64
	stage     *Stage
	owner     *job
	executor  *executor
	places    []int       // claimed so far, ascending
	inputs    [][]*result // by parent
	losses    int         // of its unrepeatable parents, when it began
	abandoned bool        // ended, or cancelled and its places given back
	cancel    context.CancelFunc
	stopped   chan struct{}
}

// AddExecutor lets tasks run on an executor, whose ID has not been used before.
func (s *Scheduler) AddExecutor(e Executor) {
	s.event(func() {
		added := &executor{Executor: e}
		s.executors[e.ID] = added
		s.idle = append(s.idle, added)
	})
}

// Executors returns those that tasks can run on, in order of their IDs.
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
		if e := s.executors[id]; e != nil {
			e.removed = true
			delete(s.executors, id)
			s.idle = without(s.idle, e)
			s.forgetExecutor(id)
		}
	})
}

// dispatch gives free slots to runnable stages, oldest stage first.
func (s *Scheduler) dispatch() {
	for _, state := range s.runnable {
		if len(state.stage.byHost) > 0 && state.pending.count > 0 {
			for _, e := range slices.Clone(s.idle) {
				for e.running < e.Slots {
					place, ok := state.nextOnHost(e.Host, 0)
					if !ok {
						break
					}
					s.launch(state, e, place)
				}
			}
		}
		for state.pending.count > 0 {
			e := s.executorFor(state.owner)
			if e == nil {
				break
			}
			place, _ := state.pending.next(0)
			s.launch(state, e, place)
		}
	}
}

// executorFor returns an executor for one more task of a job, or nil. In the
// driver's process every job gets at least one task: the jobs that hold the
// slots may be long, or waiting for this one, as when a result streams to a
// loop that runs queries.
func (s *Scheduler) executorFor(j *job) *executor {
	if len(s.idle) > 0 {
		return s.idle[0]
	}
	if s.inProcess && j.running == 0 {
		for _, e := range s.executors {
			return e
		}
	}
	return nil
}

func (st *stageState) nextOnHost(host string, from int) (int, bool) {
	places := st.stage.byHost[host]
	start, _ := slices.BinarySearch(places, from)
	for _, place := range places[start:] {
		if st.pending.has(place) {
			return place, true
		}
	}
	return 0, false
}

func (s *Scheduler) launch(state *stageState, e *executor, place int) {
	stage := state.stage
	ctx, cancel := context.WithCancel(context.Background())
	task := &attempt{id: s.lastID.Add(1), stage: stage, owner: state.owner, executor: e, cancel: cancel, stopped: make(chan struct{})}
	if !state.started {
		state.started = true
		s.postStart(Event{Kind: StageStarted, Job: state.owner.id, Stage: state.id, Partitions: state.pending.count}, stage)
	}
	s.post(task.event(TaskStarted))
	launch := &Launch{
		ID: task.id, Context: ctx, First: task.take(place),
		Claim:    func() (int, bool) { return s.claim(task) },
		Executor: e.ID, Stage: state.id, Work: stage.prepared, Outputs: stage.Outputs,
	}
	launch.Done = func(value any, err error) {
		cancel()
		if output, ok := value.(Sized); ok && err == nil {
			for partition := range launch.Outputs {
				launch.Metrics.ShuffleWritten += output.Bytes(partition)
			}
		}
		s.event(func() {
			s.postEnd(task, launch.Metrics, err)
			s.taskEnded(task, value, launch.Updates, err)
			// An output that refers to its task must not keep its own stage reachable.
			task.stage, task.inputs, task.abandoned, launch.Updates = nil, nil, true, nil
		})
		close(task.stopped)
		s.settle()
	}
	for _, parent := range stage.Parents {
		parent.state.readers++
		if parent.Unrepeatable {
			task.losses += parent.state.losses
		}
		task.inputs = append(task.inputs, parent.state.results)
		launch.Inputs = append(launch.Inputs, Input{Stage: parent.state.id, Outputs: parent.state.outputs})
	}
	state.running = append(state.running, task)
	task.owner.running++
	if e.running++; e.running == e.Slots {
		s.idle = without(s.idle, e)
	}
	s.busy++
	s.later(func() { s.backend.Launch(launch) })
}

func (a *attempt) take(place int) (partition int) {
	a.stage.state.pending.remove(place)
	a.places = append(a.places, place)
	return a.stage.Partitions[place]
}

func (a *attempt) lastPlace() int { return a.places[len(a.places)-1] }

func (s *Scheduler) claim(task *attempt) (int, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if task.abandoned || task.executor.removed {
		return 0, false
	}
	state := task.stage.state
	if s.post(task.event(PartitionEnded)); state.waitingFor > 0 {
		return 0, false
	}
	place, ok := state.nextOnHost(task.executor.Host, task.lastPlace())
	if !ok {
		place, ok = state.pending.next(task.lastPlace())
	}
	if !ok {
		return 0, false
	}
	return task.take(place), true
}

func (a *attempt) event(kind EventKind) Event {
	return Event{Kind: kind, Job: a.owner.id, Stage: a.stage.state.id, Task: a.id, Executor: a.executor.ID, Partitions: len(a.places)}
}

func (s *Scheduler) postEnd(task *attempt, metrics Metrics, err error) {
	ended := task.event(TaskEnded)
	ended.Metrics, ended.Err = metrics, err
	ended.Local, ended.Remote = task.stage.locality(task.executor.Host, task.places)
	s.post(ended)
}

func (s *Scheduler) taskEnded(task *attempt, value any, updates []Counted, err error) {
	e, state := task.executor, task.stage.state
	task.owner.running--
	if e.running--; e.running == e.Slots-1 && !e.removed {
		s.idle = append(s.idle, e)
	}
	for _, parent := range task.stage.Parents {
		parent.state.readers--
		s.releaseIfDoomed(parent.state)
	}
	state.running = without(state.running, task)
	if err == nil && !task.abandoned && (!e.removed || !state.isMap) && task.losses >= state.inputLosses {
		if task.losses > state.inputLosses { // Results of two runs of such a parent would not add up.
			state.inputLosses = task.losses
			s.forget(state, func(*result) bool { return true })
		}
		s.count(task, updates)
		s.record(state, &result{value: value, places: task.places, executor: e.ID})
		return
	}
	if err == nil {
		s.discard(value)
	}
	if !task.abandoned {
		state.pending.add(task.places...)
		if err != nil {
			s.taskFailed(task, err)
		}
	}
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
		state.failures = map[int]int{}
	}
	place := task.lastPlace()
	if state.failures[place]++; state.failures[place] < s.maxFailures {
		return
	}
	if s.maxFailures > 1 {
		err = fmt.Errorf("partition %d failed %d times, last with: %w", task.stage.Partitions[place], s.maxFailures, err)
	}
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

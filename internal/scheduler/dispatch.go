package scheduler

import (
	"context"
	"time"
)

const (
	// timeSlice is how long a task claims partitions before it gives way to a job that has fewer slots.
	timeSlice = 50 * time.Millisecond
	// handfulTime is how much work a task may claim at once.
	handfulTime = 20 * time.Millisecond
)

// attempt is the scheduler's record of a running task.
type attempt struct {
	id        int64
	stage     *Stage
	owner     *job
	executor  *executor
	places    []int       // ascending
	begun     int         // of the places; only a twin has others
	inputs    [][]*result // by parent
	abandoned bool        // ended, or cancelled and its places given up
	cancel    context.CancelFunc
	stopped   chan struct{}

	started, onPartition time.Time
	handful              int      // how many partitions it claimed last, less one
	twin                 *attempt // running on the same places
	exhausted            bool     // a claim has been refused
	twinned              bool     // it has or had one
}

// dispatch gives out the free slots, one of each executor at a time.
func (s *Scheduler) dispatch() {
	for len(s.idle) > 0 && len(s.runnable) > 0 {
		e := s.idle[0]
		if s.idle = s.idle[1:]; e.usable() && e.running < e.Slots && !s.employ(e) {
			s.parked = append(s.parked, e)
		} else {
			e.queued = false
			s.enqueue(e)
		}
	}
	// In the driver's process every job gets at least one task: those that hold
	// the slots may be waiting for this one, as when a function runs a query.
	for _, state := range s.runnable {
		if s.inProcess && state.owner.running == 0 && state.pending.count > 0 {
			for _, e := range s.executors {
				place, _ := state.pending.next(0)
				s.launch(state, e, []int{place})
			}
		}
	}
	s.watchStragglers()
}

// employ starts a task of the job that has the fewest, or of those the one that has waited longest.
func (s *Scheduler) employ(e *executor) bool {
	var chosen *stageState
	var first int
	for _, state := range s.runnable {
		if chosen == nil || state.owner.comesBefore(chosen.owner) {
			if place, ok := s.offer(state, e, 0); ok {
				chosen, first = state, place
			}
		}
	}
	if chosen == nil {
		return s.speculate(e)
	}
	s.launch(chosen, e, []int{first})
	return true
}

func (j *job) comesBefore(other *job) bool {
	return j.running < other.running || j.running == other.running && j.lastTask < other.lastTask
}

// owesSlot reports whether a job would be fairer served by a task's slot than its own.
func (s *Scheduler) owesSlot(task *attempt) bool {
	for _, state := range s.runnable {
		if rival := state.owner; rival != task.owner && (rival.running == 0 || rival.running+1 < task.owner.running) {
			if _, ok := s.offer(state, task.executor, 0); ok {
				return true
			}
		}
	}
	return false
}

func (s *Scheduler) launch(state *stageState, e *executor, places []int) *attempt {
	stage, now := state.stage, time.Now()
	ctx, cancel := context.WithCancel(context.Background())
	task := &attempt{
		id: s.lastID.Add(1), stage: stage, owner: state.owner, executor: e, places: places, inputs: state.inputResults,
		cancel: cancel, stopped: make(chan struct{}), started: now,
	}
	if !state.started {
		state.started = true
		s.postStart(Event{Kind: StageStarted, Job: state.owner.id, Stage: state.id, Partitions: state.pending.count}, stage)
	}
	s.post(task.event(TaskStarted))
	launch := &Launch{
		ID: task.id, Context: ctx, Inputs: state.inputs, First: task.begin(now),
		Claim:        func() (int, bool) { return s.claim(task) },
		ClaimHandful: func() []int { return s.claimHandful(task) },
		Executor:     e.ID, Stage: state.id, Round: state.round, Work: stage.prepared.Work, Outputs: stage.Outputs,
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
	}
	state.running = append(state.running, task)
	task.owner.running++
	task.owner.lastTask = task.id
	e.running++
	s.busy++
	s.later(func() { s.backend.Launch(launch) })
	return task
}

// begin moves a task on to its next place.
func (a *attempt) begin(now time.Time) (partition int) {
	a.begun++
	a.onPartition = now
	a.stage.state.pending.remove(a.place())
	return a.stage.Partitions[a.place()]
}

// place returns the one that the task is on.
func (a *attempt) place() int { return a.places[a.begun-1] }

func (s *Scheduler) claim(task *attempt) (int, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.advance(task, time.Now())
}

// claimHandful claims more the quicker partitions are, and fewer toward the end of the stage.
// It claims one at a time where it matters which one a task is on.
func (s *Scheduler) claimHandful(task *attempt) (partitions []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, more := time.Now(), 0
	if !task.abandoned && task.stage.state.failures == nil && s.policy.Speculation == nil {
		state, each := task.stage.state, now.Sub(task.onPartition)/time.Duration(task.handful+1)
		more = min(int(handfulTime/(each+1)), state.pending.count/(2*len(state.running)), 4*task.begun)
	}
	for range 1 + more {
		partition, ok := s.advance(task, now)
		if !ok {
			task.exhausted = true
			break
		}
		partitions = append(partitions, partition)
	}
	task.handful = max(len(partitions)-1, 0)
	return partitions
}

func (s *Scheduler) advance(task *attempt, now time.Time) (partition int, ok bool) {
	if task.abandoned || task.executor.removed || task.exhausted {
		return 0, false
	}
	state := task.stage.state
	if task.begun < len(task.places) {
		return task.begin(now), true
	}
	s.post(task.event(PartitionEnded))
	s.noteTime(task, now)
	if task.twinned || state.waitingFor > 0 || !task.executor.usable() || now.Sub(task.started) > timeSlice && s.owesSlot(task) {
		return 0, false
	}
	place, ok := s.offer(state, task.executor, task.place())
	if !ok {
		return 0, false
	}
	task.places = append(task.places, place)
	return task.begin(now), true
}

func (a *attempt) event(kind EventKind) Event {
	return Event{Kind: kind, Job: a.owner.id, Stage: a.stage.state.id, Task: a.id, Executor: a.executor.ID, Partitions: a.begun}
}

func (s *Scheduler) postEnd(task *attempt, metrics Metrics, err error) {
	if len(s.listeners) > 0 {
		ended := task.event(TaskEnded)
		ended.Metrics, ended.Err = metrics, err
		ended.Local, ended.Remote = task.stage.whereabouts.split(task.executor, task.places[:task.begun])
		s.post(ended)
	}
}

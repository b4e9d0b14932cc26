package scheduler

import (
	"context"
	"runtime/pprof"
	"strconv"
	"sync"
	"unsafe"
)

// Update is what a task has added to one accumulator. It is plain data.
type Update interface{ Apply() }

// Counted is an update, with the partition that the task was on.
type Counted struct {
	Partition int
	Update    Update
}

// Tally gathers the updates of a running task.
type Tally struct {
	mu        sync.Mutex
	partition int
	open      map[int64]int // by accumulator, its update for this partition
	updates   []Counted
}

// A user's function is not told its task, and Go has no goroutine-local variables.
// So a task is known by its profiler labels, which the goroutines that it starts inherit.
var tallies sync.Map // from the address of the labels to *Tally

//go:linkname goroutineLabels runtime/pprof.runtime_getProfLabel
func goroutineLabels() unsafe.Pointer

// CurrentTally returns the tally of the task that this goroutine belongs to, or nil.
func CurrentTally() *Tally {
	found, _ := tallies.Load(goroutineLabels())
	tally, _ := found.(*Tally)
	return tally
}

// Change calls change with an accumulator's update for the current partition, which begin makes.
func (t *Tally) Change(accumulator int64, begin func() Update, change func(Update)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at, ok := t.open[accumulator]
	if !ok {
		if t.open == nil {
			t.open = map[int64]int{}
		}
		at, t.updates = len(t.updates), append(t.updates, Counted{t.partition, begin()})
		t.open[accumulator] = at
	}
	change(t.updates[at].Update)
}

// moveTo begins a partition, and returns the updates so far.
func (t *Tally) moveTo(partition int) []Counted {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.partition, t.open = partition, nil
	return t.updates
}

// Run runs work as this task on the calling goroutine, which must have no other use, and sets Updates and Metrics.
func (t *Task) Run(work Work) (any, error) {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("task", strconv.FormatInt(t.ID, 10))))
	labels, tally, claim := goroutineLabels(), &Tally{partition: t.First}, t.Claim
	tallies.Store(labels, tally)
	defer tallies.Delete(labels)
	t.Claim = func() (int, bool) {
		partition, ok := claim()
		if ok {
			tally.moveTo(partition)
		}
		return partition, ok
	}
	result, err := work.Run(t)
	t.Updates, t.Metrics.Spilled = tally.moveTo(t.First), t.Budget.NewlySpilled()
	return result, err
}

// count queues the updates of a task whose result was kept, but for the partitions that have been counted before.
func (s *Scheduler) count(task *attempt, updates []Counted) {
	state := task.stage.state
	for _, place := range task.places {
		again := state.counted.has(place)
		if !again {
			state.counted.add(place)
		}
		for ; len(updates) > 0 && updates[0].Partition == task.stage.Partitions[place]; updates = updates[1:] {
			if !again {
				s.updates = append(s.updates, updates[0].Update)
			}
		}
	}
}

// ApplyUpdates applies what the tasks that have ended added to accumulators.
func (s *Scheduler) ApplyUpdates() error {
	s.applying.Lock()
	defer s.applying.Unlock()
	s.mu.Lock()
	updates := s.updates
	s.updates = nil
	s.mu.Unlock()
	return Guard(func() {
		for _, update := range updates {
			update.Apply()
		}
	})
}

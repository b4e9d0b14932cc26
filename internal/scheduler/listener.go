package scheduler

import (
	"context"
	"sync"
	"time"
)

// EventKind is what has happened.
type EventKind string

// The kinds of event.
const (
	JobStarted     EventKind = "job started"
	StageStarted   EventKind = "stage started"
	TaskStarted    EventKind = "task started"
	PartitionEnded EventKind = "partition ended"
	TaskEnded      EventKind = "task ended"
	StageEnded     EventKind = "stage ended"
	JobEnded       EventKind = "job ended"
)

// Event is a step of a job.
type Event struct {
	Kind EventKind
	Time time.Time
	// Job counts from 1. A stage that several jobs need belongs to the first.
	Job int64
	// Group is what WithGroup gave the context of a job that starts.
	Group string
	// Stage is the last one in a job's own events.
	Stage int64
	// Description and Parents are those of the Stage, when it or its job starts.
	Description
	Parents []int64
	// Partitions counts those that a stage has to compute or has computed, or those that a task claimed.
	Partitions int
	Task       int64
	Executor   string // of a task
	// Local and Remote count the partitions of a task that has ended which lay on its host, and on others only.
	Local, Remote int
	Metrics       // of a task that has ended
	// Err is why a job or task failed, or context.Canceled for a stage that did not complete.
	Err error
}

// Description tells people what a stage does.
type Description struct {
	Name  string // its operations
	Place string // the file and line that asked for it, if that is a user's
}

// Metrics is the bytes that a task has moved.
type Metrics struct {
	ShuffleRead, ShuffleWritten int64
	// Spilled is what the task's process has spilled since another of its tasks ended.
	Spilled int64
}

type groupKey struct{}

// WithGroup returns a context whose jobs are marked as one group.
func WithGroup(ctx context.Context, group string) context.Context {
	return context.WithValue(ctx, groupKey{}, group)
}

// describe has some stages described, outside the lock, if anyone listens.
func (s *Scheduler) describe(stages []*Stage) {
	s.mu.Lock()
	listening := len(s.listeners) > 0
	s.mu.Unlock()
	for _, stage := range stages {
		if listening && stage.Describe != nil {
			stage.described.Store(new(stage.Describe()))
		}
	}
}

func (s *Scheduler) postStart(event Event, stage *Stage) {
	if described := stage.described.Load(); described != nil {
		event.Description = *described
	}
	for _, parent := range stage.Parents {
		event.Parents = append(event.Parents, parent.state.id)
	}
	s.post(event)
}

// listener takes events on a goroutine of its own, so that a slow one holds up no job.
type listener struct {
	queue  []Event
	wake   sync.Cond
	closed bool
	done   chan struct{}
}

// Listen passes all later events to take, in order. Stop returns once those before it have been taken.
func (s *Scheduler) Listen(take func(Event)) (stop func()) {
	l := &listener{done: make(chan struct{})}
	l.wake.L = &s.mu
	s.event(func() { s.listeners = append(s.listeners, l) })
	go func() {
		defer close(l.done)
		for events := l.next(); len(events) > 0; events = l.next() {
			for _, event := range events {
				take(event)
			}
		}
	}()
	return func() { s.stopListener(l) }
}

// next waits for events, and returns none once the listener is stopped.
func (l *listener) next() (events []Event) {
	l.wake.L.Lock()
	defer l.wake.L.Unlock()
	for len(l.queue) == 0 && !l.closed {
		l.wake.Wait()
	}
	events, l.queue = l.queue, nil
	return events
}

func (s *Scheduler) stopListener(l *listener) {
	s.event(func() {
		s.listeners, l.closed = without(s.listeners, l), true
		l.wake.Signal()
	})
	<-l.done
}

func (s *Scheduler) post(event Event) {
	if len(s.listeners) > 0 {
		event.Time = time.Now()
	}
	for _, l := range s.listeners {
		l.queue = append(l.queue, event)
		l.wake.Signal()
	}
}

package scheduler

import (
	"sync"
	"time"
)

// EventKind is what has happened.
type EventKind string

// The kinds of event.
const (
	JobStarted   EventKind = "job started"
	StageStarted EventKind = "stage started"
	TaskEnded    EventKind = "task ended"
	StageEnded   EventKind = "stage ended"
	JobEnded     EventKind = "job ended"
)

// Event is a step of a job.
type Event struct {
	Kind EventKind
	Time time.Time
	// Job counts from 1. A stage that several jobs need belongs to the first.
	Job int64
	// Stage is the last one in a job's own events.
	Stage int64
	// Partitions counts those that a stage has to compute or has computed, or those that a task claimed.
	Partitions int
	Executor   string // of a task
	// Err is why a job or task failed, or context.Canceled for a stage that did not complete.
	Err error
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

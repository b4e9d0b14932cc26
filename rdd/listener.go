package rdd

import "github.com/gosql/gosql/internal/scheduler"

// Event is a step of a job: its Kind, Time, Job, Stage, Partitions, Executor and Err.
type Event = scheduler.Event

// EventKind is what has happened.
type EventKind = scheduler.EventKind

// The kinds of event. A stage whose output exists is skipped, and has none.
const (
	JobStarted   = scheduler.JobStarted
	StageStarted = scheduler.StageStarted
	TaskEnded    = scheduler.TaskEnded
	StageEnded   = scheduler.StageEnded
	JobEnded     = scheduler.JobEnded
)

// Listen passes the events of all jobs to a listener, in order, on a goroutine of its own.
// Stop and Context.Stop wait until it has had those before them, so it must call neither.
func (c *Context) Listen(listener func(Event)) (stop func()) { return c.scheduler.Listen(listener) }

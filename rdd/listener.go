package rdd

import (
	"cmp"
	"context"

	"github.com/gosql/gosql/internal/scheduler"
)

// Event is a step of a job: its Kind, Time, Job, Stage, Task, Partitions, Executor and Err. The start of a job
// or stage has its Name, Place and Parents. The end of a task has its ShuffleRead, ShuffleWritten and Spilled bytes.
type Event = scheduler.Event

// EventKind is what has happened.
type EventKind = scheduler.EventKind

// The kinds of event. A stage whose output exists is skipped, and has none.
const (
	JobStarted     = scheduler.JobStarted
	StageStarted   = scheduler.StageStarted
	TaskStarted    = scheduler.TaskStarted
	PartitionEnded = scheduler.PartitionEnded
	TaskEnded      = scheduler.TaskEnded
	StageEnded     = scheduler.StageEnded
	JobEnded       = scheduler.JobEnded
)

// Listen passes the events of all jobs to a listener, in order, on a goroutine of its own.
// Stop and Context.Stop wait until it has had those before them, so it must call neither.
func (c *Context) Listen(listener func(Event)) (stop func()) { return c.scheduler.Listen(listener) }

// WithJobGroup returns a context whose jobs start with that Group in their events.
func WithJobGroup(ctx context.Context, group string) context.Context {
	return scheduler.WithGroup(ctx, group)
}

// CancelJob makes the action of a running job return cause. Events have the job's number.
func (c *Context) CancelJob(job int64, cause error) {
	c.scheduler.Cancel(job, cmp.Or(cause, context.Canceled))
}

// Executor is a place to run tasks: its ID, Host and number of Slots.
type Executor = scheduler.Executor

// Executors returns the places where tasks can run now.
func (c *Context) Executors() []Executor { return c.scheduler.Executors() }

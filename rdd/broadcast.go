package rdd

import "github.com/gosql/gosql/internal/scheduler"

// Broadcast is a value that all tasks share and none changes. Each process has one copy.
type Broadcast[T any] struct {
	shared  *scheduler.Broadcast
	context *Context `codec:"-"`
}

// Broadcast shares a value with tasks, until it is released or unreachable.
func (c *Context) Broadcast[T any](value T) *Broadcast[T] {
	return &Broadcast[T]{shared: c.scheduler.Broadcast(&value), context: c}
}

// Value returns the value. After Release it panics, which fails a task's job.
func (b *Broadcast[T]) Value() T {
	value, ok := b.shared.Value().(*T)
	if !ok {
		panic("a broadcast is used after its release")
	}
	return *value
}

// Release drops the value in every process. Only the driver calls it.
func (b *Broadcast[T]) Release() { b.context.scheduler.ReleaseBroadcast(b.shared) }

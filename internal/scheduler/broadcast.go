package scheduler

import (
	"context"
	"runtime"
	"sync/atomic"
	"weak"

	"github.com/gosql/gosql/internal/codec"
)

// Broadcast is a value that all tasks share. A stage that travels carries only its id.
type Broadcast struct {
	ID    int64
	value atomic.Pointer[any]
}

// NewBroadcast returns a process's copy of the broadcast with an id. A nil value is one that has been released.
func NewBroadcast(id int64, value any) *Broadcast {
	b := &Broadcast{ID: id}
	b.value.Store(&value)
	return b
}

// Value returns the value, or nil once it has been released.
func (b *Broadcast) Value() any {
	if value := b.value.Load(); value != nil {
		return *value
	}
	return nil
}

func (b *Broadcast) Proxy() codec.Proxy { return broadcastID(b.ID) }

type broadcastID int64

type finderKey struct{}

func (id broadcastID) Restore(ctx context.Context) (any, error) {
	return ctx.Value(finderKey{}).(func(int64) (*Broadcast, error))(int64(id))
}

// WithBroadcasts returns the context in which to decode what may refer to broadcasts.
func WithBroadcasts(ctx context.Context, find func(id int64) (*Broadcast, error)) context.Context {
	return context.WithValue(ctx, finderKey{}, find)
}

// Broadcast shares a value until it is released or unreachable.
func (s *Scheduler) Broadcast(value any) *Broadcast {
	b := NewBroadcast(s.lastID.Add(1), value)
	if !s.inProcess {
		s.broadcasts.Store(b.ID, weak.Make(b))
		runtime.AddCleanup(b, s.forgetBroadcast, b.ID)
	}
	return b
}

// FindBroadcast returns the broadcast that an executor asks for.
func (s *Scheduler) FindBroadcast(id int64) *Broadcast {
	if entry, ok := s.broadcasts.Load(id); ok {
		if b := entry.(weak.Pointer[Broadcast]).Value(); b != nil {
			return b
		}
	}
	return NewBroadcast(id, nil)
}

// ReleaseBroadcast drops the value here and on the executors.
func (s *Scheduler) ReleaseBroadcast(b *Broadcast) {
	b.value.Store(nil)
	s.forgetBroadcast(b.ID)
}

func (s *Scheduler) forgetBroadcast(id int64) {
	if _, ok := s.broadcasts.LoadAndDelete(id); ok {
		s.backend.Forget(id)
	}
}

// Holder is a broadcast's value of which each process fills its own copy.
type Holder interface {
	// FreeCopy is called when an executor forgets the broadcast.
	FreeCopy()
}

// Keeper is a Holder of persisted partitions.
type Keeper interface {
	// KeptOn tells the driver's copy what an executor's has.
	KeptOn(executor string, kept Kept)
}

// Kept is a partition that an executor has put in its copy of a Keeper.
type Kept struct {
	Broadcast int64
	Partition int
	Bytes     int64
}

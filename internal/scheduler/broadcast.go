package scheduler

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"weak"
)

// Broadcast is a value that all tasks share. A stage that travels carries only its id.
type Broadcast struct {
	ID    int64
	value atomic.Pointer[any]
}

// NewBroadcast returns a process's copy of the broadcast with an id.
func NewBroadcast(id int64, value any) *Broadcast {
	b := &Broadcast{ID: id}
	b.value.Store(&value)
	return b
}

// Value returns the value, or an error once it has been released.
func (b *Broadcast) Value() (any, error) {
	if value := b.value.Load(); value != nil {
		return *value, nil
	}
	return nil, errReleased(b.ID)
}

func errReleased(id int64) error { return fmt.Errorf("broadcast %d is used after its release", id) }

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
func (s *Scheduler) FindBroadcast(id int64) (*Broadcast, error) {
	if entry, ok := s.broadcasts.Load(id); ok {
		if b := entry.(weak.Pointer[Broadcast]).Value(); b != nil {
			return b, nil
		}
	}
	return nil, errReleased(id)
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

// Package memory shares one memory budget among everything that buffers rows.
//
// An operator grows its Reservation before, or just after, it allocates. When
// the budget refuses, the operator moves what it holds to a scratch file.
// Finished data that only waits for its reader is offered to the budget, which
// spills it rather than refuse a running operator.
package memory

import (
	"container/list"
	"sync"
	"sync/atomic"
)

// Budget is the memory of one process. It is safe for concurrent use.
type Budget struct {
	limit               int64
	scratch             string
	used                atomic.Int64
	spilled, unreported atomic.Int64

	mu   sync.Mutex
	idle list.List // of Spiller, oldest first

	wholeTurn  chan struct{} // full while there is a wholeOwner
	wholeOwner any
}

// Spiller is finished data that can move to disk at any time, from any goroutine.
type Spiller interface {
	// Spill releases the data's reservation. If that fails, the data stays in memory.
	Spill() error
}

// NewBudget returns a budget of limit bytes that spills into the folder scratch.
func NewBudget(limit int64, scratch string) *Budget {
	return &Budget{limit: limit, scratch: scratch, wholeTurn: make(chan struct{}, 1)}
}

// Limit returns the size of the budget in bytes.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes reserved now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Spilled returns the bytes ever written to scratch files.
func (b *Budget) Spilled() int64 { return b.spilled.Load() }

// NewlySpilled returns the bytes written to scratch files since it was last called.
func (b *Budget) NewlySpilled() int64 { return b.unreported.Swap(0) }

// Offer lets the budget spill s, once, until withdraw is called. A Spill that
// has begun may still be running when withdraw returns.
func (b *Budget) Offer(s Spiller) (withdraw func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	entry := b.idle.PushBack(s)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.idle.Remove(entry)
	}
}

func (b *Budget) takeIdle(spared func(Spiller) bool) Spiller {
	b.mu.Lock()
	defer b.mu.Unlock()
	for entry := b.idle.Front(); entry != nil; entry = entry.Next() {
		if idle := entry.Value.(Spiller); spared == nil || !spared(idle) {
			b.idle.Remove(entry)
			return idle
		}
	}
	return nil
}

func (b *Budget) take(bytes int64, spared func(Spiller) bool) bool {
	for b.used.Add(bytes) > b.limit {
		b.used.Add(-bytes)
		// The refused operator spills next, and so reports a failing disk itself.
		if idle := b.takeIdle(spared); idle == nil || idle.Spill() != nil {
			return false
		}
	}
	return true
}

// Reservation is one holder's part of a Budget. It belongs to one goroutine at a time.
type Reservation struct {
	budget *Budget
	bytes  int64
	spared func(Spiller) bool
}

// Reserve returns an empty reservation.
func (b *Budget) Reserve() *Reservation { return &Reservation{budget: b} }

// ReserveSparing returns an empty reservation that never grows at the cost of some of the offered data.
func (b *Budget) ReserveSparing(spared func(Spiller) bool) *Reservation {
	return &Reservation{budget: b, spared: spared}
}

// Bytes returns the size of the reservation.
func (r *Reservation) Bytes() int64 { return r.bytes }

// TryResize sets the size of the reservation, and reports false if the budget cannot hold it.
func (r *Reservation) TryResize(bytes int64) bool {
	if bytes <= r.bytes {
		r.Resize(bytes)
	} else if r.budget.take(bytes-r.bytes, r.spared) {
		r.bytes = bytes
	}
	return r.bytes == bytes
}

// Resize sets the size of the reservation even past the limit: for the least that a task needs to go on.
func (r *Reservation) Resize(bytes int64) {
	r.budget.used.Add(bytes - r.bytes)
	r.bytes = bytes
}

// Insist is Resize that first spills what is offered, if that is needed to make room.
func (r *Reservation) Insist(bytes int64) {
	if !r.TryResize(bytes) {
		r.Resize(bytes)
	}
}

// Release gives everything back. The reservation can grow again.
func (r *Reservation) Release() { r.Resize(0) }

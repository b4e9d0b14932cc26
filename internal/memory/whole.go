package memory

import (
	"context"
	"fmt"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Whole is the right to hold something large that cannot be spilled, such as one group's array.
// One owner has it at a time, so that many tasks cannot together take more memory than there is.
type Whole struct {
	reservation *Reservation
	what        string
	nested      bool
}

// MostWhole returns the most bytes that a Whole may hold.
func (b *Budget) MostWhole() int64 { return max(b.limit/4*3, 64<<20) }

// HoldWhole waits until no other owner has a Whole. An owner is a task, which must not wait for another until Release.
func (b *Budget) HoldWhole[T any](ctx context.Context, owner *T, what string) (*Whole, error) {
	w := &Whole{reservation: b.Reserve(), what: what}
	b.mu.Lock()
	w.nested = b.wholeOwner == any(owner)
	b.mu.Unlock()
	if w.nested {
		return w, nil
	}
	select {
	case b.wholeTurn <- struct{}{}:
		b.setWholeOwner(owner)
		return w, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (b *Budget) setWholeOwner(owner any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.wholeOwner = owner
}

// Resize reserves bytes, or says that they are too many.
func (w *Whole) Resize(bytes int64) error {
	if budget := w.reservation.budget; bytes > budget.MostWhole() {
		return budget.ErrTooLarge(w.what)
	}
	w.reservation.Insist(bytes)
	return nil
}

// Release gives up the memory and the turn. It is called once.
func (w *Whole) Release() {
	if w.reservation.Release(); !w.nested {
		w.reservation.budget.setWholeOwner(nil)
		<-w.reservation.budget.wholeTurn
	}
}

// ErrTooLarge is the error of something that needs more than MostWhole.
func (b *Budget) ErrTooLarge(what string) error {
	size := func(bytes int64) string { return fmt.Sprint(bytes>>20, " MiB") }
	return sqlerr.New("UNABLE_TO_ACQUIRE_MEMORY", "There is no room for %s, which cannot be spilled: it needs more than %s. "+
		"Raise spark.driver.memory, or on a cluster spark.executor.memory.", what, size(b.MostWhole()))
}

package rdd

import "github.com/gosql/gosql/internal/scheduler"

// Orderless is a Source or Shuffler that may say that what its partitions get does not depend on the
// order of its input. When an executor is lost, a stage made only of such runs again for the lost
// partitions alone. After any other, what has been made of its output is computed again too.
type Orderless interface{ IgnoresOrder() bool }

// IgnoresOrder reports whether a step is Orderless, and says so.
func IgnoresOrder(step any) bool {
	orderless, ok := step.(Orderless)
	return ok && orderless.IgnoresOrder()
}

func (*transformed[T, U]) IgnoresOrder() bool { return true }
func (sameAs) IgnoresOrder() bool             { return true }
func (*union[T]) IgnoresOrder() bool          { return true }
func (*coalesced) IgnoresOrder() bool         { return true }
func (*product[T, U]) IgnoresOrder() bool     { return true }
func (shuffled[U]) IgnoresOrder() bool        { return true }
func (s *merged[T]) IgnoresOrder() bool       { return IgnoresOrder(s.merger) }

// Groups are left out, as a function could pick a group's first value.
func (reducing[K, V]) IgnoresOrder() bool     { return true }
func (pairScan[K, V]) IgnoresOrder() bool     { return true }
func (innerJoin[K, V, W]) IgnoresOrder() bool { return true }
func (leftJoin[K, V, W]) IgnoresOrder() bool  { return true }
func (rightJoin[K, V, W]) IgnoresOrder() bool { return true }
func (fullJoin[K, V, W]) IgnoresOrder() bool  { return true }
func (elementMerger) IgnoresOrder() bool      { return true }
func (sorting[T]) IgnoresOrder() bool         { return true }

func (s recordShuffler[T]) IgnoresOrder() bool { return IgnoresOrder(s.sinks) }
func (keyedStart[T, K]) IgnoresOrder() bool    { return true }
func (rangeStart[T, K]) IgnoresOrder() bool    { return true }

// erratic is a step that may give other elements for the very same input.
type erratic interface{ isErratic() bool }

func isErratic(step any) bool {
	e, ok := step.(erratic)
	return ok && e.isErratic()
}

func (s *passed) isErratic() bool { return isErratic(s.pass) }
func (piping) isErratic() bool    { return true }

// ErrInputChanged fails a job on a pinned RDD.
var ErrInputChanged = scheduler.ErrInputChanged

// Pin is for several jobs whose results must add up. Its zero value is ready.
type Pin struct{ versions scheduler.Pin }

// Pinned returns r's elements. A job that reads them fails with ErrInputChanged if the first
// job of that pin read shuffle output which has since been lost, and cannot be made the same again.
func Pinned[T any](r *RDD[T], pin *Pin) *RDD[T] {
	return New(r.context, pinned[T]{pinning{sameAs{r}, pin}})
}

type pinning struct {
	sameAs
	pin *Pin `codec:"-"`
}

func (p pinning) heldBy() *scheduler.Pin { return &p.pin.versions }

type pinned[T any] struct{ pinning }

func (p pinned[T]) Open(task *Task) (Reader[T], error) { return p.parent.(*RDD[T]).Open(task) }

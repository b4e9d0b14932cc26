package rdd

import (
	"sync"

	"github.com/gosql/gosql/internal/scheduler"
)

// Accumulator is a total that tasks add to and the driver reads. What a partition of a
// stage adds counts once, when its task has succeeded, however often it is tried.
// An action that computes the same elements again adds again.
type Accumulator[T any] struct {
	shared  *scheduler.Broadcast // of a *total[T]
	context *Context             `codec:"-"`
}

// total has its value only on the driver.
type total[T any] struct {
	zero     T
	add      function[func(T, T) T]
	mu       sync.Mutex
	value    T    `codec:"-"`
	onDriver bool `codec:"-"`
}

// Accumulator returns a total that begins at zero. Add must be associative and
// commutative, with zero as its identity. It may change its first argument.
func (c *Context) Accumulator[T any](zero T, add func(T, T) T) *Accumulator[T] {
	t := &total[T]{zero: mustCopy(zero), add: userFunction(add), value: mustCopy(zero), onDriver: true}
	return &Accumulator[T]{shared: c.scheduler.Broadcast(t), context: c}
}

// Counter returns an accumulator that sums numbers.
func (c *Context) Counter() *Accumulator[int64] { return c.Accumulator(0, sum) }

func sum(a, b int64) int64 { return a + b }

// mustCopy panics on a value that has no end, such as a slice that holds itself.
func mustCopy[T any](value T) T {
	value, err := copyOf(value)
	if err != nil {
		panic(err)
	}
	return value
}

// Add adds a value: in a task, in a goroutine that a task waits for, or on the driver.
func (a *Accumulator[T]) Add(value T) {
	t := a.shared.Value().(*total[T])
	tally := scheduler.CurrentTally()
	if tally == nil {
		t.merge(value)
		return
	}
	tally.Change(a.shared.ID,
		func() scheduler.Update { return &addition[T]{a.shared, mustCopy(t.zero)} },
		func(update scheduler.Update) {
			added := update.(*addition[T])
			added.value = t.add.call(added.value, value)
		})
}

func (t *total[T]) merge(value T) {
	if !t.onDriver {
		panic("an accumulator is added to on an executor, but outside a task or under other profiler labels than the task's")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.value = t.add.call(t.value, value)
}

// Value returns a copy of the total, with the tasks that have ended. Only the driver may call it.
func (a *Accumulator[T]) Value() T {
	if a.context == nil || scheduler.CurrentTally() != nil {
		panic("a task asks for an accumulator's value, which only the driver has")
	}
	if err := a.context.scheduler.ApplyUpdates(); err != nil {
		panic(err)
	}
	t := a.shared.Value().(*total[T])
	t.mu.Lock()
	defer t.mu.Unlock()
	return mustCopy(t.value)
}

// addition is what a task added while it was on one partition.
type addition[T any] struct {
	shared *scheduler.Broadcast
	value  T
}

func (a *addition[T]) Apply() { a.shared.Value().(*total[T]).merge(a.value) }

// Package parallel shares work that is no stage, such as making a join's table, among goroutines.
package parallel

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Crew is the most goroutines that work at once. The caller is one of them, and gets the panic of any other.
type Crew int

// Try does n pieces of work in about their order, and returns the error of the first that fails.
// Each goroutine gets a worker of its own.
func (c Crew) Try(n int, newWorker func() func(piece int) error) error {
	failures := make([]error, n)
	var claimed atomic.Int64
	run := func(work func(piece int) error) {
		defer claimed.Store(int64(n))
		for i := int(claimed.Add(1)) - 1; i < n; i = int(claimed.Add(1)) - 1 {
			if failures[i] = work(i); failures[i] != nil {
				return
			}
		}
	}
	var others sync.WaitGroup
	var panicked atomic.Pointer[string]
	defer others.Wait()
	for range min(n, int(c)) - 1 {
		work := newWorker()
		others.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panicked.Store(new(fmt.Sprintf("%v\n\n%s", value, debug.Stack())))
				}
			}()
			run(work)
		})
	}
	if n > 0 {
		run(newWorker())
	}
	if others.Wait(); panicked.Load() != nil {
		panic(*panicked.Load())
	}
	return cmp.Or(failures...)
}

// Each is Try for work that cannot fail and needs no scratch space.
func (c Crew) Each(n int, do func(piece int)) {
	c.Ranges(n, 1, func() func(int, int) { return func(piece, _ int) { do(piece) } })
}

// Ranges cuts the numbers below n into ranges of a size, and gives each to a worker.
func (c Crew) Ranges(n, size int, newWorker func() func(start, end int)) {
	_ = c.Try((n+size-1)/size, func() func(int) error {
		work := newWorker()
		return func(piece int) error {
			work(piece*size, min((piece+1)*size, n))
			return nil
		}
	})
}

// Split is Ranges for cheap work on each element of an array.
func (c Crew) Split(n int, do func(start, end int)) {
	const elements = 1 << 15
	c.Ranges(n, elements, func() func(int, int) { return do })
}

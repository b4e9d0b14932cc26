package planner

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/rdd"
)

// Cache is the rows of a plan, computed when they are first read and then kept like a
// shuffle's: in memory while the budget allows, and on disk after that. It is safe for concurrent use.
type Cache struct {
	planner  Planner
	name     string
	analyzed plan.Node
	rows     func() float64
	held     atomic.Pointer[Kept]

	turn    chan struct{} // held while the fields below are used, perhaps for a whole job
	kept    *rdd.RDD[*vector.Batch]
	free    func()
	readers int
	dropped bool
}

// Cache returns a cache of an analyzed plan, which computes nothing yet.
func (p Planner) Cache(name string, analyzed plan.Node) *Cache {
	p.Description = "Caching " + name
	c := &Cache{planner: p, name: name, analyzed: analyzed, turn: make(chan struct{}, 1), rows: sync.OnceValue(func() float64 {
		return estimate.New(context.Background(), false).Size(analyzed).Rows
	})}
	if p.Watcher != nil {
		p.Watcher.Cached(c)
	}
	return c
}

// Kept is what a cache holds.
type Kept struct {
	Name       string
	Partitions int
	Bytes      int64
}

// Kept returns nil while the cache holds nothing.
func (c *Cache) Kept() *Kept { return c.held.Load() }

func (c *Cache) String() string { return "Cached " + c.name }
func (c *Cache) Rows() float64  { return c.rows() }

func (c *Cache) Acquire(ctx context.Context) (*rdd.RDD[*vector.Batch], func(), error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	if c.kept == nil {
		optimized, err := c.planner.Optimize(ctx, c.analyzed)
		if err != nil {
			return nil, nil, err
		}
		err = c.planner.run(ctx, optimized, func(_ context.Context, query *exec.Query, rows exec.Rows) (err error) {
			var bytes int64
			if c.kept, bytes, c.free, err = query.Keep(rows); err == nil {
				c.held.Store(&Kept{Name: c.name, Partitions: c.kept.NumPartitions(), Bytes: bytes})
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	c.readers++
	return c.kept, func() { c.change(func() { c.readers-- }) }, nil
}

// Drop frees the rows once no query reads them. A later reader computes them anew.
func (c *Cache) Drop() { c.change(func() { c.dropped = true }) }

func (c *Cache) change(edit func()) {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	if edit(); c.dropped && c.readers == 0 && c.kept != nil {
		c.free()
		c.kept = nil
		c.held.Store(nil)
	}
}

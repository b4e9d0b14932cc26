package rdd

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gosql/gosql/internal/blocks"
	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
)

// StorageLevel says where an RDD keeps the partitions that have been computed.
type StorageLevel string

// The storage levels. Partitions are kept encoded, so each reader gets a copy of its own.
const (
	NotPersisted StorageLevel = ""
	// MemoryOnly computes again what does not fit the memory budget, or was evicted from it.
	MemoryOnly StorageLevel = "MEMORY_ONLY"
	// MemoryAndDisk moves that to a scratch file.
	MemoryAndDisk StorageLevel = "MEMORY_AND_DISK"
	DiskOnly      StorageLevel = "DISK_ONLY"
)

var memoryAndDisk = blocks.Places{Memory: true, Disk: true}

var placesOf = map[StorageLevel]blocks.Places{MemoryOnly: {Memory: true}, MemoryAndDisk: memoryAndDisk, DiskOnly: {Disk: true}}

// cache is how one RDD is persisted. As a broadcast, its store exists once in each process.
type cache struct {
	level StorageLevel
	store *scheduler.Broadcast
	free  func() `codec:"-"`
}

// Persist makes r keep each partition when it is next computed, and returns r. They
// are kept until Unpersist, another level, Context.Stop, or r becomes unreachable.
func (r *RDD[T]) Persist(level StorageLevel) *RDD[T] {
	if level != r.StorageLevel() {
		r.persist(level)
	}
	return r
}

func (r *traits) persist(level StorageLevel) {
	var c *cache
	if level != NotPersisted {
		store := &cacheStore{}
		c = &cache{level: level, store: r.context.scheduler.Broadcast(store)}
		operation, place := r.made.byUser()
		if name := r.name.Load(); name != nil {
			operation = *name
		}
		listed := &r.context.persisted
		listed.Store(store, Persisted{Name: operation, Place: place, Level: level})
		c.free = r.context.hold(c, func() {
			listed.Delete(store)
			store.FreeCopy()
		})
	}
	if old := r.cache.Swap(c); old != nil {
		r.context.scheduler.ReleaseBroadcast(old.store)
		old.free()
	}
}

// Cache is Persist(MemoryOnly).
func (r *RDD[T]) Cache() *RDD[T] { return r.Persist(MemoryOnly) }

// Unpersist frees the partitions that r keeps, in every process.
func (r *RDD[T]) Unpersist() { r.Persist(NotPersisted) }

// StorageLevel returns what Persist gave.
func (r *RDD[T]) StorageLevel() StorageLevel {
	if c := r.cache.Load(); c != nil {
		return c.level
	}
	return NotPersisted
}

// Persisted is an RDD that keeps its partitions, and what it holds.
type Persisted struct {
	Name, Place            string
	Level                  StorageLevel
	Partitions             int
	MemoryBytes, DiskBytes int64 // in the driver's process
	ExecutorBytes          int64 // that other processes have kept, and may have evicted since
}

// Persisted lists the RDDs that have a storage level, in no set order.
func (c *Context) Persisted() (all []Persisted) {
	alive := map[string]bool{}
	for _, e := range c.Executors() {
		alive[e.ID] = true
	}
	for store, named := range c.persisted.Range {
		p := named.(Persisted)
		store.(*cacheStore).measure(&p, alive)
		all = append(all, p)
	}
	return all
}

// open returns a reader that asks the source only for the partitions that are not kept.
func (c *cache) open(source func(*Task) (Reader[span], error), element reflect.Type, task *Task) (Reader[span], error) {
	places, known := placesOf[c.level]
	if !known {
		return nil, fmt.Errorf("%q is no storage level; use %s, %s or %s", c.level, MemoryOnly, MemoryAndDisk, DiskOnly)
	}
	// It may have been unpersisted after the stage had left the driver.
	if store, ok := c.store.Value().(*cacheStore); ok {
		if blocks := store.blocksFor(task); blocks != nil {
			return &cachedReader{source: source, task: task, id: c.store.ID, store: blocks, places: places, pager: codec.NewPager(element)}, nil
		}
	}
	return source(task)
}

type cachedReader struct {
	source func(*Task) (Reader[span], error)
	input  Reader[span] // nil until a partition is missing
	task   *Task
	id     int64
	store  *blocks.Store
	places blocks.Places
	pager  *codec.Pager
}

func (r *cachedReader) Compute(partition int, emit func([]span) error) error {
	if found, err := r.store.Read(partition, r.pager.Decoding(oneByOne(emit))); found {
		return err
	}
	if r.input == nil {
		input, err := r.source(r.task)
		if err != nil {
			return err
		}
		r.input = input
	}
	block := r.store.Begin(partition, r.places, r.task.Budget())
	defer block.Abort()
	// A reader that stops early, such as Take, must see what later ones will: the block is still filled.
	var ended error
	kept := scheduler.Kept{Broadcast: r.id, Partition: partition}
	keep := func(page []byte) error {
		kept.Bytes += int64(len(page))
		return block.Append(page)
	}
	err := r.input.Compute(partition, unlessCancelled(r.task, func(chunk []span) error {
		if block.Keeping() {
			if err := r.pager.Encode(chunk[0], keep); err != nil {
				return err
			}
		}
		if ended == nil {
			ended = emit(chunk)
		}
		if errors.Is(ended, errLoopEnded) && block.Keeping() {
			return nil
		}
		return ended
	}))
	if err != nil {
		return err
	}
	if block.Keeping() {
		r.task.run.Kept = append(r.task.run.Kept, kept)
	}
	block.Commit()
	return ended
}

func (r *cachedReader) Close() error {
	if r.input == nil {
		return nil
	}
	return r.input.Close()
}

package rdd

import (
	"sync"

	"github.com/gosql/gosql/internal/blocks"
	"github.com/gosql/gosql/internal/scheduler"
)

// cacheStore is the partitions of a persisted RDD in one process.
type cacheStore struct {
	mu     sync.Mutex
	blocks *blocks.Store      `codec:"-"` // nil until a task needs it
	madeOf scheduler.Versions `codec:"-"` // the shuffle output behind the blocks
	freed  bool               `codec:"-"`
	// elsewhere is the driver's record of the executors' copies, by partition.
	elsewhere map[int]keptPartition `codec:"-"`
}

type keptPartition struct {
	executor string
	bytes    int64
}

// blocksFor drops what was made of shuffle output that has changed since. It returns nil for a task that is behind.
func (s *cacheStore) blocksFor(task *Task) *blocks.Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	order := s.madeOf.Compare(task.run.Inputs)
	if s.freed || order < 0 {
		return nil
	}
	if s.blocks == nil || order > 0 {
		s.release()
		s.blocks, s.madeOf = &blocks.Store{}, scheduler.VersionsOf(task.run.Inputs)
	}
	return s.blocks
}

func (s *cacheStore) release() {
	if s.blocks != nil {
		s.blocks.Release()
	}
}

func (s *cacheStore) FreeCopy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.freed = true
	s.release()
}

func (s *cacheStore) KeptOn(executor string, kept scheduler.Kept) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.elsewhere == nil {
		s.elsewhere = map[int]keptPartition{}
	}
	s.elsewhere[kept.Partition] = keptPartition{executor, kept.Bytes}
}

// keeperOf returns the location of the executor that last kept a partition, if any did.
func (c *cache) keeperOf(partition int) []string {
	if c == nil {
		return nil
	}
	if s, ok := c.store.Value().(*cacheStore); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		if kept, ok := s.elsewhere[partition]; ok {
			return []string{scheduler.OnExecutor(kept.executor)}
		}
	}
	return nil
}

func (s *cacheStore) measure(p *Persisted, alive map[string]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.blocks != nil {
		p.Partitions, p.MemoryBytes, p.DiskBytes = s.blocks.Size()
	}
	for _, kept := range s.elsewhere {
		if alive[kept.executor] {
			p.Partitions++
			p.ExecutorBytes += kept.bytes
		}
	}
}

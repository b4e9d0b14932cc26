// Package blocks keeps numbered sequences of pages, such as the partitions of a
// persisted RDD, in a memory budget and in one scratch file.
//
// A finished block is offered to the budget, which evicts the one that was used
// longest ago. Blocks of one store never evict each other: a loop over more
// than fits would otherwise always lose the block that it needs next.
package blocks

import (
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/gosql/gosql/internal/memory"
)

// Places says where a block may lie.
type Places struct{ Memory, Disk bool }

// Store holds blocks. Its zero value is ready, and it is safe for concurrent use.
type Store struct {
	mu       sync.Mutex // never held while a reservation grows, as that evicts from other stores
	blocks   map[int]*block
	file     *memory.ScratchFile
	readers  int
	released bool
}

// block has all its pages in memory, or all on disk.
type block struct {
	store       *Store
	id          int
	places      Places
	budget      *memory.Budget
	reservation *memory.Reservation
	pages       [][]byte
	extents     []memory.Extent
	withdraw    func() // nil unless it is offered
}

// Writer fills one block. It belongs to one goroutine, which ends it with Commit or Abort.
type Writer struct {
	block *block // nil once it is ended or given up
}

// Begin starts a block, which nobody sees before Commit.
func (s *Store) Begin(id int, places Places, budget *memory.Budget) *Writer {
	reservation := budget.ReserveSparing(func(offered memory.Spiller) bool {
		other, ok := offered.(*block)
		return ok && other.store == s
	})
	return &Writer{&block{store: s, id: id, places: places, budget: budget, reservation: reservation}}
}

// Keeping reports false once a block has turned out to fit none of its places.
func (w *Writer) Keeping() bool { return w.block != nil }

// Append adds a copy of a page.
func (w *Writer) Append(page []byte) error {
	b := w.block
	switch {
	case b == nil:
	case b.places.Memory && b.reservation.TryResize(b.reservation.Bytes()+int64(len(page))):
		b.pages = append(b.pages, bytes.Clone(page))
	case b.places.Disk:
		b.store.mu.Lock()
		defer b.store.mu.Unlock()
		b.pages = append(b.pages, page)
		return b.moveToDisk()
	default:
		w.Abort()
	}
	return nil
}

// Commit adds the block to the store, unless another of its number came first.
func (w *Writer) Commit() {
	b := w.block
	if b == nil {
		return
	}
	s := b.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.released || s.blocks[b.id] != nil {
		w.Abort()
		return
	}
	if s.blocks == nil {
		s.blocks = map[int]*block{}
	}
	s.blocks[b.id], w.block = b, nil
	b.touch()
}

// Abort drops the block. After Commit it does nothing.
func (w *Writer) Abort() {
	if w.block != nil {
		w.block.freeMemory()
		w.block = nil
	}
}

// touch makes the block the last to be evicted.
func (b *block) touch() {
	if b.withdraw != nil {
		b.withdraw()
	}
	if len(b.pages) > 0 {
		b.withdraw = b.budget.Offer(b)
	}
}

func (b *block) freeMemory() {
	b.pages = nil
	b.touch()
	b.reservation.Release()
}

// moveToDisk leaves the pages in memory if it fails.
func (b *block) moveToDisk() (err error) {
	s := b.store
	if s.file == nil && !s.released {
		if s.file, err = b.budget.NewScratchFile(); err != nil {
			return err
		}
	}
	extents := b.extents
	for i := 0; i < len(b.pages) && !s.released; i++ {
		extent, err := s.file.Append(b.pages[i])
		if err != nil {
			return err
		}
		extents = append(extents, extent)
	}
	b.extents, b.places.Memory = extents, false
	b.freeMemory()
	return nil
}

// Spill evicts the block.
func (b *block) Spill() error {
	s := b.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.places.Disk {
		return b.moveToDisk()
	}
	if s.blocks[b.id] == b {
		delete(s.blocks, b.id)
	}
	b.freeMemory()
	return nil
}

// Read passes on the pages of a block, each valid until use returns, and reports whether the store has it.
func (s *Store) Read(id int, use func(page []byte) error) (found bool, err error) {
	s.mu.Lock()
	b := s.blocks[id]
	if b == nil {
		s.mu.Unlock()
		return false, nil
	}
	pages, extents, file := b.pages, b.extents, s.file
	b.touch()
	s.readers++
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.readers--
		s.discardIfUnused()
	}()
	for _, page := range pages {
		if err := use(page); err != nil {
			return true, err
		}
	}
	var page []byte
	for _, extent := range extents {
		page = memory.Resize(page, int(extent.Length))
		if _, err := io.ReadFull(file.Open(extent), page); err != nil {
			return true, fmt.Errorf("cannot read spilled data: %w", err)
		}
		if err := use(page); err != nil {
			return true, err
		}
	}
	return true, nil
}

// Size returns the number of blocks, and their bytes in each place.
func (s *Store) Size() (blocks int, inMemory, onDisk int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.blocks {
		inMemory += b.reservation.Bytes()
		for _, extent := range b.extents {
			onDisk += extent.Length
		}
	}
	return len(s.blocks), inMemory, onDisk
}

// Release drops all blocks, and keeps no later ones. Reads that have begun go on.
func (s *Store) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.blocks {
		b.freeMemory()
	}
	s.blocks, s.released = nil, true
	s.discardIfUnused()
}

func (s *Store) discardIfUnused() {
	if s.released && s.readers == 0 && s.file != nil {
		s.file.Discard()
		s.file = nil
	}
}

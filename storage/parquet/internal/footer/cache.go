package footer

import (
	"container/list"
	"context"
	"sync"
	"unsafe"

	"github.com/gosql/gosql/storage"
)

// Cache keeps the footers used last. It is safe for concurrent use.
type Cache struct {
	// Limit is about the most bytes that it holds.
	Limit int64

	mu      sync.Mutex
	used    int64
	entries map[storage.FileInfo]*list.Element
	recent  list.List // of cached, latest first
}

type cached struct {
	file   storage.FileInfo
	footer *Footer
	size   int64
}

// Get returns the footer of a listed file. A file that has changed is listed differently, and so is read anew.
func (c *Cache) Get(ctx context.Context, info storage.FileInfo) (*Footer, error) {
	if footer := c.find(info); footer != nil {
		return footer, nil
	}
	file, err := storage.Open(ctx, info)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	footer, err := Read(ctx, file, info.Size)
	if err == nil {
		c.add(cached{file: info, footer: footer, size: footer.size(info.Size)})
	}
	return footer, err
}

// size estimates the memory that f takes. Its names and bounds are no longer than they are in the file.
func (f *Footer) size(fileSize int64) int64 {
	const perNode = 512
	size := fileSize - f.Offset + int64(len(f.Columns)+1)*perNode
	for _, group := range f.Groups {
		size += int64(len(group.Chunks)) * int64(unsafe.Sizeof(Chunk{}))
	}
	return size
}

func (c *Cache) find(info storage.FileInfo) *Footer {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[info]
	if entry == nil {
		return nil
	}
	c.recent.MoveToFront(entry)
	return entry.Value.(cached).footer
}

func (c *Cache) add(entry cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = make(map[storage.FileInfo]*list.Element)
	}
	if c.entries[entry.file] != nil || entry.size > c.Limit {
		return
	}
	c.entries[entry.file] = c.recent.PushFront(entry)
	for c.used += entry.size; c.used > c.Limit; {
		oldest := c.recent.Remove(c.recent.Back()).(cached)
		delete(c.entries, oldest.file)
		c.used -= oldest.size
	}
}

package keyed

import (
	"bufio"
	"fmt"
	"io"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
)

const (
	minPage  = 128
	maxPage  = 64 << 10
	minSlab  = 16 << 10
	maxSlab  = 16 << 20
	maxWrite = 256 << 10 // of spilled pages gathered into one write
)

// Buckets holds records by bucket, in pages that move to disk when memory is
// short. One goroutine writes it and seals it. Then it is a shuffle's map output.
type Buckets struct {
	budget      *memory.Budget
	reservation *memory.Reservation
	open        [][]byte // by bucket, the page being filled
	slab        []byte   // what no page has taken yet
	withdraw    func()

	mu       sync.Mutex // guards a sealed Buckets against Spill
	buckets  []bucket
	file     *memory.ScratchFile
	released bool
}

type bucket struct {
	spilled []memory.Extent // earlier records than those of pages
	pages   [][]byte
	bytes   int64
}

func newBuckets(count int, budget *memory.Budget) *Buckets {
	return &Buckets{budget: budget, reservation: budget.Reserve(), open: make([][]byte, count), buckets: make([]bucket, count)}
}

// add writes a record.
func (b *Buckets) add(bucket int, tag uint32, key string, value []byte) error {
	most := maxHeader + len(key) + len(value)
	if cap(b.open[bucket])-len(b.open[bucket]) < most {
		if err := b.turnPage(bucket, most); err != nil {
			return err
		}
	}
	size := len(appendRecord(b.open[bucket], tag, key, value))
	b.open[bucket] = b.open[bucket][:size] // Setting only the length needs no write barrier.
	return nil
}

func (b *Buckets) closePage(i int) {
	if page := b.open[i]; len(page) > 0 {
		b.buckets[i].pages = append(b.buckets[i].pages, page)
		b.buckets[i].bytes += int64(len(page))
	}
	b.open[i] = nil
}

// turnPage opens a page with room for at least need bytes. Pages and slabs grow
// with what is held, so that a small job allocates little and a large one seldom.
func (b *Buckets) turnPage(i, need int) error {
	b.closePage(i)
	held := b.reservation.Bytes()
	size := max(need, int(min(max(held/int64(8*len(b.open)), minPage), maxPage)))
	if size > len(b.slab) {
		slab := max(int64(size), min(held, maxSlab, b.budget.Limit()/32), minSlab)
		if !b.reservation.TryResize(held + slab) {
			// Holding little, it would spill a few records at a time.
			if held >= floor(b.budget) {
				if err := b.spill(); err != nil {
					return err
				}
				return b.turnPage(i, need)
			}
			b.reservation.Resize(held + slab)
		}
		b.slab = memory.Make[byte](int(slab))
	}
	b.open[i], b.slab = b.slab[:0:size], b.slab[size:]
	return nil
}

// spill moves all pages to disk, or on an error leaves them all in memory.
func (b *Buckets) spill() (err error) {
	if b.file == nil {
		if b.file, err = b.budget.NewScratchFile(); err != nil {
			return err
		}
	}
	written := make([][]memory.Extent, len(b.buckets))
	var gathered []byte
	for i := range b.buckets {
		b.closePage(i)
		for pages := b.buckets[i].pages; len(pages) > 0; {
			for gathered = gathered[:0]; len(pages) > 0 && len(gathered) < maxWrite; pages = pages[1:] {
				gathered = append(gathered, pages[0]...)
			}
			extent, err := b.file.Append(gathered)
			if err != nil {
				return err
			}
			written[i] = append(written[i], extent)
		}
	}
	for i := range b.buckets {
		b.buckets[i].spilled, b.buckets[i].pages = append(b.buckets[i].spilled, written[i]...), nil
	}
	b.slab = nil
	b.reservation.Release()
	return nil
}

// seal ends the writing, and lets the budget spill the pages.
func (b *Buckets) seal() {
	for i := range b.open {
		b.closePage(i)
	}
	b.slab = nil
	b.withdraw = b.budget.Offer(b)
}

// Spill moves the pages of a sealed Buckets to disk.
func (b *Buckets) Spill() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.released || b.reservation.Bytes() == 0 {
		return nil
	}
	return b.spill()
}

// Bytes returns the size of a bucket's records.
func (b *Buckets) Bytes(bucket int) int64 { return b.buckets[bucket].bytes }

// Read passes on a bucket's pages in the order of writing.
func (b *Buckets) Read(bucket int, emit func([]Page) error) error {
	b.mu.Lock()
	stored, file := b.buckets[bucket], b.file
	b.mu.Unlock()
	var buffer []byte
	for _, extent := range stored.spilled {
		buffer = memory.Resize(buffer, int(extent.Length))
		if _, err := io.ReadFull(file.Open(extent), buffer); err != nil {
			return fmt.Errorf("cannot read spilled data: %w", err)
		}
		if err := emit([]Page{{Records: buffer}}); err != nil {
			return err
		}
	}
	if len(stored.pages) == 0 {
		return nil
	}
	pages := make([]Page, len(stored.pages))
	for i, records := range stored.pages {
		pages[i] = Page{Records: records, Lasting: true}
	}
	return emit(pages)
}

// Encode writes a bucket for Decode.
func (b *Buckets) Encode(bucket int, w io.Writer) error {
	buffered := bufio.NewWriter(w)
	err := b.Read(bucket, func(pages []Page) error {
		for _, page := range pages {
			if err := codec.WritePage(buffered, page.Records); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// Decode passes on the pages that Encode wrote.
func Decode(r io.Reader, emit func([]Page) error) error {
	return codec.ReadPages(r, func(page []byte) error { return emit([]Page{{Records: page}}) })
}

// Release frees the memory and the scratch file.
func (b *Buckets) Release() {
	if b.withdraw != nil {
		b.withdraw()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.file != nil {
		b.file.Discard()
	}
	for i := range b.buckets {
		b.buckets[i].pages = nil
	}
	b.released, b.open, b.slab, b.file = true, nil, nil, nil
	b.reservation.Release()
}

package keyed

import (
	"bytes"
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

// maxBuckets is how finely a shuffle of few partitions is cut: finely enough that
// one bucket's table fits a cache, and no finer than a writer's cache allows.
const maxBuckets = 256

// BucketsEach returns the number of buckets in each of some partitions: a power of two.
func BucketsEach(partitions int) int {
	return 1 << (bits.Len(uint(max(1, maxBuckets/max(partitions, 1)))) - 1)
}

// Layout says into which bucket a key goes. Each partition is a run of buckets.
type Layout[K any] struct {
	Partitions  int
	BucketsEach int
	Place       func(K) int // a key's partition; if nil, its hash decides
}

// byHash uses the high half of a hash, as tables use the low half. A key's place
// within a partition does not depend on the partitions.
func (l *Layout[K]) byHash(hash uint64) int {
	return l.within(int(hash>>32*uint64(l.Partitions)>>32), hash)
}

func (l *Layout[K]) within(partition int, hash uint64) int {
	return partition*l.BucketsEach + int(hash>>32)&(l.BucketsEach-1)
}

func (l *Layout[K]) byPlace(key K, hash uint64) (int, error) {
	partition := l.Place(key)
	if partition < 0 || partition >= l.Partitions {
		return 0, fmt.Errorf("a partitioner of %d partitions puts the key %v in partition %d", l.Partitions, key, partition)
	}
	return l.within(partition, hash), nil
}

// Side passes on the pages of one input's bucket. It may be asked again.
type Side func(bucket int, use func([]Page) error) error

// each passes on a bucket's pages one at a time.
func (s Side) each(bucket int, use func(Page) error) error {
	return s(bucket, func(pages []Page) error {
		for _, page := range pages {
			if err := use(page); err != nil {
				return err
			}
		}
		return nil
	})
}

// lasting returns a page to which keys that are handed out may refer.
func (p Page) lasting() Page {
	if p.Lasting {
		return p
	}
	return Page{Records: bytes.Clone(p.Records), Lasting: true}
}

// Partition is the records that a task turns into one partition.
type Partition struct {
	Sides   []Side
	Buckets int
	Budget  *memory.Budget
}

const (
	// A bucket that does not fit is split this many ways, by a hash of another seed.
	splitWays = 16
	// maxSplits ends the splitting of values that are too large by themselves.
	maxSplits = 6
)

func splitOf(hash uint64) int { return int(hash >> 32 % splitWays) }

// floor is the memory that a table or a Buckets takes whatever the budget says.
func floor(budget *memory.Budget) int64 { return min(max(budget.Limit()/32, 64<<10), 4<<20) }

// workspace is the reservation of a table, which others cannot spill.
type workspace struct {
	budget *memory.Budget
	*memory.Reservation
}

func newWorkspace(budget *memory.Budget) workspace { return workspace{budget, budget.Reserve()} }

// fits reserves size bytes, or reports false. No table may take all there is.
func (w workspace) fits(size int64) bool {
	if size <= floor(w.budget) {
		w.Resize(size)
		return true
	}
	return size <= min(w.budget.Limit()/4, maxTableBytes) && w.TryResize(size)
}

const (
	chunkSize  = 1024
	chunkBytes = 1 << 20
)

// output gathers results into chunks, which are short if their values are large.
type output[T any] struct {
	chunk []T
	bytes int
	emit  func([]T) error
}

// next returns the place of one more result, which is zero.
func (o *output[T]) next() *T {
	var zero T
	o.chunk = append(o.chunk, zero)
	return &o.chunk[len(o.chunk)-1]
}

// done ends a result that was decoded from some bytes.
func (o *output[T]) done(bytes int) error {
	if o.bytes += bytes; len(o.chunk) < chunkSize && o.bytes < chunkBytes {
		return nil
	}
	return o.flush()
}

func (o *output[T]) flush() error {
	chunk := o.chunk
	if o.chunk, o.bytes = o.chunk[:0], 0; len(chunk) == 0 {
		return nil
	}
	return o.emit(chunk)
}

// Scan emits the entries of one side as they are.
func Scan[K, V any](p Partition, emit func([]Entry[K, V]) error) error {
	keys, values, out := NewKeyCodec(reflect.TypeFor[K]()), newValueCodec[V](), output[Entry[K, V]]{emit: emit}
	decode := func(r record) error {
		entry := out.next()
		keys.Decode(r.key, unsafe.Pointer(&entry.Key))
		if err := values.decode(r.value, &entry.Value); err != nil {
			return err
		}
		return out.done(len(r.key) + len(r.value))
	}
	for bucket := range p.Buckets {
		if err := p.Sides[0].each(bucket, func(page Page) error { return page.lasting().each(decode) }); err != nil {
			return err
		}
	}
	return out.flush()
}

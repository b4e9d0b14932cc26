package keyed

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
)

func add(a, b int) int { return a + b }

// write counts random keys into one bucket.
func write(t *testing.T, budget *memory.Budget, elements, keys int) (*Buckets, map[int]int) {
	w := NewCombiner(Layout[int]{Partitions: 1, BucketsEach: 1}, nil, add, budget)
	random, want := rand.New(rand.NewPCG(5, 6)), map[int]int{}
	chunk := make([]Entry[int, int], 1000)
	for range elements / len(chunk) {
		for i := range chunk {
			chunk[i] = Entry[int, int]{random.IntN(keys), 1}
			want[chunk[i].Key]++
		}
		if err := w.Write(chunk); err != nil {
			t.Fatal(err)
		}
	}
	buckets, err := w.Finish()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(buckets.Release)
	return buckets, want
}

func reduce(budget *memory.Budget, read Side, each func(Entry[int, int])) error {
	return Reduce(Partition{Sides: []Side{read}, Buckets: 1, Budget: budget}, add, func(entries []Entry[int, int]) error {
		for _, entry := range entries {
			each(entry)
		}
		return nil
	})
}

func TestABucketLargerThanMemoryIsSplit(t *testing.T) {
	budget := memory.NewBudget(256<<10, t.TempDir())
	buckets, want := write(t, budget, 200_000, 150_000)
	var peak int64
	err := reduce(budget, buckets.Read, func(e Entry[int, int]) {
		if e.Value != want[e.Key] {
			t.Fatalf("key %d has %d, want %d", e.Key, e.Value, want[e.Key])
		}
		delete(want, e.Key)
		peak = max(peak, budget.Used())
	})
	if buckets.Release(); err != nil || len(want) > 0 || peak > 2*budget.Limit() || budget.Used() != 0 {
		t.Errorf("got %v; %d keys are missing; %d bytes were reserved at most, and %d still are", err, len(want), peak, budget.Used())
	}
}

func TestOutputGrowsWithKeysNotElements(t *testing.T) {
	budget := memory.NewBudget(1<<30, t.TempDir())
	fewer, _ := write(t, budget, 1_500_000, 100_000)
	more, _ := write(t, budget, 3_000_000, 100_000)
	if more.Bytes(0) > fewer.Bytes(0)*11/10 {
		t.Errorf("twice the elements take %d bytes, not %d", more.Bytes(0), fewer.Bytes(0))
	}
}

func TestDamagedBlocksAreErrors(t *testing.T) {
	budget := memory.NewBudget(1<<30, t.TempDir())
	buckets, _ := write(t, budget, 1000, 3)
	var block bytes.Buffer
	if err := buckets.Encode(0, &block); err != nil {
		t.Fatal(err)
	}
	for cut := 1; cut < block.Len(); cut++ {
		read := func(_ int, use func([]Page) error) error { return Decode(bytes.NewReader(block.Bytes()[:cut]), use) }
		if err := reduce(budget, read, func(Entry[int, int]) {}); !errors.Is(err, codec.ErrDamaged) {
			t.Errorf("cut to %d bytes: got %v", cut, err)
		}
	}
}

func TestShortKeysHaveHeadsOfTheirOwn(t *testing.T) {
	keys := map[head]string{}
	for length := range 16 {
		for changed := range length + 1 {
			key := make([]byte, length+1)
			key[changed] = 1
			text := string(key[:length])
			if other, taken := keys[headOf(text)]; taken || !headOf(text).isWhole() {
				t.Errorf("%q has the head of %q, or is not whole", text, other)
			}
			keys[headOf(text)] = text
		}
	}
}

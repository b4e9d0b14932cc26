package rdd_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/gosql/gosql/rdd"
)

// wantComputed reads r, and checks how many of its elements that took to compute.
func wantComputed(t *testing.T, r *rdd.RDD[int], computed *rdd.Accumulator[int64], want int64) {
	t.Helper()
	before := computed.Value()
	if got := collect(t, r); len(got) == 0 || !slices.Equal(got, upTo(len(got))) {
		t.Errorf("got other elements, %d of them", len(got))
	}
	if got := computed.Value() - before; got != want {
		t.Errorf("%d elements were computed, want %d", got, want)
	}
}

func TestStorageLevels(t *testing.T) {
	const size, each = 100_000, 10_000 // The budget holds three partitions.
	for _, master := range []string{"local", "local-cluster[1,1,64]"} {
		for level, again := range map[rdd.StorageLevel]int64{rdd.MemoryOnly: size - 3*each, rdd.MemoryAndDisk: 0, rdd.DiskOnly: 0} {
			c := start(t, master, "spark.driver.memory", "270k")
			numbers, computed := counted(c, size, size/each)
			wantComputed(t, numbers.Persist(level), computed, size)
			wantComputed(t, numbers, computed, again)
			wantComputed(t, numbers, computed, again)
			if inMemory := c.Budget().Used() > 0; master == "local" && inMemory == (level == rdd.DiskOnly) {
				t.Errorf("%s reserves %d bytes", level, c.Budget().Used())
			}
			numbers.Unpersist()
			if wantComputed(t, numbers, computed, size); c.Budget().Used() != 0 {
				t.Errorf("%d bytes are reserved after Unpersist", c.Budget().Used())
			}
			// An executor has room again only if it has freed its copy.
			wantComputed(t, numbers.Persist(level), computed, size)
			wantComputed(t, numbers, computed, again)
		}
	}
}

func TestTheLeastRecentlyUsedIsEvicted(t *testing.T) {
	const size = 10_000 // The budget holds two such RDDs.
	for level, again := range map[rdd.StorageLevel]int64{rdd.MemoryOnly: size, rdd.MemoryAndDisk: 0} {
		c := start(t, "local", "spark.driver.memory", "170k")
		a, inA := counted(c, size, 1)
		b, inB := counted(c, size, 1)
		third, inThird := counted(c, size, 1)
		wantComputed(t, a.Persist(level), inA, size)
		wantComputed(t, b.Persist(level), inB, size)
		wantComputed(t, a, inA, 0)
		wantComputed(t, third.Persist(level), inThird, size)
		wantComputed(t, a, inA, 0)
		wantComputed(t, third, inThird, 0)
		wantComputed(t, b, inB, again)
		if spilled := c.Budget().Spilled() > 0; spilled != (level == rdd.MemoryAndDisk) || c.Budget().Used() > c.Budget().Limit() {
			t.Errorf("%s spilled %d bytes, and reserves %d", level, c.Budget().Spilled(), c.Budget().Used())
		}
	}
}

func TestAPersistedRDDStaysAsItWasFirstSeen(t *testing.T) {
	c := start(t, "local[2]")
	random := c.Range(0, 5000, 1, 1).Map(func(int64) []int { return []int{rand.Int()} }).Cache()
	spoiling := random.Map(func(x []int) int { x[0]++; return x[0] })
	first, err := spoiling.First(t.Context())
	if again := collect(t, spoiling); err != nil || again[0] != first || !slices.Equal(again, collect(t, spoiling)) {
		t.Errorf("got %d, %v, and then %d", first, err, again[0])
	}
	for c.Budget().Used() > 0 { // Now it is unreachable.
		runtime.GC()
	}
}

func TestCheckpoint(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		dir := t.TempDir()
		files := func() []string {
			found, _ := filepath.Glob(dir + "/*/*") // The pattern is right.
			return found
		}
		numbers, computed := counted(c, 50_000, 3)
		if _, err := numbers.Map(explodeAt77).Checkpoint(t.Context(), dir); err == nil || len(files()) > 0 {
			t.Errorf("got %v, and the files %v", err, files())
		}
		saved, err := numbers.Checkpoint(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		wantComputed(t, saved, computed, 0)

		// Damage that leaves the file's size and time.
		name := files()[0]
		info, _ := os.Stat(name)
		content, _ := os.ReadFile(name)
		content[100]++
		if os.WriteFile(name, content, 0o600) != nil || os.Chtimes(name, info.ModTime(), info.ModTime()) != nil {
			t.Fatal("cannot change", name)
		}
		wantFailure(t, saved, "cannot read the checkpoint "+name)
		if c.Stop(); len(files()) > 0 {
			t.Errorf("%v are left", files())
		}
	})
}

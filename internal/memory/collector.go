package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// TuneCollector sets Go's garbage collector for a process that does nothing but run jobs within a budget.
// GOGC and GOMEMLIMIT still have the last word.
func (b *Budget) TuneCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		const outsideBudget = 64 << 20
		debug.SetMemoryLimit(b.limit + b.limit/16 + outsideBudget)
	}
	if os.Getenv("GOGC") == "" {
		go func() {
			prepareHeap(b.limit)
			pace(uint64(min(max(b.limit/32, 48<<20), 160<<20)))
		}()
	}
}

// pace runs after each collection, and lets the heap grow by some bytes at least before the next. Values hold
// no pointers, so collecting is cheap however large the heap is, while each page that it grows by has to be faulted in.
func pace(leastGrowth uint64) {
	const leastPercent, smallestHeap = 30, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*leastGrowth/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new([2]*byte), pace, leastGrowth)
}

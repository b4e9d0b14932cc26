package function

import (
	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// dayTable holds a function's results for a range of dates, as a column has far fewer of those than rows.
type dayTable[R int32 | int64] struct {
	compute func(days int32) R
	first   int64
	results []R
	rows    int64 // seen so far, which pay for the range
}

// byDay returns the kernel of a function of one date.
func byDay[R int32 | int64](compute func(days int32) R) Kernel {
	table := &dayTable[R]{compute: compute}
	return func(out *vector.Vector, args []*vector.Vector) error {
		table.lookUp(out.Values[R](), args[0].Values[int32]())
		return nil
	}
}

func (t *dayTable[R]) lookUp(dst []R, dates []int32) {
	t.rows += int64(len(dates))
	dst = dst[:len(dates)]
	first, results := t.first, t.results
	for i, days := range dates {
		if at := uint64(int64(days) - first); at < uint64(len(results)) {
			dst[i] = results[at]
		} else {
			dst[i] = t.miss(days)
			first, results = t.first, t.results
		}
	}
}

func (t *dayTable[R]) miss(days int32) R {
	const mostDays = 1 << 17
	if len(t.results) == 0 {
		t.first = int64(days)
	}
	// The range at least doubles, and on both sides.
	first, end := min(t.first, int64(days)), max(t.first+int64(len(t.results)), int64(days)+1)
	if span := end - first; 2*span <= min(t.rows, mostDays) {
		t.first, t.results = first-span/2, memory.Resize(t.results, int(2*span))
		for i := range t.results {
			t.results[i] = t.compute(int32(t.first + int64(i)))
		}
	}
	return t.compute(days)
}

// wallClock turns instants into what a zone's clocks show.
type wallClock struct {
	zone  datetime.Zone
	times []int64
}

func (w *wallClock) isUTC() bool { return w.zone == datetime.Zone{} }

// walls returns the times, until the next call.
func (w *wallClock) walls(instants []int64) []int64 {
	if w.isUTC() {
		return instants
	}
	w.times = memory.Resize(w.times, len(instants))
	for i, instant := range instants {
		w.times[i] = w.zone.Wall(instant)
	}
	return w.times
}

func (w *wallClock) dates(dst []int32, instants []int64) {
	for i, wall := range w.walls(instants) {
		dst[i] = int32(datetime.FloorDiv(wall, datetime.Day))
	}
}

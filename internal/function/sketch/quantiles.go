// Package sketch holds summaries of many values in little memory. Each is ready as its zero
// value, and travels as a list of words: Merge takes what Append gives.
package sketch

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/vector"
)

// Quantiles is the summary of Greenwald and Khanna. A rank that it gives is off by at most
// the count times the tolerance, which must be the same in each call.
type Quantiles struct {
	samples []sample // ascending
	pending []float64
	count   int64 // of the values behind the samples
}

// sample stands for the values since the one before. Its rank may be up to slack more than theirs add up to.
type sample struct {
	value        float64
	since, slack int64
}

// Add adds a value.
func (q *Quantiles) Add(value, tolerance float64) {
	const mostPending = 50_000
	if q.pending = append(q.pending, value); len(q.pending) == mostPending {
		q.settle(tolerance)
	}
}

// compareValues puts NaN last, as SQL does.
func compareValues(a, b float64) int { return cmp.Compare(-b, -a) }

// room is scratch space, which all summaries share.
type room struct {
	entries         []radix.Entry
	values          []float64
	samples, others []sample
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func (r *room) sort(values []float64) {
	r.entries, r.values = memory.Resize(r.entries, 2*len(values)), append(r.values[:0], values...)
	entries := r.entries[:len(values)]
	for i, value := range values {
		entries[i] = radix.Entry{Word: vector.OrderedBits(value), Row: int32(i)}
	}
	radix.Sort(entries, r.entries[len(values):])
	for i, entry := range entries {
		values[i] = r.values[entry.Row]
	}
}

func (q *Quantiles) settle(tolerance float64) {
	if len(q.pending) == 0 {
		return
	}
	room := rooms.Get().(*room)
	defer rooms.Put(room)
	room.sort(q.pending)
	old, merged := q.samples, room.samples[:0]
	for i, value := range q.pending {
		for len(old) > 0 && compareValues(old[0].value, value) <= 0 {
			merged, old = append(merged, old[0]), old[1:]
		}
		q.count++
		added := sample{value: value, since: 1}
		if len(merged) > 0 && (len(old) > 0 || i < len(q.pending)-1) { // The ranks of the ends are exact.
			added.slack = allowance(q.count, tolerance)
		}
		merged = append(merged, added)
	}
	merged = append(merged, old...)
	room.samples, q.samples, q.pending = merged, append(q.samples[:0], q.thinned(merged, tolerance)...), q.pending[:0]
}

func allowance(count int64, tolerance float64) int64 { return int64(2 * tolerance * float64(count)) }

// thinned folds, in place, each sample into the next while the tolerance allows. It keeps both ends.
func (q *Quantiles) thinned(samples []sample, tolerance float64) []sample {
	if len(samples) < 3 {
		return samples
	}
	limit, kept := 2*tolerance*float64(q.count), len(samples)-1
	for i := kept - 1; i >= 0; i-- {
		if next := &samples[kept]; i > 0 && float64(samples[i].since+next.since+next.slack) < limit {
			next.since += samples[i].since
		} else {
			kept--
			samples[kept] = samples[i]
		}
	}
	return samples[kept:]
}

// Append adds the summary's words to a list.
func (q *Quantiles) Append(words []int64, tolerance float64) []int64 {
	q.settle(tolerance)
	for _, s := range q.samples {
		words = append(words, int64(math.Float64bits(s.value)), s.since, s.slack)
	}
	return words
}

// Merge adds the values of another summary.
func (q *Quantiles) Merge(words []int64, tolerance float64) {
	q.settle(tolerance)
	room := rooms.Get().(*room)
	defer rooms.Put(room)
	others := room.others[:0]
	var count int64
	for s := range slices.Chunk(words, 3) {
		others, count = append(others, sample{math.Float64frombits(uint64(s[0])), s[1], s[2]}), count+s[1]
	}
	// A sample amid those of the other side is as unsure of its rank as that side is.
	sides, slacks := [2][]sample{q.samples, others}, [2]int64{allowance(count, tolerance), allowance(q.count, tolerance)}
	var begun [2]bool
	merged := room.samples[:0]
	for len(sides[0]) > 0 && len(sides[1]) > 0 {
		side := 1
		if compareValues(sides[0][0].value, sides[1][0].value) < 0 {
			side = 0
		}
		next := sides[side][0]
		if begun[1-side] {
			next.slack += slacks[side]
		}
		merged, sides[side], begun[side] = append(merged, next), sides[side][1:], true
	}
	merged = append(append(merged, sides[0]...), sides[1]...)
	room.samples, room.others = merged, others
	if q.count += count; q.count > count {
		merged = q.thinned(merged, tolerance)
	}
	q.samples = append(q.samples[:0], merged...)
}

// IsEmpty reports whether no value was added.
func (q *Quantiles) IsEmpty() bool { return q.count == 0 && len(q.pending) == 0 }

// At returns a value that about the given fraction of all do not exceed. There must be one.
func (q *Quantiles) At(fraction, tolerance float64) float64 {
	if q.settle(tolerance); fraction <= tolerance {
		return q.samples[0].value
	}
	var widest, rank int64
	for _, s := range q.samples {
		widest = max(widest, s.since+s.slack)
	}
	wanted := int64(math.Ceil(fraction * float64(q.count)))
	for _, s := range q.samples {
		if rank += s.since; fraction < 1-tolerance && rank+s.slack-widest/2 <= wanted && wanted <= rank+widest/2 {
			return s.value
		}
	}
	return q.samples[len(q.samples)-1].value
}

// Size returns the bytes held.
func (q *Quantiles) Size() int64 { return int64(24*cap(q.samples) + 8*cap(q.pending)) }

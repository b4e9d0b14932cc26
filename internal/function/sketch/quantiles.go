// Package sketch holds summaries of many values in little memory. Each is ready as its zero
// value, and travels as a list of words: Merge takes what Append gives.
package sketch

import (
	"cmp"
	"math"
	"slices"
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

func (q *Quantiles) settle(tolerance float64) {
	if len(q.pending) == 0 {
		return
	}
	slices.Sort(q.pending)
	nans := 0
	for nans < len(q.pending) && math.IsNaN(q.pending[nans]) {
		nans++
	}
	q.pending = append(q.pending[nans:], q.pending[:nans]...)
	old, merged := q.samples, make([]sample, 0, len(q.samples)+len(q.pending))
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
	q.samples, q.pending = merged, q.pending[:0]
	q.thin(tolerance)
}

func allowance(count int64, tolerance float64) int64 { return int64(2 * tolerance * float64(count)) }

// thin folds each sample into the next while the tolerance allows. It keeps both ends.
func (q *Quantiles) thin(tolerance float64) {
	if len(q.samples) < 3 {
		return
	}
	limit, kept := 2*tolerance*float64(q.count), len(q.samples)-1
	for i := kept - 1; i >= 0; i-- {
		if next := &q.samples[kept]; i > 0 && float64(q.samples[i].since+next.since+next.slack) < limit {
			next.since += q.samples[i].since
		} else {
			kept--
			q.samples[kept] = q.samples[i]
		}
	}
	q.samples = slices.Delete(q.samples, 0, kept)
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
	var others []sample
	var count int64
	for s := range slices.Chunk(words, 3) {
		others, count = append(others, sample{math.Float64frombits(uint64(s[0])), s[1], s[2]}), count+s[1]
	}
	// A sample amid those of the other side is as unsure of its rank as that side is.
	sides, slacks := [2][]sample{q.samples, others}, [2]int64{allowance(count, tolerance), allowance(q.count, tolerance)}
	var begun [2]bool
	merged := make([]sample, 0, len(q.samples)+len(others))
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
	wasEmpty := q.count == 0
	if q.samples, q.count = append(append(merged, sides[0]...), sides[1]...), q.count+count; !wasEmpty {
		q.thin(tolerance)
	}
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

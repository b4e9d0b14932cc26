package rdd

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
)

// Sample keeps each element with a probability. A seed gives the same sample of the same partitions.
func (r *RDD[T]) Sample(fraction float64, seed uint64) *RDD[T] {
	return restore[T](sample(erase(r), fraction, seed, false)).partitionedBy(r.partitioner)
}

// SampleWithReplacement is Sample that gives each element a number of times, with a Poisson distribution of some mean.
func (r *RDD[T]) SampleWithReplacement(mean float64, seed uint64) *RDD[T] {
	return restore[T](sample(erase(r), mean, seed, true)).partitionedBy(r.partitioner)
}

func sample(r *RDD[span], share float64, seed uint64, repeats bool) *RDD[span] {
	const greatestMean = 1 << 30
	switch {
	case repeats && share >= 0 && share <= greatestMean:
		return overSpans(r, sampling{rate: share, seed: seed, repeats: true})
	case repeats:
		return failed[span](r.context, fmt.Errorf("SampleWithReplacement takes a mean from 0 to %d, not %v", greatestMean, share))
	case share >= 0 && share <= 1:
		return overSpans(r, sampling{rate: -math.Log1p(-share), seed: seed})
	}
	return failed[span](r.context, fmt.Errorf("Sample takes a fraction from 0 to 1, not %v", share))
}

// sampling lays the elements on a line, one a unit, and takes those that a Poisson process hits.
type sampling struct {
	rate    float64
	seed    uint64
	repeats bool
}

func (s sampling) run(p *spans, emit func(span) error) error {
	var seed [32]byte // Unlike PCG's, the streams of neighbouring seeds have nothing in common.
	binary.LittleEndian.PutUint64(seed[:], s.seed)
	binary.LittleEndian.PutUint64(seed[8:], uint64(p.Index))
	random := rand.New(rand.NewChaCha8(seed))
	gap := func() float64 { return random.ExpFloat64() / math.Abs(s.rate) } // The rate may be -0.
	hit := gap()                                                            // from the start of the next element
	var out span
	return p.each(func(chunk span) error {
		if !out.IsValid() {
			out = newSpan(chunk.Type().Elem())
			resize(out, chunkSize)
		}
		n, size := 0, chunk.Len()
		for element := 0; element < size; {
			if hit >= 1 {
				element, hit = element+1, hit-1
				continue
			}
			out.Index(n).Set(chunk.Index(element))
			if n++; n == chunkSize {
				if err := emit(out); err != nil {
					return err
				}
				n = 0
			}
			if !s.repeats {
				hit = 1
			}
			hit += gap()
		}
		if n == 0 {
			return nil
		}
		return emit(out.Slice(0, n))
	})
}

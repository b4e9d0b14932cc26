package sketch

import (
	"math"
	"slices"
)

// Bin is some values at their mean.
type Bin struct{ Center, Count float64 }

// Histogram is the streaming one of Ben-Haim and Tom-Tov: past a number of bins, the nearest two become one.
type Histogram struct{ Bins []Bin }

// Add adds a value.
func (h *Histogram) Add(value float64, mostBins int) {
	h.insert(Bin{value, 1})
	h.trim(mostBins)
}

func (h *Histogram) insert(bin Bin) {
	at, found := slices.BinarySearchFunc(h.Bins, bin.Center, func(b Bin, center float64) int { return compareValues(b.Center, center) })
	if found {
		h.Bins[at].Count += bin.Count
	} else {
		h.Bins = slices.Insert(h.Bins, at, bin)
	}
}

func (h *Histogram) trim(mostBins int) {
	for len(h.Bins) > mostBins {
		nearest := 0
		for i := range len(h.Bins) - 1 {
			if h.Bins[i+1].Center-h.Bins[i].Center < h.Bins[nearest+1].Center-h.Bins[nearest].Center {
				nearest = i
			}
		}
		a, b := h.Bins[nearest], h.Bins[nearest+1]
		count := a.Count + b.Count
		h.Bins = slices.Replace(h.Bins, nearest, nearest+2, Bin{a.Center*(a.Count/count) + b.Center/count*b.Count, count})
	}
}

// Append adds the histogram's words to a list.
func (h *Histogram) Append(words []int64) []int64 {
	for _, bin := range h.Bins {
		words = append(words, int64(math.Float64bits(bin.Center)), int64(bin.Count))
	}
	return words
}

// Merge adds the values of another histogram.
func (h *Histogram) Merge(words []int64, mostBins int) {
	for bin := range slices.Chunk(words, 2) {
		h.insert(Bin{math.Float64frombits(uint64(bin[0])), float64(bin[1])})
	}
	h.trim(mostBins)
}

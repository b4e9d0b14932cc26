package scheduler

import "math/bits"

// placeSet is a set of small numbers.
type placeSet struct {
	words []uint64
	count int
}

func emptyPlaceSet(size int) placeSet { return placeSet{words: make([]uint64, (size+63)/64)} }

func fullPlaceSet(size int) placeSet {
	set := emptyPlaceSet(size)
	for place := range size {
		set.add(place)
	}
	return set
}

func (s *placeSet) has(place int) bool { return s.words[place/64]&(1<<(place%64)) != 0 }

func (s *placeSet) add(places ...int) {
	for _, place := range places {
		if !s.has(place) {
			s.words[place/64] |= 1 << (place % 64)
			s.count++
		}
	}
}

func (s *placeSet) remove(place int) {
	if s.has(place) {
		s.words[place/64] &^= 1 << (place % 64)
		s.count--
	}
}

// next returns the least member that is at least from.
func (s *placeSet) next(from int) (int, bool) { return s.nextAlsoIn(s, from) }

func (s *placeSet) nextAlsoIn(other *placeSet, from int) (int, bool) {
	for from/64 < len(s.words) {
		if word := (s.words[from/64] & other.words[from/64]) >> (from % 64); word != 0 {
			return from + bits.TrailingZeros64(word), true
		}
		from = (from/64 + 1) * 64
	}
	return 0, false
}

package exec

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// semiSearch lists the candidates of a join that only asks which rows of one side have a match.
// It passes over the rows that have one already, so repeated keys do not multiply the work.
type semiSearch struct {
	pending []candidates
	list    []int32 // the table's row at each place; nil if that is the place itself

	matched []bool        // for each probe row
	marks   vector.Bitmap // for each row of the table; if set, the search goes by these instead
	// hops has, for a marked place, how many from it on are known to be marked. It is empty until that pays.
	hops   []int32
	places int

	probed, listed []int32
}

// candidates are the places that a probe row has yet to be tried with.
type candidates struct{ row, next, end int32 }

func (s *semiSearch) add(row, start, end int32) {
	if start < end {
		s.pending = append(s.pending, candidates{row, start, end})
	}
}

func (s *semiSearch) rowAt(place int32) int32 {
	if s.list == nil {
		return place
	}
	return s.list[place]
}

// Next is like that of a hashtable.Prober.
func (s *semiSearch) Next() (probed, listed []int32) {
	s.probed, s.listed = memory.Resize(s.probed, vector.BatchRows)[:0], memory.Resize(s.listed, vector.BatchRows)[:0]
	if s.marks != nil {
		s.takeUnmarked()
	} else {
		s.takeUnmatched()
	}
	return s.probed, s.listed
}

// takeUnmatched gives each probe row that is left an equal share of a batch.
func (s *semiSearch) takeUnmatched() {
	left := s.pending[:0]
	for _, c := range s.pending {
		if c.next < c.end && !s.matched[c.row] {
			left = append(left, c)
		}
	}
	s.pending = left
	share := int32(vector.BatchRows / max(len(left), 1))
	for i := range left {
		c := &left[i]
		for end := c.next + min(share, c.end-c.next); c.next < end; c.next++ {
			s.probed, s.listed = append(s.probed, c.row), append(s.listed, s.rowAt(c.next))
		}
	}
}

// takeUnmarked finishes the probe rows from the last on.
func (s *semiSearch) takeUnmarked() {
	for len(s.pending) > 0 && len(s.listed) < vector.BatchRows {
		c := &s.pending[len(s.pending)-1]
		if c.next = s.unmarked(c.next, c.end); c.next >= c.end {
			s.pending = s.pending[:len(s.pending)-1]
			continue
		}
		s.probed, s.listed = append(s.probed, c.row), append(s.listed, s.rowAt(c.next))
		c.next++
	}
}

// unmarked returns the first place of a range whose row has no mark, or else one past the range.
func (s *semiSearch) unmarked(start, end int32) int32 {
	const shortRange = 16
	at := start
	if end-start <= shortRange {
		for at < end && s.marks.Has(int(s.rowAt(at))) {
			at++
		}
		return at
	}
	s.hops = memory.Extend(s.hops, s.places)
	for at < end && (s.hops[at] > 0 || s.marks.Has(int(s.rowAt(at)))) {
		at += max(s.hops[at], 1)
	}
	for start < at {
		s.hops[start], start = at-start, start+max(s.hops[start], 1)
	}
	return at
}

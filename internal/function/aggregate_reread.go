package function

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// States gives all the states of one group, and the same each time that it is called.
type States func(take func(state []*vector.Vector) error) error

// Rereader is an Accumulator that can finish a group too large for memory, by reading its states several times.
type Rereader interface {
	// Reread returns the group's one row, and calls room if it needs much memory, to learn how much it has. The Accumulator is empty.
	Reread(states States, room func() (bytes int64, _ error)) (*vector.Vector, error)
}

// entries gives the rows of a collector's pool that some states list.
func (s States) entries(take func(pool []*vector.Vector, rows vector.Span)) error {
	return s(func(state []*vector.Vector) error {
		for _, span := range state[0].Values[vector.Span]() {
			take(state[0].Children[0].Children, span)
		}
		return nil
	})
}

func (p *percentile) Reread(states States, _ func() (int64, error)) (*vector.Vector, error) {
	weighted := func(take func(key uint64, weight int64)) error {
		return states.entries(func(pool []*vector.Vector, rows vector.Span) {
			for row := rows.Start; row < rows.Start+rows.Len; row++ {
				take(p.key(pool[0], row), weightAt(pool, row))
			}
		})
	}
	total, valid, least, greatest := int64(0), true, uint64(math.MaxUint64), uint64(0)
	if err := weighted(func(key uint64, weight int64) {
		total, least, greatest = total+weight, min(least, key), max(greatest, key)
		valid = valid && weight >= 0 && total >= 0
	}); err != nil {
		return nil, err
	}
	if !valid {
		return nil, errFrequencies()
	}
	// A dry run tells which are needed.
	ranks := map[int64]*rankSearch{}
	p.set(vector.New(p.result, 1), 0, total, func(n int64) float64 {
		ranks[n] = &rankSearch{left: n, from: least}
		return float64(n)
	})
	const searchesAtOnce = 64
	for some := range slices.Chunk(slices.Collect(maps.Values(ranks)), searchesAtOnce) {
		if err := findRanks(some, greatest-least, weighted); err != nil {
			return nil, err
		}
	}
	out := vector.New(p.result, 1)
	p.set(out, 0, total, func(n int64) float64 { return vector.FromOrderedBits(ranks[n].from ^ p.flip) })
	return out, nil
}

// rankSearch seeks the key that has left counts before it, among the keys from some one on.
type rankSearch struct {
	left int64
	from uint64
}

// findRanks narrows searches, which begin alike, down to their keys. Each pass counts the keys in slices of their ranges.
func findRanks(searches []*rankSearch, span uint64, weighted func(take func(key uint64, weight int64)) error) error {
	const sliceBits = 14
	for shift := 64 / sliceBits * sliceBits; shift >= 0; shift -= sliceBits {
		if span>>shift == 0 {
			continue
		}
		var starts []uint64
		for _, search := range searches {
			starts = append(starts, search.from)
		}
		slices.Sort(starts)
		starts = slices.Compact(starts)
		counts := make([][1 << sliceBits]int64, len(starts))
		if err := weighted(func(key uint64, weight int64) {
			at, found := slices.BinarySearch(starts, key)
			if at -= vector.Bit(!found); at >= 0 && (key-starts[at])>>shift < 1<<sliceBits {
				counts[at][(key-starts[at])>>shift] += weight
			}
		}); err != nil {
			return err
		}
		for _, search := range searches {
			for _, count := range &counts[slices.Index(starts, search.from)] {
				if search.left < count {
					break
				}
				search.left, search.from = search.left-count, search.from+1<<shift
			}
		}
	}
	return nil
}

// Reread counts a slice of the values' hashes at a time, and carries the winner so far into the next.
func (m *modeFinder) Reread(states States, room func() (int64, error)) (*vector.Vector, error) {
	mostBytes, err := room()
	if err != nil {
		return nil, err
	}
	var bytes int64
	if err := states(func(state []*vector.Vector) error {
		bytes += state[0].Size()
		return nil
	}); err != nil {
		return nil, err
	}
	const tallyFactor = 4
	passes := uint64(tallyFactor*bytes/mostBytes + 1)
	var hashes []uint64
	var some vector.Batch
	zeros := make([]int32, vector.BatchRows)
	m.Resize(1)
	for pass := range passes {
		err := states.entries(func(pool []*vector.Vector, span vector.Span) {
			for rows := range slices.Chunk(appendSpan(nil, span), vector.BatchRows) {
				hashes = memory.Resize(hashes, len(rows))
				vector.Hash(some.Gather(vector.BatchOf(pool[0]), rows).Columns, hashes)
				n := 0
				for i, hash := range hashes {
					rows[n] = rows[i]
					n += vector.Bit(hash%passes == pass)
				}
				if n > 0 {
					m.add(zeros[:n], some.Gather(vector.BatchOf(pool...), rows[:n]))
				}
			}
		})
		_, failure := m.Result(0, 1)
		if err = cmp.Or(err, failure); err != nil {
			return nil, err
		}
		if m.pool.Len > 0 {
			winner := m.pool.Clone(m.winners)
			m.Resize(0)
			m.Resize(1)
			m.add(zeros[:1], winner)
		}
	}
	return m.Result(0, 1)
}

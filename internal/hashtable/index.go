package hashtable

import (
	"math/bits"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/vector"
)

// Index lists rows by their key. It is immutable, plain data.
type Index struct {
	// A key's number is its rank in dense, or else one of its rows, which table finds.
	dense   *KeySet
	ranks   []int32 // the number of keys before each word of the bitmap
	gapless bool    // dense has every key of its range
	table   table

	starts []int32 // where each key's rows begin, and then their total; nil if each key has one
	rows   []int32 // in order of key; nil if that is their own order
}

// rank returns how many bits of a bitmap are set before one.
func rank(ranks []int32, bitmap []uint64, bit int64) int32 {
	return ranks[bit>>6] + int32(bits.OnesCount64(bitmap[bit>>6]<<(^bit&63)<<1))
}

// Exact returns the set of keys if the index has one with no more than those, and otherwise nil.
func (x *Index) Exact() *KeySet { return x.dense }

// Unique reports whether no key has several rows.
func (x *Index) Unique() bool { return x.starts == nil }

// Cluster returns the listed rows in order of key, and from then on stands for a table of those. A key's rows then share
// their cache lines. It returns nil, and changes nothing, unless so many lookups would repay moving the rows.
func (x *Index) Cluster(lookups float64) (rows []int32) {
	const leastRows, leastMatches, leastPairsPerRow = 1 << 17, 2, 3
	if x.starts == nil || len(x.rows) < leastRows {
		return nil
	}
	keys := 0
	for i, start := range x.starts[1:] {
		keys += vector.Bit(start > x.starts[i])
	}
	if len(x.rows) < leastMatches*keys || lookups < leastPairsPerRow*float64(keys) {
		return nil
	}
	rows, x.rows = x.rows, nil
	return rows
}

// Size returns the bytes held.
func (x *Index) Size() int64 {
	size := 4 * int64(len(x.ranks)+len(x.starts)+len(x.rows))
	if x.dense != nil {
		return size + x.dense.Size()
	}
	return size + x.table.size()
}

// Prober looks keys up in an Index. It belongs to one goroutine, and what it returns is valid until its next call.
type Prober struct {
	index     *Index
	finder    finder
	sieve     Sieve
	flattener vector.Flattener
	key       *vector.Vector // what the sieve was last given
	foundKeys vector.Vector
	memo      entryMemo[Index]
	entryIDs  []int32

	found, ids     []int32 // the rows that Next has yet to finish, and their keys' numbers
	rowsBuffer     []int32
	idsBuffer      []int32
	probed, listed []int32
	runs           []run // one for each found row, once expand has begun
	nextRun        int
}

// run is the places in an index's list of the rows with one key.
type run struct{ start, end int32 }

// Find returns the rows of keys that have a match in x, ascending.
func (p *Prober) Find(x *Index, keys *vector.Batch) []int32 {
	p.index, p.ids, p.runs = x, nil, p.runs[:0]
	if x.dense != nil {
		p.key = keys.Columns[0]
		p.found = p.sieve.Select(x.dense, p.key)
		return p.found
	}
	p.idsBuffer, p.rowsBuffer = memory.Resize(p.idsBuffer, keys.Len), memory.Resize(p.rowsBuffer, keys.Len)
	if len(keys.Columns) == 1 && p.knowsEntries(keys.Columns[0]) {
		vector.Take(p.idsBuffer, p.entryIDs, keys.Columns[0].Codes)
	} else {
		p.finder.find(&x.table, p.flattener.Flatten(keys.Columns), p.idsBuffer, false)
	}
	n := 0
	for row, id := range p.idsBuffer {
		p.rowsBuffer[n], p.idsBuffer[n] = int32(row), id
		n += vector.Bit(id != absent)
	}
	p.found, p.ids = p.rowsBuffer[:n], p.idsBuffer[:n]
	return p.found
}

func (p *Prober) knowsEntries(key *vector.Vector) bool {
	const mostEntries = 1 << 18 // Their numbers are outside the memory budget.
	return key.Base().Len <= mostEntries && p.memo.knows(p.index, key, 1, func(start int, entries *vector.Vector) {
		p.entryIDs = memory.Resize(p.entryIDs, key.Dict.Len)
		p.finder.find(&p.index.table, []*vector.Vector{entries}, p.entryIDs[start:][:entries.Len], false)
	})
}

// Next returns more pairs of a row that Find was given and a row of the index with its key,
// at most vector.BatchRows and in order of the first. It returns none at the end.
func (p *Prober) Next() (probed, listed []int32) {
	x := p.index
	if p.ids == nil {
		p.rankFound()
	}
	if x.starts == nil {
		probed, listed = p.found, p.ids
		p.found, p.ids = p.found[:0], p.ids[:0]
	} else {
		probed, listed = p.expand()
	}
	if x.rows != nil {
		vector.Take(listed, x.rows, listed)
	}
	return probed, listed
}

// Ranges stands in for Next if the index is not Unique. It gives add each row that Find has found, with
// the range of its matches in the list that it returns. A nil list has each row in its own place.
func (p *Prober) Ranges(add func(row, start, end int32)) (list []int32) {
	if p.ids == nil {
		p.rankFound()
	}
	for i, id := range p.ids {
		add(p.found[i], p.index.starts[id], p.index.starts[id+1])
	}
	return p.index.rows
}

func (p *Prober) rankFound() {
	p.idsBuffer = memory.Resize(p.idsBuffer, len(p.found))
	p.ids = p.idsBuffer
	x, ids, keys, rows := p.index, p.ids, p.sieve.integers, p.found
	if keys == nil {
		keys, rows = p.sieve.asIntegers(x.dense, p.foundKeys.Gather(p.key, rows)), vector.AllRows(len(rows))
	}
	if least := x.dense.least; x.gapless {
		for i, row := range rows {
			ids[i] = int32(keys[row] - least)
		}
		return
	}
	ranks, bitmap, least := x.ranks, x.dense.bitmap[:len(x.ranks)], x.dense.least
	for i, row := range rows {
		ids[i] = rank(ranks, bitmap, keys[row]-least)
	}
}

// expand pairs the found rows with places in the index's list of rows.
func (p *Prober) expand() (probed, places []int32) {
	const atOnce, longRun = 8, 128
	if len(p.runs) == 0 { // Apart from the loop below, the cache misses overlap.
		p.runs, p.nextRun = memory.Resize(p.runs, len(p.ids)), 0
		for i, id := range p.ids {
			p.runs[i] = run{p.index.starts[id], p.index.starts[id+1]}
		}
	}
	p.probed, p.listed = memory.Resize(p.probed, vector.BatchRows+atOnce), memory.Resize(p.listed, vector.BatchRows+atOnce)
	probed, places = p.probed, p.listed
	n, next, runs, found := 0, p.nextRun, p.runs, p.found
	for ; next < len(runs) && n < vector.BatchRows; next++ {
		row, at, count := found[next], runs[next].start, int(runs[next].end-runs[next].start)
		if room := vector.BatchRows - n; count > room {
			runs[next].start += int32(room)
			count, next = room, next-1
		}
		if count >= longRun {
			memory.Fill(probed[n:n+count], row)
			memory.Fill(places[n:n+count], at)
			simd.MultiplyAdd(places[n:n+count], vector.AllRows(count), 1, places[n:n+count])
		} else {
			// Writing past a run's end spares most runs a mispredicted branch.
			for i := n; i < n+count; i, at = i+atOnce, at+atOnce {
				a, b := (*[atOnce]int32)(probed[i:]), (*[atOnce]int32)(places[i:])
				a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7] = row, row, row, row, row, row, row, row
				b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7] = at, at+1, at+2, at+3, at+4, at+5, at+6, at+7
			}
		}
		n += count
	}
	p.nextRun = next
	return probed[:n], places[:n]
}

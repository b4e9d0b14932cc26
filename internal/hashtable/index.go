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

	found, ids     []int32 // the rows that Next has yet to finish, and their keys' numbers
	skip           int32   // how many pairs of the first it has given
	rowsBuffer     []int32
	idsBuffer      []int32
	probed, listed []int32
}

// Find returns the rows of keys that have a match in x, ascending.
func (p *Prober) Find(x *Index, keys *vector.Batch) []int32 {
	p.index, p.ids, p.skip = x, nil, 0
	if x.dense != nil {
		p.key = keys.Columns[0]
		p.found = p.sieve.Select(x.dense, p.key)
		return p.found
	}
	p.idsBuffer, p.rowsBuffer = memory.Resize(p.idsBuffer, keys.Len), memory.Resize(p.rowsBuffer, keys.Len)
	p.finder.find(&x.table, p.flattener.Flatten(keys.Columns), p.idsBuffer, false)
	n := 0
	for row, id := range p.idsBuffer {
		p.rowsBuffer[n], p.idsBuffer[n] = int32(row), id
		n += vector.Bit(id != absent)
	}
	p.found, p.ids = p.rowsBuffer[:n], p.idsBuffer[:n]
	return p.found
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
	p.probed, p.listed = memory.Resize(p.probed, vector.BatchRows), memory.Resize(p.listed, vector.BatchRows)
	probed, places = p.probed, p.listed
	const longRun = 128
	starts, n, done := p.index.starts, 0, 0
	for ; done < len(p.ids); done++ {
		row, id := p.found[done], p.ids[done]
		at, end := starts[id]+p.skip, starts[id+1]
		if run := min(int(end-at), len(places)-n); run >= longRun {
			memory.Fill(probed[n:n+run], row)
			memory.Fill(places[n:n+run], at)
			simd.MultiplyAdd(places[n:n+run], vector.AllRows(run), 1, places[n:n+run])
			at, n = at+int32(run), n+run
		}
		for ; at < end && n < len(places); at, n = at+1, n+1 {
			probed[n], places[n] = row, at
		}
		if p.skip = 0; at < end {
			p.skip = at - starts[id]
			break
		}
	}
	p.found, p.ids = p.found[done:], p.ids[done:]
	return probed[:n], places[:n]
}

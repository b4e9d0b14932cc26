package exec

import (
	"math"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/vector"
)

// Band narrows the candidates of a join without keys, by inequalities that its residual holds:
// the build side's Low is at most the probe side's, and its High at least. Either may be nil.
//
// The table is sorted by Low. The candidates run from the first row up to which High has been
// great enough to the last whose Low is small enough. Sort words stand in for the values, which errs only toward more.
type Band struct{ Low, High *Operands }

// Operands are values of one type, from each side of a join.
type Operands struct{ Probe, Build expr.Expr }

// bandIndex is a table's rows in the order of Low. It is plain data.
type bandIndex struct {
	rows        []int32
	lows, highs []uint64 // the latter are the greatest so far
}

// edge gives the sort words of one operand.
type edge struct {
	value     *expr.Projection // nil for no bound
	unbounded uint64
	entries   []radix.Entry
	flat      vector.Vector
}

func newEdges(band Band, columns []*expr.Column, probing bool) (edges [2]edge, err error) {
	for i, operands := range []*Operands{band.Low, band.High} {
		if edges[i].unbounded = math.MaxUint64 * uint64(vector.Bit(probing == (i == 0))); operands == nil {
			continue
		}
		value := operands.Build
		if probing {
			value = operands.Probe
		}
		if edges[i].value, err = expr.Compile(columns, []expr.Expr{value}); err != nil {
			break
		}
	}
	return edges, err
}

// appendWords gives no bound where a value fails: the residual then says whether that matters.
func (e *edge) appendWords(words []uint64, batch *vector.Batch) []uint64 {
	if e.value != nil {
		if values, err := e.value.Eval(batch); err == nil {
			// A NULL matches nothing, so it goes where it lets the fewest rows by.
			for _, entry := range (direction{nullsFirst: e.unbounded != 0}).firstWords(&e.entries, values.Columns[0].Flat(&e.flat)) {
				words = append(words, entry.Word)
			}
			return words
		}
	}
	for range batch.Len {
		words = append(words, e.unbounded)
	}
	return words
}

func newBandIndex(band Band, columns []*expr.Column, table *vector.Batch) *bandIndex {
	edges, err := newEdges(band, columns, false)
	if err != nil {
		return nil
	}
	var lows, highs []uint64
	_ = table.Chunks(func(batch *vector.Batch) error {
		lows, highs = edges[0].appendWords(lows, batch), edges[1].appendWords(highs, batch)
		return nil
	})
	entries, spare := make([]radix.Entry, table.Len), make([]radix.Entry, table.Len)
	for row, high := range highs {
		entries[row] = radix.Entry{Word: high, Row: int32(row)}
	}
	radix.Sort(entries, spare)
	for i, entry := range entries {
		entries[i].Word = lows[entry.Row]
	}
	radix.Sort(entries, spare)
	x := &bandIndex{rows: make([]int32, table.Len), lows: lows, highs: make([]uint64, table.Len)}
	for i, entry := range entries {
		x.rows[i], x.lows[i] = entry.Row, entry.Word
	}
	var greatest uint64
	for i, row := range x.rows {
		greatest = max(greatest, highs[row])
		x.highs[i] = greatest
	}
	return x
}

func (x *bandIndex) size() int64 {
	if x == nil {
		return 0
	}
	return 20 * int64(len(x.rows))
}

// bandProber lists candidates as a hashtable.Prober does.
type bandProber struct {
	edges          [2]edge
	index          *bandIndex
	lows, highs    []uint64
	row, next, end int // the probe row at hand, and its candidates that are left
	probed, listed []int32
}

func (p *bandProber) find(index *bandIndex, batch *vector.Batch) {
	p.index, p.row, p.next, p.end = index, -1, 0, 0
	p.lows, p.highs = p.edges[0].appendWords(p.lows[:0], batch), p.edges[1].appendWords(p.highs[:0], batch)
}

func (p *bandProber) rangeOf(row int) (start, end int) {
	if start, end = countBelow(p.index.highs, p.highs[row]), len(p.index.rows); p.lows[row] < math.MaxUint64 {
		end = countBelow(p.index.lows, p.lows[row]+1)
	}
	return start, end
}

func (p *bandProber) ranges(add func(row, start, end int32)) (list []int32) {
	for row := range p.lows {
		start, end := p.rangeOf(row)
		add(int32(row), int32(start), int32(end))
	}
	return p.index.rows
}

func (p *bandProber) Next() (probed, listed []int32) {
	p.probed, p.listed = memory.Resize(p.probed, vector.BatchRows)[:0], memory.Resize(p.listed, vector.BatchRows)[:0]
	for len(p.listed) < vector.BatchRows && (p.next < p.end || p.row+1 < len(p.lows)) {
		if p.next >= p.end {
			p.row++
			p.next, p.end = p.rangeOf(p.row)
		}
		for ; p.next < p.end && len(p.listed) < vector.BatchRows; p.next++ {
			p.probed, p.listed = append(p.probed, int32(p.row)), append(p.listed, p.index.rows[p.next])
		}
	}
	return p.probed, p.listed
}

package window

import (
	"slices"

	"github.com/gosql/gosql/internal/vector"
)

// counted lists the rows that a function sees, and says how many of them precede each row and the end.
func counted(values *vector.Vector, ignoreNulls bool) (rows, before []int32) {
	if !ignoreNulls || values.Valid == nil {
		all := vector.AllRows(values.Len + 1)
		return all, all
	}
	before = make([]int32, values.Len+1)
	for row := range values.Len {
		if values.Valid.Has(row) {
			rows = append(rows, int32(row))
		}
		before[row+1] = int32(len(rows))
	}
	return rows, before
}

// pool is the values of some rows, and then those that a function may pick before the first row and after the last.
type pool struct {
	parts      []*vector.Vector
	rows       int32
	head, tail int64 // how many lie before and after
}

func newPool(values *vector.Vector, outer [2][]*vector.Vector) pool {
	p := pool{parts: slices.Concat([]*vector.Vector{values}, outer[0], outer[1]), rows: int32(values.Len)}
	if outer[0] != nil {
		p.head = int64(outer[0][0].Len)
	}
	if outer[1] != nil {
		p.tail = int64(outer[1][0].Len)
	}
	return p
}

func (p *pool) size() int32 { return p.rows + int32(p.head+p.tail) }

// limits returns the numbers, among the counted values, of the first in a run of rows and of the one after it.
func (p *pool) limits(before []int32, start, end int32) (first, past int64) {
	return int64(before[start]) - p.head*int64(vector.Bit(start == 0)), int64(before[end]) + p.tail*int64(vector.Bit(end == p.rows))
}

// find returns where a counted value lies in the pool.
func (p *pool) find(rows, before []int32, number int64) int32 {
	switch count := int64(before[p.rows]); {
	case number < 0:
		return p.rows + int32(p.head+number)
	case number >= count:
		return p.rows + int32(p.head+number-count)
	}
	return rows[number]
}

// shifted computes lag and lead.
func (r *Rows) shifted(c *Call, p pool, defaults *vector.Vector) (*vector.Vector, []int32) {
	rows, before := counted(p.parts[0], c.IgnoreNulls && c.N != 0)
	picks, missed := make([]int32, p.rows), []int32{}
	for i := range picks {
		target := int64(before[i]) + c.N
		if c.N > 0 {
			target = int64(before[i+1]) + c.N - 1
		}
		if first, past := p.limits(before, r.partitions.starts[i], r.partitions.ends[i]); first <= target && target < past {
			picks[i] = p.find(rows, before, target)
		} else {
			picks[i], missed = p.size()+int32(len(missed)), append(missed, int32(i))
		}
	}
	return vector.Concat(append(p.parts, defaults.Clone(missed)), 1), picks
}

func nthValues(c *Call, p pool, frames runs) (*vector.Vector, []int32) {
	rows, before := counted(p.parts[0], c.IgnoreNulls)
	picks := make([]int32, p.rows)
	for i := range picks {
		picks[i] = p.size()
		if first, past := p.limits(before, frames.starts[i], frames.ends[i]); first+c.N-1 < past {
			picks[i] = p.find(rows, before, first+c.N-1)
		}
	}
	return vector.Concat(append(p.parts, vector.Nulls(p.parts[0].Type, 1)), 1), picks
}

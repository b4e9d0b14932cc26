package window

import "github.com/gosql/gosql/internal/vector"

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

// shifted computes lag and lead.
func (r *Rows) shifted(c *Call, values, defaults *vector.Vector) (*vector.Vector, []int32) {
	rows, before := counted(values, c.IgnoreNulls && c.N != 0)
	picks, missed := make([]int32, values.Len), []int32{}
	for i := range picks {
		target := int64(before[i]) + c.N
		if c.N > 0 {
			target = int64(before[i+1]) + c.N - 1
		}
		if int64(before[r.partitions.starts[i]]) <= target && target < int64(before[r.partitions.ends[i]]) {
			picks[i] = rows[target]
		} else {
			picks[i], missed = int32(values.Len+len(missed)), append(missed, int32(i))
		}
	}
	return vector.Concat([]*vector.Vector{values, defaults.Clone(missed)}), picks
}

func nthValues(c *Call, values *vector.Vector, frames runs) (*vector.Vector, []int32) {
	rows, before := counted(values, c.IgnoreNulls)
	picks := make([]int32, values.Len)
	for i := range picks {
		picks[i] = int32(values.Len)
		if target := int64(before[frames.starts[i]]) + c.N - 1; target < int64(before[frames.ends[i]]) {
			picks[i] = rows[target]
		}
	}
	return vector.Concat([]*vector.Vector{values, vector.Nulls(values.Type, 1)}), picks
}

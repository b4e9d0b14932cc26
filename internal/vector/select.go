package vector

// SelectValid keeps, in place, those of the given rows of v that are not NULL.
func SelectValid(rows []int32, v *Vector) []int32 {
	if v.Base().Valid == nil {
		return rows
	}
	n := 0
	if valid := v.Valid; v.Dict == nil {
		for _, row := range rows {
			rows[n] = row
			n += Bit(valid.Has(int(row)))
		}
		return rows[:n]
	}
	for _, row := range rows {
		rows[n] = row
		n += Bit(!v.IsNull(int(row)))
	}
	return rows[:n]
}

// Compose returns positions, which count within rows, as rows themselves. Nil rows stand for all.
// The result lies in buffer, which may hold rows already, unless it is positions itself.
func Compose(buffer *[]int32, rows, positions []int32) []int32 {
	if rows == nil {
		return positions
	}
	if cap(*buffer) < len(positions) || *buffer == nil {
		*buffer = make([]int32, max(len(positions), BatchRows))
	}
	composed := (*buffer)[:len(positions)]
	Take(composed, rows, positions)
	return composed
}

// Flattener decodes lists of vectors into storage that it reuses.
type Flattener struct {
	flat    []*Vector
	scratch []Vector
}

// Flatten returns each vector flat. The result is valid until the next call.
func (f *Flattener) Flatten(columns []*Vector) []*Vector {
	if len(f.scratch) < len(columns) {
		f.scratch = make([]Vector, len(columns))
	}
	f.flat = f.flat[:0]
	for i, column := range columns {
		f.flat = append(f.flat, column.Flat(&f.scratch[i]))
	}
	return f.flat
}

package vector

import "github.com/gosql/gosql/internal/types"

// BatchRows is the most rows that pass between operators at a time: few enough to stay in the CPU's cache.
const BatchRows = 4096

// Batch is some rows of a table. It may have no columns.
type Batch struct {
	Len     int
	Columns []*Vector
}

// NewBatch returns an empty batch to append to.
func NewBatch(columns []types.Type) *Batch {
	b := &Batch{Columns: make([]*Vector, len(columns))}
	for i, t := range columns {
		b.Columns[i] = New(t, 0)
	}
	return b
}

// BatchOf returns a batch of the given columns, at least one.
func BatchOf(columns ...*Vector) *Batch { return &Batch{Len: columns[0].Len, Columns: columns} }

// Append copies the given rows of src, or all for nil, to the end of b.
func (b *Batch) Append(src *Batch, rows []int32) {
	for i, column := range b.Columns {
		column.Append(src.Columns[i], rows)
	}
	b.Len += Count(src.Len, rows)
}

// Clone returns a flat copy of the given rows, or all for nil.
func (b *Batch) Clone(rows []int32) *Batch {
	clone := &Batch{Len: Count(b.Len, rows), Columns: make([]*Vector, len(b.Columns))}
	for i, column := range b.Columns {
		clone.Columns[i] = column.Clone(rows)
	}
	return clone
}

// Clear empties a batch that is appended to, and keeps its storage.
func (b *Batch) Clear() {
	b.Len = 0
	for _, column := range b.Columns {
		column.Reset(column.Type, 0)
	}
}

// Gather makes b the given rows of src, as Vector.Gather does, and returns it.
func (b *Batch) Gather(src *Batch, rows []int32) *Batch {
	for i, column := range b.own(len(rows), len(src.Columns)) {
		column.Gather(src.Columns[i], rows)
	}
	return b
}

// Slice makes b a range of the rows of src, as Vector.Slice does, and returns it.
func (b *Batch) Slice(src *Batch, start, end int) *Batch {
	for i, column := range b.own(end-start, len(src.Columns)) {
		column.Slice(src.Columns[i], start, end)
	}
	return b
}

// Chunks hands the rows of a flat batch of any length to emit, BatchRows at a time.
func (b *Batch) Chunks(emit func(*Batch) error) error {
	var chunk Batch
	for start := 0; start < b.Len; start += BatchRows {
		if err := emit(chunk.Slice(b, start, min(start+BatchRows, b.Len))); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) own(rows, columns int) []*Vector {
	for len(b.Columns) < columns {
		b.Columns = append(b.Columns, new(Vector))
	}
	b.Len, b.Columns = rows, b.Columns[:columns]
	return b.Columns
}

// Size returns the bytes that a flat batch holds.
func (b *Batch) Size() (bytes int64) {
	for _, column := range b.Columns {
		bytes += column.Size()
	}
	return bytes
}

// Filled returns about the part of Size that is in use.
func (b *Batch) Filled() (bytes int64) {
	for _, column := range b.Columns {
		bytes += int64(len(column.Data)) + (&Batch{Columns: column.Children}).Filled()
		for _, buffer := range column.Buffers {
			bytes += int64(len(buffer))
		}
	}
	return bytes
}

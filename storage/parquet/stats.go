package parquet

import (
	"slices"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet/internal/column"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

// Stats gives bounds, which need not be values of the column: writers cut long
// strings short, and the parts of a row group share its bounds.
func (t *table) Stats(index int) format.Stats {
	field, n := t.schema[index], len(t.splits)
	if field.Type.IsNested() {
		return format.Stats{}
	}
	low, high := vector.New(field.Type, n), vector.New(field.Type, n)
	nulls, distinct := slices.Repeat([]int64{-1}, n), slices.Repeat([]int64{-1}, n)
	var node *footer.Node
	var err error
	var anyLow, anyHigh bool
	for i, s := range t.splits {
		f, rows := t.files[s.file].footer, s.end-s.start
		if i == 0 || s.file != t.splits[i-1].file {
			node, err = t.find(f, index)
		}
		var hasLow, hasHigh bool
		switch {
		case err != nil: // A scan will report it.
		case node == nil:
			nulls[i], distinct[i] = rows, 0
		case node.Type.Equal(field.Type):
			chunk := &f.Groups[s.group].Chunks[node.Leaf.Chunk]
			nulls[i], distinct[i] = nullsAmong(chunk, rows), min(chunk.Distinct, rows)
			hasLow, hasHigh = setBounds(low, high, i, node, chunk)
		}
		if anyLow = anyLow || hasLow; !hasLow {
			low.SetNull(i)
		}
		if anyHigh = anyHigh || hasHigh; !hasHigh {
			high.SetNull(i)
		}
	}
	if t.outerFields(index) != nil { // Not every writer counts the NULLs of the structs around a field.
		nulls = nil
	}
	stats := format.Stats{Nulls: nilIfUnknown(nulls), Distinct: nilIfUnknown(distinct)}
	if anyLow {
		stats.Min = low
	}
	if anyHigh {
		stats.Max = high
	}
	return stats
}

// nullsAmong counts the NULLs in some of a chunk's rows, or returns -1.
func nullsAmong(chunk *footer.Chunk, rows int64) int64 {
	switch {
	case chunk.Nulls == 0 || rows == chunk.Entries:
		return chunk.Nulls
	case chunk.Nulls == chunk.Entries:
		return rows
	}
	return -1
}

func setBounds(low, high *vector.Vector, i int, node *footer.Node, chunk *footer.Chunk) (hasLow, hasHigh bool) {
	// A lower bound that is refused, as one in the legacy calendar is, leaves the upper one in doubt too.
	if !column.Bound(low, i, node, chunk.Min) {
		return false, false
	}
	if hasHigh = column.Bound(high, i, node, chunk.Max); hasHigh && vector.Compare(low, i, high, i) > 0 {
		return false, false
	}
	return true, hasHigh
}

func nilIfUnknown(counts []int64) []int64 {
	if len(counts) == 0 || slices.Max(counts) < 0 {
		return nil
	}
	return counts
}

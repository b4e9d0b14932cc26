package parquet

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

const (
	minPartRows = 64 * vector.BatchRows
	// Two parts both decompress the page that they meet in, so a part should have a few of its own.
	minPartPages = 2
	// Each part walks the page headers before it.
	maxParts = 64
)

// split is the rows from start up to end of a row group.
type split struct {
	file, group int
	start, end  int64
	windowRows  int64
}

func appendSplits(splits []split, file int, f *footer.Footer) []split {
	for i, group := range f.Groups {
		parts := countParts(group)
		windows := (group.Rows + vector.BatchRows - 1) / vector.BatchRows
		step := (windows + parts - 1) / parts * vector.BatchRows
		for start := int64(0); start < group.Rows; start += step {
			splits = append(splits, split{file: file, group: i, start: start, end: min(start+step, group.Rows), windowRows: windowRows(group)})
		}
	}
	return splits
}

// windowRows keeps a batch of long values, such as images, to a few megabytes.
func windowRows(group footer.Group) int64 {
	const mostBytes = 8 << 20
	return min(mostBytes/max(group.Widest/group.Rows, 1)+1, vector.BatchRows)
}

// countParts returns how many splits a row group is worth.
func countParts(group footer.Group) int64 {
	// Finding a row among lists takes decoding all that comes before it.
	hasLists := func(c footer.Chunk) bool { return c.Entries != group.Rows }
	if group.Rows < 2*minPartRows || len(group.Chunks) == 0 || slices.ContainsFunc(group.Chunks, hasLists) {
		return 1
	}
	largest := slices.MaxFunc(group.Chunks, func(a, b footer.Chunk) int { return cmp.Compare(a.Length, b.Length) })
	return max(1, min(group.Rows/minPartRows, int64(largest.Pages/minPartPages), maxParts))
}

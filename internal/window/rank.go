package window

import "github.com/gosql/gosql/internal/vector"

// ranks computes the functions that need only a row's place.
func (r *Rows) ranks(c *Call) *vector.Vector {
	out := vector.New(c.Result, len(r.peers.starts))
	starts, ends := r.partitions.starts, r.partitions.ends
	switch numbers, shares := out.Values[int32](), out.Values[float64](); c.Name {
	case "row_number":
		for i := range numbers {
			numbers[i] = int32(i) - starts[i] + 1
		}
	case "rank":
		for i := range numbers {
			numbers[i] = r.peers.starts[i] - starts[i] + 1
		}
	case "dense_rank":
		for i := range numbers {
			if numbers[i] = int32(vector.Bit(r.peers.starts[i] == int32(i))); starts[i] < int32(i) {
				numbers[i] += numbers[i-1]
			}
		}
	case "ntile":
		for i := range numbers {
			numbers[i] = tile(int32(i)-starts[i], ends[i]-starts[i], int32(c.N))
		}
	case "percent_rank":
		for i := range shares {
			shares[i] = float64(r.peers.starts[i]-starts[i]) / float64(max(ends[i]-starts[i]-1, 1))
		}
	case "cume_dist":
		for i := range shares {
			shares[i] = float64(r.peers.ends[i]-starts[i]) / float64(ends[i]-starts[i])
		}
	}
	return out
}

// tile numbers from 1 the tile of a row. The first tiles take a row more than the others.
func tile(row, rows, tiles int32) int32 {
	size, larger := rows/tiles, rows%tiles
	if row < larger*(size+1) {
		return row/(size+1) + 1
	}
	return (row-larger)/size + 1
}

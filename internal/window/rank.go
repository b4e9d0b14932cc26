package window

import "github.com/gosql/gosql/internal/vector"

// ranks computes the functions that need only a row's place.
func (r *Rows) ranks(c *Call) *vector.Vector {
	out := vector.New(c.Result, len(r.peers.starts))
	before, after := r.beyond[0], r.beyond[1]
	partitions, peers := r.partitions.widened(before.partition.rows, after.partition.rows), r.peers.widened(before.peers.rows, after.peers.rows)
	starts, ends := partitions.starts, partitions.ends
	switch numbers := out.Values[int32](); c.Name {
	case "row_number":
		for i := range numbers {
			numbers[i] = int32(i) - starts[i] + 1
		}
	case "rank":
		for i := range numbers {
			numbers[i] = peers.starts[i] - starts[i] + 1
		}
	case "dense_rank":
		numbers[0] = int32(before.groups) + 1
		for i := 1; i < len(numbers); i++ {
			if numbers[i] = int32(vector.Bit(peers.starts[i] == int32(i))); starts[i] < int32(i) {
				numbers[i] += numbers[i-1]
			}
		}
	case "ntile":
		for i := range numbers {
			numbers[i] = tile(int32(i)-starts[i], ends[i]-starts[i], int32(c.N))
		}
	case "percent_rank":
		shares := out.Values[float64]()
		for i := range shares {
			shares[i] = float64(peers.starts[i]-starts[i]) / float64(max(ends[i]-starts[i]-1, 1))
		}
	case "cume_dist":
		shares := out.Values[float64]()
		for i := range shares {
			shares[i] = float64(peers.ends[i]-starts[i]) / float64(ends[i]-starts[i])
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

package window

import (
	"math/rand/v2"
	"testing"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Long frames take the tree, growing ones take lanes, and short ones are read directly.
func TestSumsOverFramesOfAllLengths(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		n, partitionRows := 1+r.IntN(9000), 1+r.IntN(9000)
		keys, values := vector.New(types.Int, n), vector.New(types.Long, n)
		sums, counts := make([]int64, n+1), make([]int, n+1)
		for i := range n {
			keys.Values[int32]()[i], values.Values[int64]()[i] = int32(i/partitionRows), r.Int64N(1000)
			if sums[i+1], counts[i+1] = sums[i], counts[i]; r.IntN(4) == 0 {
				values.SetNull(i)
			} else {
				sums[i+1], counts[i+1] = sums[i]+values.Int(i), counts[i]+1
			}
		}
		call := &Call{Name: "sum", Result: types.Long, Args: 1, Aggregate: &function.Call{Name: "sum", Args: []types.Type{types.Long}, Result: types.Long}}
		reach := [2]int{-n, n}
		for side := range reach {
			if r.IntN(3) > 0 {
				reach[side] = (r.IntN(1<<r.IntN(13)) - 1) * (2*side - 1)
				call.Frame[side] = Bound{Kind: ByRows, Rows: int64(reach[side])}
			}
		}
		got, picks, err := NewRows(n, []*vector.Vector{keys}, nil, nil).Compute(call, 0, []*vector.Vector{values})
		if err != nil {
			t.Fatal(err)
		}
		for i, pick := range picks {
			first := i - i%partitionRows
			last := min(first+partitionRows, n)
			start := min(max(i+reach[0], first), last)
			end := max(min(i+reach[1]+1, last), start)
			if empty := counts[start] == counts[end]; got.IsNull(int(pick)) != empty || !empty && got.Int(int(pick)) != sums[end]-sums[start] {
				t.Fatalf("row %d of %d with the frame %v: got %d, want %d", i, n, reach, got.Int(int(pick)), sums[end]-sums[start])
			}
		}
	}
}

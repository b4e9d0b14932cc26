package encoding

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/buffer"
	"github.com/gosql/gosql/storage/parquet/internal/buffer/buffertest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pack appends values of a width, a bit at a time from the lowest.
func pack[T int32 | uint64](data []byte, values []T, width int) []byte {
	packed := make([]byte, (len(values)*width+7)/8)
	for bit := range len(values) * width {
		packed[bit/8] |= byte(values[bit/width]>>(bit%width)&1) << (bit % 8)
	}
	return append(data, packed...)
}

var fence buffertest.Fence

// withRoom returns data before a fence, with no capacity to spare or with junk in its slack. It is valid until the next call.
func withRoom(r *rand.Rand, data []byte) []byte {
	return fence.Place(data, slices.Repeat([]byte{0xff}, r.IntN(2)*r.IntN(buffer.Slack)))
}

// randomRuns returns runs of values below limit. In half the cases all are packed runs of one length, as writers make of noise.
func randomRuns(r *rand.Rand, width, limit int) (data []byte, values []int32) {
	uniformGroups := r.IntN(2) * (1 + r.IntN(80))
	for range 1 + r.IntN(30) {
		if count := r.IntN(1 << r.IntN(10)); uniformGroups == 0 && r.IntN(2) == 0 {
			value := int32(r.IntN(limit))
			data = pack(binary.AppendUvarint(data, uint64(2*count)), []int32{value}, (width+7)&^7)
			values = append(values, slices.Repeat([]int32{value}, count)...)
			continue
		}
		groups, start := uniformGroups, len(values)
		if groups == 0 {
			groups = r.IntN(1 << r.IntN(8))
		}
		for range 8 * groups {
			values = append(values, int32(r.IntN(limit)))
		}
		data = pack(binary.AppendUvarint(data, uint64(2*groups+1)), values[start:], width)
	}
	return withRoom(r, data), values
}

func randomPicks(r *rand.Rand, n int) []int32 {
	picks, share := []int32{}, []float64{0, 0.01, 0.1, 0.5, 1}[r.IntN(5)]
	for i := range int32(n) {
		if r.Float64() < share {
			picks = append(picks, i)
		}
	}
	return picks
}

func TestHybrid(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for turn := range 1000 {
		width := turn % 33
		limit := 1 + r.IntN(1<<min(width, 31))
		data, values := randomRuns(r, width, limit)
		var h Hybrid
		h.Reset(data, width, limit)
		for len(values) > 0 {
			n := 1 + r.IntN(min(len(values), vector.BatchRows))
			picks := vector.AllRows(n)
			got := slices.Repeat([]int32{-1}, n+64)
			switch r.IntN(3) {
			case 0:
				must(t, h.Read(got[:n]))
			case 1:
				picks = randomPicks(r, n)
				must(t, h.Gather(got[:len(picks)], n, picks))
			default:
				picks = nil
				must(t, h.Skip(n))
			}
			want := slices.Repeat([]int32{-1}, len(got))
			if vector.Take(want, values, picks); !slices.Equal(got, want) {
				t.Fatalf("turn %d: got %v, want %v", turn, got, want)
			}
			values = values[n:]
		}
		if err := h.Read(make([]int32, 1)); !errors.Is(err, ErrShort) {
			t.Fatalf("turn %d: past the end, got %v", turn, err)
		}
	}
}

func TestValuePastTheLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for turn := range 1000 {
		width := 1 + turn%31
		data, values := randomRuns(r, width, 1<<width)
		if values = values[:min(len(values), vector.BatchRows)]; len(values) == 0 {
			continue
		}
		var h Hybrid
		greatest := slices.Max(values)
		h.Reset(data, width, int(greatest))
		if err := h.Read(make([]int32, len(values))); !errors.Is(err, errRange) {
			t.Fatalf("turn %d: Read gave %v", turn, err)
		}
		picks := append(randomPicks(r, len(values)), int32(slices.Index(values, greatest)))
		slices.Sort(picks)
		picks = slices.Compact(picks)
		h.Reset(data, width, int(greatest))
		if err := h.Gather(make([]int32, len(picks)), len(values), picks); !errors.Is(err, errRange) {
			t.Fatalf("turn %d: Gather gave %v", turn, err)
		}
	}
}

func TestDeprecatedBitPacking(t *testing.T) {
	var h Hybrid
	rest, err := h.ResetBitPacked([]byte{0b110_001_10, 0b1_011_0000, 42}, 6, 4)
	must(t, err)
	got := make([]int32, 4)
	if must(t, h.Read(got)); !slices.Equal(got, []int32{6, 1, 5, 3}) || !slices.Equal(rest, []byte{42}) {
		t.Errorf("got %v, and then %v", got, rest)
	}
}

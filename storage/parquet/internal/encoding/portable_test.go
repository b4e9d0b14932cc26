package encoding

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/vector"
)

func noise(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func TestUnpackMatchesPortable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for turn := range 5000 {
		width, n, bit := turn%33, r.IntN(200), r.IntN(64)
		data := withRoom(r, noise(r, (bit+n*width+7)/8))
		got, want := make([]int32, n+16), make([]int32, n+16)
		if unpack(got[:n], data, bit, width) != unpackPortable(want[:n], data, bit, width) || !slices.Equal(got, want) {
			t.Fatalf("width %d from bit %d: got %v, want %v", width, bit, got, want)
		}
	}
}

func TestSeriesMatchesPortable(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for turn := range 1000 {
		s := series{width: turn % 33, groups: 1 + r.IntN(63)}
		n := (1 + r.IntN(vector.BatchRows/8/s.groups)) * 8 * s.groups
		s.data = withRoom(r, noise(r, s.position(n, s.reciprocal())/8-1))
		got, want := make([]int32, n+16), make([]int32, n+16)
		if s.unpackRuns(got[:n], 0) != s.unpackRunsPortable(want[:n], 0) || !slices.Equal(got, want) {
			t.Fatalf("turn %d: unpacked %v, want %v", turn, got, want)
		}
		picks := append(randomPicks(r, n-1), int32(n-1))
		if s.gather(got[:len(picks)], picks, 0) != s.gatherPortable(want[:len(picks)], picks, 0) || !slices.Equal(got, want) {
			t.Fatalf("turn %d: gathered %v, want %v", turn, got, want)
		}
	}
}

func TestViewsMatchPortable(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	for range 2000 {
		var data []byte
		for range r.IntN(50) {
			n := r.IntN(30)
			data = append(binary.LittleEndian.AppendUint32(data, uint32(n)), noise(r, n)...)
		}
		data = withRoom(r, append(data, noise(r, r.IntN(20))...))
		n := r.IntN(60)
		got, want := make([]vector.View, n+1), make([]vector.View, n+1)
		count, next := readViews(got[:n], data, 0, 3)
		if wantCount, wantNext := readViewsPortable(want[:n], data, 0, 3); count != wantCount || next != wantNext || !slices.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
	}
}

func checkSpread[T vector.Value](t *testing.T, r *rand.Rand, width int) {
	t.Helper()
	n := 1 + r.IntN(1<<r.IntN(13))
	values, null, rows := As[T](noise(r, n*width)), As[T](noise(r, width))[0], randomPicks(r, n)
	valid, want := make(vector.Bitmap, vector.Words(n)), slices.Repeat([]T{null}, n)
	if r.IntN(2) == 0 { // Few NULLs rather than few values.
		rows = slices.DeleteFunc(slices.Clone(vector.AllRows(n)), func(row int32) bool { _, found := slices.BinarySearch(rows, row); return found })
	}
	for i, row := range rows {
		valid.Set(int(row))
		want[row] = values[i]
	}
	twin := slices.Clone(values)
	Spread(values, len(rows), valid, null)
	spreadPortable(twin, len(rows), valid, null)
	if !slices.Equal(values, want) || !slices.Equal(twin, want) {
		t.Fatalf("got %v and %v, want %v", values, twin, want)
	}
}

func TestSpread(t *testing.T) {
	r := rand.New(rand.NewPCG(10, 10))
	for range 500 {
		checkSpread[int16](t, r, 2)
		checkSpread[int32](t, r, 4)
		checkSpread[int64](t, r, 8)
		checkSpread[vector.View](t, r, 16)
	}
}

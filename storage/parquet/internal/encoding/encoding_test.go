package encoding

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/vector"
)

func appendDelta(r *rand.Rand, data []byte, values []int64) []byte {
	miniblocks, perMiniblock := 4<<r.IntN(2), 32<<r.IntN(2)
	for _, n := range []int{miniblocks * perMiniblock, miniblocks, len(values)} {
		data = binary.AppendUvarint(data, uint64(n))
	}
	data = binary.AppendVarint(data, values[0])
	var deltas []int64
	for i, value := range values[1:] {
		deltas = append(deltas, value-values[i])
	}
	for block := range slices.Chunk(deltas, miniblocks*perMiniblock) {
		least := slices.Min(block)
		data = binary.AppendVarint(data, least)
		widthAt := len(data)
		data = append(data, bytes.Repeat([]byte{0xee}, miniblocks)...) // The width of an unused miniblock may be anything.
		for miniblock := range slices.Chunk(block, perMiniblock) {
			padded := make([]uint64, perMiniblock)
			for i, delta := range miniblock {
				padded[i] = uint64(delta - least)
			}
			width := bits.Len64(slices.Max(padded))
			data[widthAt], widthAt = byte(width), widthAt+1
			data = pack(data, padded, width)
		}
	}
	return data
}

func appendDeltaLengths(r *rand.Rand, data []byte, values [][]byte) []byte {
	var lengths []int64
	for _, value := range values {
		lengths = append(lengths, int64(len(value)))
	}
	return append(appendDelta(r, data, lengths), slices.Concat(values...)...)
}

func deltaStrings(r *rand.Rand, values [][]byte) []byte {
	prefixes, suffixes := make([]int64, len(values)), slices.Clone(values)
	for i := 1; i < len(values); i++ {
		for len(suffixes[i]) > 0 && bytes.HasPrefix(values[i-1], values[i][:prefixes[i]+1]) {
			prefixes[i], suffixes[i] = prefixes[i]+1, suffixes[i][1:]
		}
	}
	return appendDeltaLengths(r, appendDelta(r, nil, prefixes), suffixes)
}

// randomValues returns values of a width, or of any for 0, that often resemble the one before.
func randomValues(r *rand.Rand, width int) [][]byte {
	values, last, longest := make([][]byte, 1+r.IntN(1<<r.IntN(14))), make([]byte, 300), 1<<r.IntN(9)
	for i := range values {
		length := width
		if width == 0 {
			length = r.IntN(longest)
		}
		last[r.IntN(length+1)] = byte(r.Uint32())
		values[i] = bytes.Clone(last[:length])
	}
	return values
}

// walk reads and skips stretches of values in turn.
func walk(t *testing.T, r *rand.Rand, values [][]byte, skip func(int) error, read func(int) ([][]byte, error)) {
	t.Helper()
	for len(values) > 0 {
		n := 1 + r.IntN(min(len(values), vector.BatchRows))
		if r.IntN(3) == 0 {
			must(t, skip(n))
		} else if got, err := read(n); err != nil || !slices.EqualFunc(got, values[:n], bytes.Equal) {
			t.Fatalf("got %x (%v), want %x", got, err, values[:n])
		}
		values = values[n:]
	}
	if _, err := read(8); err == nil {
		t.Fatal("read past the end")
	}
}

func checkFixed(t *testing.T, r *rand.Rand, d Fixed, values [][]byte) {
	t.Helper()
	walk(t, r, values, d.Skip, func(n int) ([][]byte, error) {
		plain, err := d.Read(n)
		return slices.Collect(slices.Chunk(plain, len(values[0]))), err
	})
}

func checkStrings(t *testing.T, r *rand.Rand, d Strings, values [][]byte) {
	t.Helper()
	walk(t, r, values, d.Skip, func(n int) (got [][]byte, err error) {
		var heap Heap
		views := make([]vector.View, n)
		if err := d.Read(views, &heap); err != nil {
			return nil, err
		}
		for _, view := range views {
			text := view.Bytes(heap.Buffers)
			if view != vector.MakeView(text, int(uint32(view.Tail)), int(view.Tail>>32)) {
				t.Fatalf("the view of %x is %x", text, view)
			}
			got = append(got, text)
		}
		return got, nil
	})
}

func TestFixedWidths(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for turn := range 120 {
		width := []int{4, 8, 3, 4, 8, 16}[turn%6]
		values := randomValues(r, width)
		streams := make([]byte, width*len(values))
		for i, b := range slices.Concat(values...) {
			streams[i%width*len(values)+i/width] = b
		}
		var split Split
		must(t, split.Reset(withRoom(r, streams), width))
		checkFixed(t, r, &split, values)

		var arrays DeltaFixed
		must(t, arrays.Reset(withRoom(r, deltaStrings(r, values)), width))
		checkFixed(t, r, &arrays, values)

		if width == 4 || width == 8 {
			numbers := make([]int64, len(values))
			for i, value := range values {
				numbers[i] = int64(wordAt(slices.Clip(value), 0))
			}
			var delta Delta
			must(t, delta.Reset(withRoom(r, appendDelta(r, nil, numbers)), width))
			checkFixed(t, r, &delta, values)
		}
	}
}

func TestStrings(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 120 {
		values := randomValues(r, 0)
		var data []byte
		for _, value := range values {
			data = append(binary.LittleEndian.AppendUint32(data, uint32(len(value))), value...)
		}
		var plain PlainStrings
		plain.Reset(withRoom(r, data))
		checkStrings(t, r, &plain, values)

		var lengths DeltaLengths
		must(t, lengths.Reset(withRoom(r, appendDeltaLengths(r, nil, values))))
		checkStrings(t, r, &lengths, values)

		var prefixed DeltaStrings
		must(t, prefixed.Reset(withRoom(r, deltaStrings(r, values))))
		checkStrings(t, r, &prefixed, values)
	}
}

func TestBooleans(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 100 {
		runs, flags := randomRuns(r, 1, 2)
		var values [][]byte
		for _, flag := range flags {
			values = append(values, []byte{byte(flag)})
		}
		if len(values) == 0 {
			continue
		}
		var d Booleans
		must(t, d.ResetRLE(append(binary.LittleEndian.AppendUint32(nil, uint32(len(runs))), runs...)))
		checkFixed(t, r, &d, values)
		d.ResetPlain(withRoom(r, pack(nil, flags, 1)))
		checkFixed(t, r, &d, values)
	}
}

// FuzzDecoders hands the same bytes to every decoder. What one does return must be whole.
func FuzzDecoders(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 7))
	for width := range 9 {
		values := randomValues(r, width)
		values = values[:min(len(values), 40)]
		runs, _ := randomRuns(r, width, 1<<width)
		f.Add(deltaStrings(r, values), uint8(len(values)), uint8(width))
		f.Add(append([]byte{byte(width)}, runs[:min(len(runs), 200)]...), uint8(100), uint8(200))
	}
	f.Fuzz(func(t *testing.T, data []byte, count, size uint8) {
		n, width := int(count), max(1, int(size))
		data = withRoom(rand.New(rand.NewPCG(uint64(count), 0)), data)
		fixed := func(d Fixed, width int, err error) {
			if err != nil || d.Skip(n/2) != nil {
				return
			} else if plain, err := d.Read(n); err == nil && len(plain) != n*width {
				t.Fatalf("%T gave %d bytes", d, len(plain))
			}
		}
		split, delta, arrays, booleans := new(Split), new(Delta), new(DeltaFixed), new(Booleans)
		fixed(split, width, split.Reset(data, width))
		fixed(delta, 4<<(width&1), delta.Reset(data, 4<<(width&1)))
		fixed(arrays, width, arrays.Reset(data, width))
		fixed(booleans, 1, booleans.ResetRLE(data))

		strings := func(d Strings, err error) {
			var heap Heap
			if views := make([]vector.View, n); err == nil && d.Read(views, &heap) == nil {
				for _, view := range views {
					if len(view.Bytes(heap.Buffers)) > len(data) {
						t.Fatalf("%T gave a string longer than its page", d)
					}
				}
			}
		}
		lengths, prefixed := new(DeltaLengths), new(DeltaStrings)
		strings(&PlainStrings{data: data}, nil)
		strings(lengths, lengths.Reset(data))
		strings(prefixed, prefixed.Reset(data))

		var h Hybrid
		codes, picks := make([]int32, 9*n), randomPicks(rand.New(rand.NewPCG(uint64(size), 0)), 8*n)
		if h.ResetCodes(data, width) == nil && h.Read(codes[:n]) == nil && h.Gather(codes[n:][:len(picks)], 8*n, picks) == nil &&
			slices.ContainsFunc(codes, func(code int32) bool { return code < 0 || int(code) >= width }) {
			t.Fatalf("codes into %d entries are %v", width, codes)
		}
	})
}

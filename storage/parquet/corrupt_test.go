package parquet

import (
	"bytes"
	"math/rand/v2"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

func smallFiles(t testing.TB, n uint64) (files [][]byte) {
	for seed := range n {
		r := rand.New(rand.NewPCG(seed, 1))
		f, _ := randomFile(r, randomShapes(r, 2, max(0, int(seed%4)-1)), 1+r.IntN(150))
		files = append(files, f.bytes(t))
	}
	return files
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// survive reads what it can of any bytes. Each vector must be whole, and each error must name the file.
func survive(t *testing.T, data []byte) (failed bool) {
	source := memoryFile{bytes.NewReader(data)}
	parsed, err := footer.Read(t.Context(), source, source.Size())
	if err != nil {
		return true
	}
	table := &table{files: []file{{footer: parsed}}, splits: appendSplits(nil, 0, parsed)}
	table.files[0].info.Path = "broken.parquet"
	if table.schema, err = footer.Schema(parsed.Columns); err != nil {
		return true
	}
	s := table.Open(t.Context()).(*scanner)
	defer s.Close()
	s.opened, s.source.File, s.source.End = source, source, parsed.Offset
	for c := range table.schema {
		table.Stats(c)
		for turn := range 2 * min(len(table.splits), 3) {
			must(t, s.Seek(turn/2))
			for window := range 3 {
				n, _ := s.Next()
				if n == 0 {
					break
				}
				v, err := s.Column(c, [][]int32{nil, {int32(n - 1)}}[(turn+window)%2])
				if err != nil {
					if failed = true; !strings.Contains(err.Error(), "broken.parquet") {
						t.Fatal(err)
					}
					break
				}
				vector.Hash([]*vector.Vector{v.Clone(nil)}, make([]uint64, v.Len))
			}
		}
	}
	return failed
}

func allocated() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestCorruptFiles(t *testing.T) {
	r, failures := rand.New(rand.NewPCG(2, 2)), 0
	for _, data := range smallFiles(t, 40) {
		if survive(t, data) {
			t.Fatal("a sound file failed")
		}
		for range 300 {
			broken := bytes.Clone(data)
			for range 1 + r.IntN(3) {
				broken[r.IntN(len(broken))] ^= []byte{1, 2, 0x80, 0xff, byte(r.Uint32())}[r.IntN(5)]
			}
			before := allocated()
			if failures += vector.Bit(survive(t, broken)); allocated()-before > 64<<20 {
				t.Fatalf("reading took %d bytes: %x", allocated()-before, broken)
			}
		}
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}

func FuzzFile(f *testing.F) {
	for _, data := range smallFiles(f, 60) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { survive(t, data) })
}

func TestASchemaPastItsDepthIsRefused(t *testing.T) {
	node := long("leaf", required)
	for range 201 {
		node = group("g", required, nil, node)
	}
	data := testFile{columns: []schema.Node{node}}.bytes(t)
	if _, err := footer.Read(t.Context(), bytes.NewReader(data), int64(len(data))); err == nil || !strings.Contains(err.Error(), "more than 200 deep") {
		t.Errorf("got %v", err)
	}
}

package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
)

func rowText(v *vector.Vector, row int) string {
	if v.IsNull(row) {
		return "NULL"
	}
	var parts []string
	switch v, row = v.At(row); {
	case v.Type.Kind == types.KindDecimal:
		return v.Decimal(row).Big().String()
	case v.Layout == vector.Bools:
		return valueText(v.Values[bool]()[row])
	case v.Layout.IsInteger():
		return valueText(v.Int(row))
	case v.Layout == vector.Views:
		if view := v.Values[vector.View]()[row]; view.Len() <= vector.MaxInline && view != vector.MakeView(v.Bytes(row), 0, 0) {
			return "a view with junk in its padding"
		}
		return valueText(v.Bytes(row))
	case v.Layout == vector.Spans:
		span := v.Values[vector.Span]()[row]
		for i := range span.Len {
			parts = append(parts, rowText(v.Children[0], int(span.Start+i)))
		}
		return fmt.Sprint(parts)
	case v.Layout == vector.Structs:
		for _, child := range v.Children {
			parts = append(parts, rowText(child, row))
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return valueText(v.Float(row))
}

func openPaths(ctx context.Context, paths []string, options map[string]string) (format.Table, error) {
	return dataset.Open(ctx, Format, paths, nil, format.NewOptions(options, "UTC"))
}

func open(t testing.TB, paths ...string) format.Table {
	t.Helper()
	table, err := openPaths(t.Context(), paths, nil)
	must(t, err)
	return table
}

// readAll returns the text of each row.
func readAll(ctx context.Context, paths ...string) (rows []string, err error) {
	table, err := openPaths(ctx, paths, nil)
	if err != nil {
		return nil, err
	}
	s := table.Open(ctx)
	defer s.Close()
	for split := range table.SplitRows() {
		for n, err := 0, s.Seek(split); ; {
			if err == nil {
				n, err = s.Next()
			}
			if err != nil {
				return nil, err
			} else if n == 0 {
				break
			}
			window := make([]string, n)
			for c := range table.Schema() {
				v, err := s.Column(c, nil)
				if err != nil {
					return nil, err
				}
				for i := range window {
					window[i] = strings.TrimPrefix(window[i]+" "+rowText(v, i), " ")
				}
			}
			rows = append(rows, window...)
		}
	}
	return rows, nil
}

func randomRows(r *rand.Rand, n int) []int32 {
	rows, share, begin := []int32{}, []float64{0, 0.001, 0.03, 0.5, 1}[r.IntN(5)], r.IntN(n)*r.IntN(2)
	for row := begin; row < n; row++ {
		if r.Float64() < share {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// checkScan reads the splits in turn and then at random, with random windows left out and rows picked.
func checkScan(t *testing.T, r *rand.Rand, table format.Table, want [][]string) {
	t.Helper()
	s, lengths := table.Open(t.Context()), table.SplitRows()
	defer s.Close()
	for turn := range 4 * len(lengths) {
		split, whole := turn, turn < len(lengths)
		if !whole {
			split = r.IntN(len(lengths))
		}
		start := 0
		for _, n := range lengths[:split] {
			start += int(n)
		}
		must(t, s.Seek(split))
		for end := start + int(lengths[split]); whole || r.IntN(20) > 0; {
			n, err := s.Next()
			if must(t, err); n != min(end-start, vector.BatchRows) {
				t.Fatalf("a window of %d rows, with %d left", n, end-start)
			} else if n == 0 {
				break
			}
			checkWindow(t, r, s, want, start, n, whole)
			start += n
		}
	}
}

func checkWindow(t *testing.T, r *rand.Rand, s format.Scanner, want [][]string, start, n int, whole bool) {
	t.Helper()
	vectors, picks := make([]*vector.Vector, len(want)), make([][]int32, len(want))
	for _, c := range r.Perm(len(want)) {
		var err error
		switch choice := r.IntN(4); {
		case whole || choice == 0:
			picks[c] = vector.AllRows(n)
			vectors[c], err = s.Column(c, nil)
		case choice > 1:
			picks[c] = randomRows(r, n)
			vectors[c], err = s.Column(c, picks[c])
		}
		must(t, err)
	}
	for c, v := range vectors {
		if v == nil {
			continue
		} else if v.Len != len(picks[c]) {
			t.Fatalf("column %d has %d rows, not %d", c, v.Len, len(picks[c]))
		}
		v.Clone(nil) // It reads what lies under NULLs too.
		for i, row := range picks[c] {
			if got := rowText(v, i); got != want[c][start+int(row)] {
				t.Fatalf("column %d (%s), row %d: got %s, want %s", c, v.Type, start+int(row), got, want[c][start+int(row)])
			}
		}
	}
}

func TestRandomFiles(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 0))
			depth := max(0, int(seed%6)-2)
			shapes := randomShapes(r, []int{5, 2, 1, 1}[depth], depth)
			f, want := randomFile(r, shapes, 1+r.IntN(3*vector.BatchRows), 1+r.IntN(300))
			table := open(t, f.write(t))
			for i, field := range table.Schema() {
				if field.Type.String() != shapes[i].sql {
					t.Fatalf("got the type %s, want %s", field.Type, shapes[i].sql)
				}
			}
			checkScan(t, r, table, want)
			checkStats(t, table)
		})
	}
}

// counting returns a file of one BIGINT column, whose row i holds i%modulus.
func counting(rows, modulus int, properties ...pq.WriterProperty) (testFile, [][]string) {
	values, want := make([]any, rows), make([]string, rows)
	for i := range values {
		values[i], want[i] = int64(i%modulus), fmt.Sprint(i%modulus)
	}
	f := fileOf([]schema.Node{long("n", required)}, values)
	f.properties = properties
	return f, [][]string{want}
}

func TestLongRowGroupIsCut(t *testing.T) {
	f, want := counting(2*minPartRows+77, 5000, pq.WithDataPageSize(50_000))
	table := open(t, f.write(t))
	if parts := table.SplitRows(); len(parts) != 2 {
		t.Fatalf("got the splits %v", parts)
	}
	checkScan(t, rand.New(rand.NewPCG(1, 1)), table, want)
	checkStats(t, table)

	f.properties = []pq.WriterProperty{pq.WithDataPageSize(100 << 20)}
	if parts := open(t, f.write(t)).SplitRows(); len(parts) != 1 {
		t.Errorf("one page was cut into %v", parts)
	}
}

func nextColumn(t *testing.T, s format.Scanner) *vector.Vector {
	t.Helper()
	_, err := s.Next()
	must(t, err)
	v, err := s.Column(0, nil)
	must(t, err)
	return v
}

func TestDictionariesSurvive(t *testing.T) {
	for _, hasStats := range []bool{true, false} {
		f, _ := counting(2*vector.BatchRows, 10, pq.WithStats(hasStats), pq.WithDataPageSize(1000))
		leaf := f.groups[0][0]
		leaf.definitions = append(slices.Repeat([]int16{1}, len(leaf.values)), 0, 0)
		f.columns = []schema.Node{long("n", optional)}
		s := open(t, f.write(t)).Open(t.Context())
		lengths := map[uint64]int{}
		for range 2 {
			must(t, s.Seek(0))
			for window := range 3 {
				v := nextColumn(t, s)
				if v.Dict == nil || v.Dict.ID == 0 || v.IsNull(0) != (window == 2) {
					t.Fatalf("window %d is %+v", window, v)
				}
				if known, ok := lengths[v.Dict.ID]; ok && known != v.Dict.Len {
					t.Errorf("a dictionary changed under its ID")
				}
				lengths[v.Dict.ID] = v.Dict.Len
			}
		}
		// Without a count of NULLs, the entry for them is added at the first.
		if want := 4 - 2*vector.Bit(hasStats); len(lengths) != want {
			t.Errorf("got the dictionaries %v, want %d", lengths, want)
		}
		must(t, s.Close())
	}
}

type countingReader struct {
	io.ReaderAt
	bytes int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestUnwantedPagesAreNotRead(t *testing.T) {
	const rows, pageSize = 64 * vector.BatchRows, 256 << 10
	f, _ := counting(rows, rows, pq.WithDictionaryDefault(false), pq.WithDataPageSize(pageSize))
	s := open(t, f.write(t)).Open(t.Context()).(*scanner)
	defer s.Close()
	must(t, s.Seek(0))
	if v := nextColumn(t, s); v.Valid != nil {
		t.Error("a column without NULLs has a bitmap")
	}
	counter := &countingReader{ReaderAt: s.source.File}
	s.source.File = counter
	for range 62 {
		_, err := s.Next()
		must(t, err)
	}
	if v := nextColumn(t, s); v.Int(0) != rows-vector.BatchRows || counter.bytes > 2*pageSize {
		t.Errorf("read %d bytes to find %d", counter.bytes, v.Int(0))
	}
}

func TestSteadyScanDoesNotAllocate(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	shapes := append(randomShapes(r, 25, 0), randomShape(r, "nested", 2))
	f, _ := randomFile(r, shapes, 5000, 200)
	f.properties = append(f.properties, pq.WithCompression(compress.Codecs.Snappy))
	table := open(t, f.write(t))
	s, splits := table.Open(t.Context()), len(table.SplitRows())
	defer s.Close()
	scan := func() {
		for turn := range 2 * splits {
			must(t, s.Seek(turn%splits))
			for n, _ := s.Next(); n > 0; n, _ = s.Next() {
				for c := range shapes {
					_, err := s.Column(c, [][]int32{nil, vector.AllRows(n)[n/2:]}[turn/splits])
					must(t, err)
				}
			}
		}
	}
	scan()
	if allocations := testing.AllocsPerRun(3, scan); allocations > 0 {
		t.Errorf("a scan allocates %v times", allocations)
	}
}

func TestCancellation(t *testing.T) {
	f, _ := counting(10, 10)
	ctx, cancel := context.WithCancel(t.Context())
	s := open(t, f.write(t)).Open(ctx)
	defer s.Close()
	must(t, s.Seek(0))
	cancel()
	if _, err := s.Next(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

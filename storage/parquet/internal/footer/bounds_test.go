package footer

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/parquet/metadata"
)

func appendNew[T any](list *[]*T) *T {
	*list = append(*list, new(T))
	return (*list)[len(*list)-1]
}

// stated is what a footer says of a chunk of ten rows.
type stated struct {
	leaf                     element
	createdBy                string
	hasOrder                 bool
	min, max, oldMin, oldMax []byte
	nulls                    *int64
}

func (s stated) chunk(t *testing.T) Chunk {
	var meta metadata.FileMetaData
	allocate(&meta.FileMetaData).CreatedBy = &s.createdBy
	if s.hasOrder {
		allocate(&appendNew(&meta.ColumnOrders).TYPE_ORDER)
	}
	group := appendNew(&meta.RowGroups)
	column := allocate(&appendNew(&group.Columns).MetaData)
	group.NumRows, column.NumValues, s.leaf.definition = 10, 10, 1
	if err := column.Type.Scan(int64(s.leaf.physical)); err != nil {
		t.Fatal(err)
	}
	stats := allocate(&column.Statistics)
	stats.MinValue, stats.MaxValue, stats.Min, stats.Max, stats.NullCount = s.min, s.max, s.oldMin, s.oldMax, s.nulls
	chunk, err := convertChunk(&meta, 0, &s.leaf, trustIn(&meta, &s.leaf))
	if err != nil {
		t.Fatal(err)
	}
	return chunk
}

func TestTrustedBounds(t *testing.T) {
	double := func(f float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(f)) }
	low, high := []byte("aaaa"), []byte("éé")
	text, signed := element{physical: ByteArray, annotation: annotation{kind: noteString}}, element{physical: Int32}
	unsigned, decimal := element{physical: Int32, annotation: annotation{kind: noteUnsigned}}, element{physical: FixedBytes, annotation: annotation{kind: noteDecimal}}
	for name, c := range map[string]struct {
		stated
		hasMin, hasMax bool
	}{
		"strings":                     {stated{leaf: text, hasOrder: true, min: low, max: high}, true, true},
		"strings in no stated order":  {stated{leaf: text, min: low, max: high}, false, false},
		"strings compared as signed":  {stated{leaf: text, hasOrder: true, oldMin: high, oldMax: low}, false, false},
		"long strings":                {stated{leaf: text, hasOrder: true, min: low, max: []byte(strings.Repeat("z", maxBound+1))}, false, false},
		"old integers":                {stated{leaf: signed, oldMin: low, oldMax: high}, true, true},
		"old unsigned integers":       {stated{leaf: unsigned, oldMin: low, oldMax: high}, false, false},
		"decimals":                    {stated{leaf: decimal, createdBy: "parquet-cpp-arrow version 15.0.0", hasOrder: true, min: low, max: high}, true, true},
		"decimals compared as bytes":  {stated{leaf: decimal, createdBy: "parquet-cpp-arrow version 3.0.0", hasOrder: true, min: low, max: high}, false, false},
		"doubles, which may hide NaN": {stated{leaf: element{physical: Double}, hasOrder: true, min: double(1), max: double(2)}, true, false},
		"doubles bounded by NaN":      {stated{leaf: element{physical: Double}, hasOrder: true, min: double(1), max: double(math.NaN())}, false, false},
	} {
		if chunk := c.chunk(t); (chunk.Min != nil) != c.hasMin || (chunk.Max != nil) != c.hasMax {
			t.Errorf("%s: got %q to %q", name, chunk.Min, chunk.Max)
		}
	}
}

func TestNullCounts(t *testing.T) {
	for count, want := range map[*int64]int64{nil: -1, new(int64(0)): 0, new(int64(10)): 10, new(int64(11)): -1, new(int64(-2)): -1} {
		if got := (stated{nulls: count}).chunk(t).Nulls; got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

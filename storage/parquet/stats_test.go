package parquet

import (
	"math"
	"testing"

	pq "github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

// checkStats holds what is said of each split against its rows.
func checkStats(t *testing.T, table format.Table) {
	t.Helper()
	s := table.Open(t.Context())
	defer s.Close()
	for c, field := range table.Schema() {
		stats := table.Stats(c)
		for split := range table.SplitRows() {
			must(t, s.Seek(split))
			nulls := int64(0)
			for n, _ := s.Next(); n > 0; n, _ = s.Next() {
				v, err := s.Column(c, nil)
				must(t, err)
				for i := range n {
					flat, row := v.At(i)
					beyond := func(bound *vector.Vector, side int) bool {
						return bound != nil && !bound.IsNull(split) && vector.Compare(flat, row, bound, split)*side > 0
					}
					if v.IsNull(i) {
						nulls++
					} else if beyond(stats.Min, -1) || beyond(stats.Max, 1) {
						t.Fatalf("%s of type %s lies outside the bounds", rowText(v, i), field.Type)
					}
				}
			}
			if stats.Nulls != nil && stats.Nulls[split] >= 0 && stats.Nulls[split] != nulls {
				t.Fatalf("column %d has %d NULLs, not %d", c, nulls, stats.Nulls[split])
			}
		}
	}
}

func TestBounds(t *testing.T) {
	for name, c := range map[string]struct {
		column    schema.Node
		values    []any
		low, high string
	}{
		"signed":   {long("a", required), []any{int64(-5), int64(9)}, "-5", "9"},
		"unsigned": {primitive("a", required, pq.Types.Int64, schema.NewIntLogicalType(64, false), -1), []any{int64(-1), int64(9)}, "9", "18446744073709551615"},
		"millis":   {primitive("a", required, pq.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitMillis), -1), []any{int64(1), int64(2)}, "1000", "2000"},
		"string":   {primitive("a", required, pq.Types.ByteArray, schema.StringLogicalType{}, -1), []any{pq.ByteArray("é"), pq.ByteArray("a")}, "'a'", "'é'"},
		"NaN":      {schema.NewFloat64Node("a", required, -1), []any{1.5, math.NaN(), 2.5}, "1.5", "unknown"},
		"INT96":    {schema.NewInt96Node("a", required, -1), []any{int96(1), int96(2)}, "unknown", "unknown"},
	} {
		stats := open(t, fileOf([]schema.Node{c.column}, c.values).write(t)).Stats(0)
		text := func(bound *vector.Vector) string {
			if bound == nil {
				return "unknown"
			}
			return rowText(bound, 0)
		}
		if text(stats.Min) != c.low || text(stats.Max) != c.high || stats.Nulls[0] != 0 || stats.Distinct != nil {
			t.Errorf("%s: got %s to %s, %v NULLs, %v distinct", name, text(stats.Min), text(stats.Max), stats.Nulls, stats.Distinct)
		}
	}
}

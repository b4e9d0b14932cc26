package parquet

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/format"
)

func wantError(t *testing.T, err error, condition string, words ...string) {
	t.Helper()
	if e, ok := errors.AsType[*sqlerr.Error](err); !ok || e.Condition != condition {
		t.Fatalf("got %v, want %s", err, condition)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%v does not mention %s", err, word)
		}
	}
}

func wantRows(t *testing.T, path string, want ...string) {
	t.Helper()
	if got, err := readAll(t.Context(), path); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func longs(values ...int64) (all []any) {
	for _, value := range values {
		all = append(all, value)
	}
	return all
}

func TestSeveralFiles(t *testing.T) {
	folder := t.TempDir()
	add := func(name string, f testFile) { save(t, folder, name, f.bytes(t)) }
	add("1", fileOf([]schema.Node{long("a", required), group("s", required, nil, long("x", required), long("y", required))}, longs(1), longs(2), longs(3)))
	add("2", fileOf([]schema.Node{group("S", required, nil, long("Y", required)), long("extra", required), long("A", required)}, longs(4), longs(5), longs(6)))
	add("3", fileOf([]schema.Node{group("s", required, nil, long("other", required))}, longs(7, 8)))
	add("4", fileOf([]schema.Node{long("a", required), primitive("t", required, pq.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitNanos), -1)}, longs(9), longs(0)))
	save(t, folder, "0-empty", nil)
	save(t, folder, "_SUCCESS", []byte("not Parquet"))
	wantRows(t, folder, "1 {2 3}", "6 {NULL 4}", "NULL {NULL NULL}", "NULL {NULL NULL}", "9 NULL")
	wantRows(t, folder+"/[24]", "{4} 5 6", "NULL NULL 9")
	checkStats(t, open(t, folder))

	add("5", fileOf([]schema.Node{schema.NewFloat64Node("a", required, -1)}, []any{1.5}))
	_, err := readAll(t.Context(), folder)
	wantError(t, err, "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "/5", "`a`", "bigint", "double")
	if stats := open(t, folder).Stats(0); !stats.Min.IsNull(4) || stats.Nulls[4] != -1 {
		t.Error("a column of another type has statistics")
	}

	add("5", fileOf([]schema.Node{long("a", required), long("A", required)}, longs(1), longs(2)))
	_, err = readAll(t.Context(), folder)
	wantError(t, err, "COLUMN_ALREADY_EXISTS", "/5")
}

func TestTableTravels(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	f, want := randomFile(r, randomShapes(r, 3, 1), 100, 50)
	data, err := codec.Marshal(open(t, f.write(t)))
	must(t, err)
	arrived, err := codec.Unmarshal(t.Context(), data)
	must(t, err)
	checkScan(t, r, arrived.(format.Table), want)
}

func TestRewrittenFileIsReadAnew(t *testing.T) {
	folder := t.TempDir()
	for _, want := range [][]string{{"0"}, {"0", "1"}} {
		f, _ := counting(len(want), 10)
		wantRows(t, save(t, folder, "data", f.bytes(t)), want...)
	}
}

func TestLegacyLists(t *testing.T) {
	list := func(field schema.Node) schema.Node { return group("c", required, schema.ListLogicalType{}, field) }
	for _, c := range []struct {
		column    schema.Node
		sql, rows string
	}{
		{long("c", repeated), "array<bigint>", "[1 2]"},
		{group("c", repeated, nil, long("n", required)), "array<struct<n:bigint>>", "[{1} {2}]"},
		{list(long("n", repeated)), "array<bigint>", "[1 2]"},
		{list(group("array", repeated, nil, long("n", required))), "array<struct<n:bigint>>", "[{1} {2}]"},
		{list(group("c_tuple", repeated, nil, long("n", required))), "array<struct<n:bigint>>", "[{1} {2}]"},
		{list(group("bag", repeated, nil, long("array_element", required))), "array<bigint>", "[1 2]"},
		{list(group("array", repeated, schema.ListLogicalType{}, long("array", repeated))), "array<array<bigint>>", "[[1] [2]]"},
	} {
		depth := int16(strings.Count(c.sql, "array"))
		f := testFile{columns: []schema.Node{c.column}, groups: [][]*entries{{{[]int16{0, 1, 0}, []int16{depth, depth, 0}, longs(1, 2)}}}}
		path := f.write(t)
		if got := open(t, path).Schema()[0].Type.String(); got != c.sql {
			t.Errorf("got %s, want %s", got, c.sql)
		}
		wantRows(t, path, c.rows, "[]")
	}
}

func TestRefusedTypes(t *testing.T) {
	for _, c := range []struct {
		physical        pq.Type
		logical         schema.LogicalType
		length          int
		condition, word string
	}{
		{pq.Types.Int32, schema.NewTimeLogicalType(false, schema.TimeUnitMillis), -1, "PARQUET_TYPE_ILLEGAL", "INT32 (TIME(MILLIS,false))"},
		{pq.Types.Int64, schema.NewTimeLogicalType(false, schema.TimeUnitMicros), -1, "UNSUPPORTED_TIME_TYPE", "TIME"},
		{pq.Types.FixedLenByteArray, schema.IntervalLogicalType{}, 12, "PARQUET_TYPE_NOT_SUPPORTED", "INTERVAL"},
		{pq.Types.ByteArray, schema.NewDecimalLogicalType(50, 0), -1, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "50"},
	} {
		path := testFile{columns: []schema.Node{primitive("odd", optional, c.physical, c.logical, c.length)}}.write(t)
		_, err := openPaths(t.Context(), []string{path}, nil)
		wantError(t, err, c.condition, c.word, "`odd`", path)
	}
}

func TestSparkIntervals(t *testing.T) {
	f := testFile{
		columns: []schema.Node{schema.NewInt32Node("a", optional, -1), long("b", repeated), long("c", optional)},
		notes: map[string]string{"org.apache.spark.sql.parquet.row.metadata": `{"type":"struct","fields":[
			{"name":"a","type":"interval year to month"},
			{"name":"b","type":{"type":"array","elementType":"interval hour"}},
			{"name":"c","type":"long"}]}`},
	}
	const want = "struct<a:interval year to month,b:array<interval hour>,c:bigint>"
	if got := types.Struct(open(t, f.write(t)).Schema()...).String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLegacyCalendar(t *testing.T) {
	const version = "org.apache.spark.version"
	date, stamp := primitive("a", required, pq.Types.Int32, schema.DateLogicalType{}, -1), schema.NewInt96Node("a", required, -1)
	for i, c := range []struct {
		column  schema.Node
		value   any
		notes   map[string]string
		refused bool
	}{
		{date, int32(-141428), map[string]string{version: "2.4.8"}, true},
		{date, int32(-141427), map[string]string{version: "2.4.8"}, false},
		{date, int32(-141428), map[string]string{version: "3.0.1"}, false},
		{date, int32(-141428), map[string]string{version: "4.1.2", "org.apache.spark.legacyDateTime": ""}, true},
		{stamp, int96(-3e15), map[string]string{version: "3.0.1"}, true},
		{stamp, int96(-2e15), map[string]string{version: "3.0.1"}, false},
		{stamp, int96(-3e15), nil, false},
	} {
		f := fileOf([]schema.Node{c.column}, []any{c.value})
		f.notes = c.notes
		if _, err := readAll(t.Context(), f.write(t)); c.refused {
			wantError(t, err, "UNSUPPORTED_FEATURE", "legacy calendar", "data.parquet")
		} else if err != nil {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestRefusedInputs(t *testing.T) {
	f, _ := counting(1, 1)
	paths := []string{f.write(t)}
	_, err := openPaths(t.Context(), paths, map[string]string{"MERGESCHEMA": "False", "compression": "gzip"})
	must(t, err)
	for name, value := range map[string]string{"ignoreCorruptFiles": "true", "parquet.encryption.footer.key": "k", "int96RebaseMode": "LEGACY"} {
		_, err = openPaths(t.Context(), paths, map[string]string{name: value})
		wantError(t, err, "UNSUPPORTED_FEATURE", name)
	}

	folder := t.TempDir()
	_, err = openPaths(t.Context(), []string{folder}, nil)
	wantError(t, err, "UNABLE_TO_INFER_SCHEMA")
	_, err = openPaths(t.Context(), []string{save(t, folder, "day=1/text", []byte("id,name\n1,Ada\n"))}, nil)
	wantError(t, err, "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", "/text", "not a Parquet file")
}

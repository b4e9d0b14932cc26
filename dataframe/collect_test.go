package dataframe_test

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/session"
)

func wantValue[T any](t *testing.T, spark *session.Session, expression string, want T) {
	t.Helper()
	type row struct{ Value T }
	got, err := spark.SQL(t.Context(), "SELECT "+expression+" AS value FROM range(2)").Collect[row](t.Context())
	if err != nil || !reflect.DeepEqual(got, []row{{want}, {want}}) {
		t.Errorf("%s: got %#v, %v; want %#v", expression, got, err, want)
	}
}

func TestGoTypes(t *testing.T) {
	type label string
	type point struct{ X, Y int }
	spark := start(t)
	wantValue(t, spark, "true", true)
	wantValue(t, spark, "-7Y", int8(-7))
	wantValue(t, spark, "-7S", int32(-7))
	wantValue(t, spark, "-7L", -7)
	wantValue(t, spark, "7", 7.0)
	wantValue(t, spark, "1.5F", float32(1.5))
	wantValue(t, spark, "1.5F", 1.5)
	wantValue(t, spark, "1.10", 1.1)
	wantValue(t, spark, "-12345678901234567890123.40", "-12345678901234567890123.40")
	wantValue(t, spark, "1.25", big.NewRat(5, 4))
	wantValue(t, spark, "'longer than a view holds'", label("longer than a view holds"))
	wantValue(t, spark, "X'00FF'", []byte{0, 255})
	wantValue(t, spark, "X''", []byte{})
	wantValue(t, spark, "binary(NULL)", []byte(nil))
	wantValue(t, spark, "DATE '1969-12-31'", time.Date(1969, 12, 31, 0, 0, 0, 0, time.UTC))
	wantValue(t, spark, "TIMESTAMP '2026-01-01 12:00:00.000001'", time.Date(2026, 1, 1, 11, 0, 0, 1000, time.UTC))
	wantValue(t, spark, "TIMESTAMP_NTZ '2026-01-01 12:00:00'", time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC))
	wantValue(t, spark, "INTERVAL -90 MINUTES", -90*time.Minute)
	wantValue(t, spark, "INTERVAL 2 YEARS", 24)
	wantValue(t, spark, "NULL", (*string)(nil))
	wantValue(t, spark, "array(array(1), NULL, array(), array(2, 3), array())", [][]int{{1}, nil, {}, {2, 3}, {}})
	wantValue(t, spark, "map('a', 1, 'b', NULL)", map[string]*int{"a": new(1), "b": nil})
	wantValue(t, spark, "array(named_struct('y', 2, 'x', 1), NULL)", []*point{{1, 2}, nil})
}

func TestFieldsFindTheirColumns(t *testing.T) {
	type keyed struct{ ID int64 }
	type trip struct {
		Where string `sql:"ZONE"`
		keyed
		DistanceKm float64
		Note       string `sql:"-"`
		_          int
	}
	got := collect[trip](t, start(t).Table("trips").Limit(1))
	if want := []trip{{Where: "Station", keyed: keyed{1}, DistanceKm: 4.1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantRefusal[T any](t *testing.T, df *dataframe.DataFrame, condition string, mentions ...string) {
	t.Helper()
	_, err := df.Collect[T](t.Context())
	e := wantCondition(t, err, condition)
	for _, mention := range append(mentions, "collect_test.go") {
		if !strings.Contains(e.Error(), mention) {
			t.Errorf("%v does not mention %s", err, mention)
		}
	}
}

func TestMismatches(t *testing.T) {
	type narrow struct{ ID int32 }
	trips := start(t).Table("trips")
	wantRefusal[narrow](t, trips.Limit(0), "CANNOT_UP_CAST_DATATYPE", "narrow.ID", "BIGINT", "int32")
	wantRefusal[struct{ ID time.Duration }](t, trips, "CANNOT_UP_CAST_DATATYPE")
	wantRefusal[struct{ ID uint64 }](t, trips, "CANNOT_UP_CAST_DATATYPE")
	wantRefusal[struct{ Fare int64 }](t, trips, "CANNOT_UP_CAST_DATATYPE")
	wantRefusal[struct{ DistanceKm int64 }](t, trips, "CANNOT_UP_CAST_DATATYPE")
	wantRefusal[struct{ Tip float64 }](t, trips, "NOT_NULL_ASSERT_VIOLATION", "Tip")
	wantRefusal[struct{ Fair float64 }](t, trips, "UNRESOLVED_COLUMN", "Fair", "`fare`")
	wantRefusal[narrow](t, trips.SelectExpr("id", "1 AS i_d"), "AMBIGUOUS_REFERENCE")
	wantRefusal[struct{ _ int }](t, trips, "UNSUPPORTED_DESERIALIZER")
	wantRefusal[int64](t, trips, "UNSUPPORTED_DESERIALIZER")
	wantRefusal[[]int](t, trips.SelectExpr("array(1, NULL)"), "NOT_NULL_ASSERT_VIOLATION", "an element of")
	wantRefusal[time.Duration](t, trips.SelectExpr("INTERVAL 200000 DAYS"), "CAST_OVERFLOW")
	wantRefusal[map[float64]int](t, trips.SelectExpr("map(9007199254740992, 1, 9007199254740993, 2)"), "DUPLICATED_MAP_KEY")
}

func TestCollectIntoPointersToStructs(t *testing.T) {
	type zone struct{ Zone, District string }
	if got := collect[*zone](t, start(t).Table("zones")); len(got) != 8 || *got[2] != (zone{"Airport", "North"}) {
		t.Error(got)
	}
}

// manyRows takes many batches, so a value that shared a buffer with one would be overwritten.
const manyRows = `SELECT id, concat('the name of row ', id) AS name, if(id % 3 = 0, NULL, array(id, -id)) AS pair FROM range(30000)`

type manyRow struct {
	ID   int64
	Name string
	Pair []int64
}

func checkManyRows(t *testing.T, rows []manyRow) {
	t.Helper()
	for i := range int64(30000) {
		want := manyRow{ID: i, Name: fmt.Sprint("the name of row ", i)}
		if i%3 != 0 {
			want.Pair = []int64{i, -i}
		}
		if len(rows) != 30000 || !reflect.DeepEqual(rows[i], want) {
			t.Fatalf("row %d of %d is not %v", i, len(rows), want)
		}
	}
}

func TestResultsOutliveTheirBatches(t *testing.T) {
	df := start(t).SQL(t.Context(), manyRows)
	collected := collect[manyRow](t, df)
	_ = append(collected[1].Pair, 7) // It must not run into its neighbour.
	checkManyRows(t, collected)

	var streamed []manyRow
	for row, err := range df.All[manyRow](t.Context()) {
		must(t, err)
		streamed = append(streamed, row)
	}
	checkManyRows(t, streamed)

	var records []arrow.Record
	for record, err := range df.Records(t.Context()) {
		must(t, err)
		records = append(records, record)
	}
	var fromArrow []manyRow
	for _, record := range records {
		for i := range int(record.NumRows()) {
			row := manyRow{ID: record.Column(0).(*array.Int64).Value(i), Name: record.Column(1).(*array.String).Value(i)}
			if pairs := record.Column(2).(*array.List); pairs.IsValid(i) {
				start, end := pairs.ValueOffsets(i)
				row.Pair = pairs.ListValues().(*array.Int64).Int64Values()[start:end]
			}
			fromArrow = append(fromArrow, row)
		}
	}
	checkManyRows(t, fromArrow)
}

func TestALoopMayRunQueriesAndEndEarly(t *testing.T) {
	spark := start(t)
	for id, err := range spark.SQL(t.Context(), "SELECT * FROM range(10000000000)").All[int64](t.Context()) {
		must(t, err)
		if n, err := spark.Table("trips").Count(t.Context()); n != 5000 || err != nil {
			t.Fatal(n, err)
		}
		if id == 20 {
			break
		}
	}
}

func TestArrowTypes(t *testing.T) {
	spark := start(t)
	for expression, want := range map[string]string{
		"NULL":                                "null [null,null]",
		"true":                                "bool [true,null]",
		"1Y":                                  "int8 [1,null]",
		"1S":                                  "int16 [1,null]",
		"1":                                   "int32 [1,null]",
		"1.5F":                                "float32 [1.5,null]",
		"1.5D":                                "float64 [1.5,null]",
		"-1.25":                               `decimal(3, 2) ["-1.25",null]`,
		"X'00FF'":                             `binary ["AP8=",null]`,
		"DATE '1969-12-31'":                   `date32 ["1969-12-31",null]`,
		"TIMESTAMP '2026-01-01 12:00:00'":     `timestamp[us, tz=UTC] ["2026-01-01 11:00:00",null]`,
		"TIMESTAMP_NTZ '2026-01-01 12:00:00'": `timestamp[us] ["2026-01-01 12:00:00",null]`,
		"INTERVAL 2 YEARS":                    `month_interval [{"months":24},null]`,
		"INTERVAL 1 SECOND":                   `duration[us] ["1000000us",null]`,
		"array(array('a'), NULL)":             `list<element: list<element: utf8, nullable>, nullable> [[["a"],null],null]`,
		"map('a', 1, 'b', NULL)":              `map<utf8, int32, items_nullable> [[{"key":"a","value":1},{"key":"b","value":null}],null]`,
		"named_struct('a', true, 'b', array(1L))": `struct<a: bool, b: list<element: int64, nullable>> [{"a":true,"b":[1]},null]`,
	} {
		var got []string
		for record, err := range spark.SQL(t.Context(), "SELECT if(id = 0, "+expression+", NULL) FROM range(2) ORDER BY id").Records(t.Context()) {
			must(t, err)
			values, err := record.Column(0).MarshalJSON()
			must(t, err)
			got = append(got, fmt.Sprint(record.Column(0).DataType(), " ", strings.ReplaceAll(string(values), "\n", "")))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

func TestAnEmptyResultIsOneEmptyRecord(t *testing.T) {
	var got []string
	for record, err := range start(t).SQL(t.Context(), manyRows).Filter("id < 0").Records(t.Context()) {
		must(t, err)
		got = append(got, fmt.Sprint(record.NumRows(), "x", record.NumCols()))
	}
	if fmt.Sprint(got) != "[0x3]" {
		t.Error(got)
	}
}

func BenchmarkCollect(b *testing.B) {
	type row struct {
		ID    int64
		Name  string
		Share *float64
	}
	df := start(b).SQL(b.Context(), "SELECT id, string(id) AS name, id / 7 AS share FROM range(5000000)")
	for b.Loop() {
		_, err := df.Collect[row](b.Context())
		must(b, err)
	}
}

package dataframe_test

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
)

type pet struct {
	ID    int32 `sql:"id"`
	Kind  *string
	Kilos *float64
}

func pets() []pet {
	return []pet{{1, new("cat"), new(4.5)}, {2, new("cat"), new(math.NaN())}, {3, new("dog"), nil}, {4, nil, new(2.0)}}
}

// text has the columns' names, and then the rows.
func text(t *testing.T, df *dataframe.DataFrame) string {
	t.Helper()
	fields, err := df.Schema(t.Context())
	must(t, err)
	var all strings.Builder
	for _, field := range fields {
		all.WriteString(field.Name + " ")
	}
	for row, err := range df.Rows(t.Context()) {
		must(t, err)
		all.WriteString(strings.ReplaceAll(fmt.Sprint(row), "<nil>", "-"))
	}
	return all.String()
}

func TestOperations(t *testing.T) {
	spark := start(t)
	df, id := spark.Read().Slice(pets()), fn.Col("id")
	small, byKind := df.Select("id").Filter(id.Lt(3)), dataframe.PartitionBy("kind").OrderBy(fn.Desc("id"))
	for want, got := range map[string]*dataframe.DataFrame{
		"id twice [-1 2][-2 4]":                           small.WithColumns(fn.Negative(id).As("id"), id.Multiply(2).As("twice")),
		"Kind id [1 cat]":                                 df.Drop("kilos", "none").WithColumnsRenamed(map[string]string{"id": "Kind", "kind": "id"}).Limit(1),
		"id Kind Kilos [1 cat 4.5]":                       df.DropNulls(),
		"id [1][2][3][4]":                                 df.DropAllNulls("kind", "kilos").Select("id"),
		"Kind Kilos [cat 4.5][cat 0][hound 0][- 2]":       df.FillNulls(0).Replace("dog", "hound").Drop("id"),
		"id Kind [1 cat][3 dog][4 -]":                     df.Drop("kilos").DropDuplicates("kind").OrderBy("id"),
		"id n [1 2][2 1][3 1][4 1]":                       df.Select("id", fn.RowNumber().Over(byKind).As("n")).OrderBy("id"),
		"s [1][3][5][7]":                                  df.Select(fn.Sum(id).Over(dataframe.Window{}.OrderBy(id).RowsBetween(-1, dataframe.CurrentRow)).As("s")).OrderBy("s"),
		"kind count [- 1][- 4][cat 2][dog 1]":             df.Rollup("kind").Count().OrderBy("kind", "count"),
		"odd null cat dog [0 4 2 -][1 - 1 3]":             df.GroupBy(id.Mod(2).As("odd")).Pivot("kind").Agg(fn.Sum(id)).OrderBy("odd"),
		"dog [3]":                                         df.GroupBy().Pivot("kind", "dog").Agg(fn.Max(id)),
		"Kind k v [cat id 1][cat Kilos 4.5]":              df.Limit(1).Unpivot([]string{"Kind"}, nil, "k", "v"),
		"id other [1 -][2 -][1 0][2 0]":                   small.UnionByNameWithNulls(small.Select(fn.Lit(0).As("other"), "id")),
		"id [3][4]":                                       df.Select("id").ExceptAll(small).OrderBy("id"),
		"summary id Kind [count 4 3][50% 2 -][max 4 dog]": df.Drop("kilos").Summary("count", "50%", "max"),
		"kind_id 1 2 [cat 1 1]":                           df.Limit(2).Crosstab("kind", "id"),
		"a [[11 12]]":                                     small.Limit(1).Select(fn.Transform(fn.Array(10, 11), fn.Lambda(func(x fn.Column) fn.Column { return x.Plus(id) })).As("a")),
		"l [4+3]":                                         df.Agg(fn.Listagg(id, fn.Lit("+")).WithinGroup(id.Desc()).Where(id.Gt(2)).As("l")),
		"x [it's]":                                        spark.SQL(t.Context(), "SELECT ? AS x LIMIT ?", "it's", 1),
	} {
		if got := text(t, got); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantCondition(t, small.UnionByName(df).Show(t.Context()), "NUM_COLUMNS_MISMATCH")
	wantCondition(t, df.DropDuplicates("none").Show(t.Context()), "_LEGACY_ERROR_TEMP_1201")
	if median, err := df.ApproxQuantile(t.Context(), "id", 0, 0.5); err != nil || median[0] != 2 {
		t.Errorf("the median is %v, %v", median, err)
	}
}

func TestRandomSplitDealsEachRowOnce(t *testing.T) {
	const rows = 300_000
	parts := start(t).Read().Range(0, rows).Repartition(4, "id").RandomSplit(7, 1, 3)
	first, err := parts[0].Count(t.Context())
	must(t, err)
	counts := collect[[]int64](t, parts[0].Union(parts[1]).Select(fn.Array(fn.Count("*"), fn.CountDistinct("id"))))[0]
	if counts[0] != rows || counts[1] != rows || math.Abs(float64(first)/rows-0.25) > 0.01 {
		t.Errorf("the first part has %d rows, and both %v", first, counts)
	}
}

func TestCacheKeepsItsRows(t *testing.T) {
	drawn := start(t).Read().Range(0, 10).Select(fn.UUID().As("u")).Cache(t.Context())
	defer drawn.Unpersist()
	if a, b := text(t, drawn), text(t, drawn); a != b {
		t.Errorf("got %s, and then %s", a, b)
	}
}

func TestSliceGivesBackEveryType(t *testing.T) {
	type inner struct {
		At   time.Time
		Tags []string
	}
	type row struct {
		Small  int8
		Data   []byte
		Inner  *inner
		Inners []inner
		Scores map[string][]*int
		Wait   time.Duration
		Price  *big.Rat
	}
	at := time.Date(2024, 2, 29, 1, 2, 3, 4000, time.UTC)
	want := []row{{}, {-3, []byte{0}, &inner{at, []string{"a text of some length", ""}}, []inner{{at, nil}, {at, []string{}}},
		map[string][]*int{"b": {new(1), nil}, "a": nil}, time.Minute, big.NewRat(-5, 4)}}
	spark := start(t)
	df := spark.Read().Slice(want)
	for record, err := range df.Records(t.Context()) {
		must(t, err)
		df = df.Union(spark.Read().Records(record))
	}
	if got := collect[row](t, df); !reflect.DeepEqual(got, append(want, want...)) {
		t.Errorf("got %+v", got)
	}
	type list struct{ Next *list }
	wantCondition(t, spark.Read().Slice([]list{}).Err(), "ENCODER_NOT_FOUND")
}

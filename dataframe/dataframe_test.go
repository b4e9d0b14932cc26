package dataframe_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
)

// wantSameAsSQL compares the column names, types and rows of a DataFrame with those of a query.
func wantSameAsSQL(t *testing.T, got, want *dataframe.DataFrame) {
	t.Helper()
	gotText, wantText := shown(t, got, dataframe.ShowOptions{}), shown(t, want, dataframe.ShowOptions{})
	if gotText != wantText || strings.Count(wantText, "\n") <= 5 {
		t.Errorf("got\n%.1000s\nwant some rows:\n%.1000s", gotText, wantText)
	}
	gotSchema, _ := got.Schema(t.Context())
	if wantSchema, _ := want.Schema(t.Context()); !slices.Equal(gotSchema, wantSchema) {
		t.Errorf("got %v, want %v", gotSchema, wantSchema)
	}
}

func TestTransformationsMatchSQL(t *testing.T) {
	spark := start(t)
	trips, zones := spark.Table("trips"), spark.Table("zones")
	few := trips.Filter("id <= 9")
	for query, df := range map[string]*dataframe.DataFrame{
		"SELECT id, zone, fare, tip + 1 FROM trips WHERE id <= 9":              few.Select("id", []string{"zone", "fare"}, fn.Col("tip").Plus(1)),
		"SELECT trips.*, 2 * id AS `a b.c` FROM trips WHERE id <= 9":           few.SelectExpr("*", "2 * id AS `a b.c`").Select("trips.*", "`a b.c`"),
		"SELECT id FROM trips WHERE tip > 11":                                  trips.Select("id").Filter(fn.Col("tip").Gt(11)),
		"SELECT id FROM trips WHERE id <= 9 ORDER BY tip, id DESC":             few.OrderBy("tip", fn.Desc("id")).Select("id"),
		"SELECT id FROM trips WHERE id <= 9 ORDER BY tip NULLS LAST, id":       few.OrderBy(fn.Col("tip").AscNullsLast(), fn.Asc("id")).Select("id"),
		"SELECT id FROM trips WHERE id <= 9 ORDER BY tip DESC NULLS FIRST, id": few.OrderBy(fn.Col("tip").DescNullsFirst(), "id").Select("id"),
		"SELECT id FROM trips ORDER BY id LIMIT 3 OFFSET 7":                    trips.Select("id").OrderBy(fn.Lit(7), "id").Offset(7).Limit(3),
		"SELECT DISTINCT payment FROM trips ORDER BY 1":                        trips.Select("payment").Distinct().OrderBy("payment"),
		"SELECT zone FROM zones UNION ALL SELECT zone FROM zones ORDER BY 1":   zones.Select("zone").Union(zones.Select("zone")).OrderBy("zone"),

		"SELECT zone, count(*) AS count FROM trips GROUP BY zone HAVING count > 500 ORDER BY 2": trips.
			GroupBy("zone").Count().Filter("count > 500").OrderBy("count"),
		"SELECT id % 2 AS id, sum(fare), max(id) FROM trips GROUP BY id % 2 ORDER BY 1": trips.
			GroupBy(fn.Col("id").Mod(2).As("id")).Agg(fn.Sum("fare"), fn.Max("id")).OrderBy("id"),
		"SELECT count(*), count(tip), count(DISTINCT zone), avg(fare), min(started) FROM trips": trips.
			Agg(fn.Count("*"), fn.Count("tip"), fn.CountDistinct("zone"), fn.Avg("fare"), fn.Min("started")),
		"SELECT * FROM trips JOIN zones USING (zone) WHERE id <= 9 ORDER BY id": few.Join(zones, "zone").OrderBy("id"),
		"SELECT * FROM zones a CROSS JOIN zones b ORDER BY a.zone, b.zone":      zones.As("a").CrossJoin(zones.As("b")).OrderBy("a.zone", "b.zone"),
		"SELECT * FROM zones a JOIN zones b ON a.zone < b.zone ORDER BY 1, 3": zones.As("a").
			Join(zones.As("b"), fn.Col("a.zone").Lt(fn.Col("b.zone"))).OrderBy("a.zone", "b.zone"),
	} {
		t.Run(query, func(t *testing.T) { wantSameAsSQL(t, df, spark.SQL(t.Context(), query)) })
	}
}

func TestJoinKinds(t *testing.T) {
	spark := start(t)
	left, right := spark.SQL(t.Context(), "SELECT * FROM range(1, 3)"), spark.SQL(t.Context(), "SELECT * FROM range(2, 4)")
	for kind, want := range map[dataframe.JoinKind][]int{
		dataframe.Inner: {2}, dataframe.Left: {1, 2}, dataframe.Right: {2, 3}, dataframe.Full: {1, 2, 3}, dataframe.Semi: {2}, dataframe.Anti: {1},
	} {
		if got := collect[int](t, left.Join(right, []string{"id"}, kind).OrderBy("id")); !slices.Equal(got, want) {
			t.Errorf("kind %d: got %v, want %v", kind, got, want)
		}
	}
}

func TestColumnsMatchSQL(t *testing.T) {
	type code int16
	few := start(t).Table("trips").Filter("id <= 20")
	id, zone, tip := fn.Col("id"), fn.Col("zone"), fn.Col("tip")
	small := fn.When(id.Lt(3), "small")
	for text, column := range map[string]dataframe.Column{
		"id = 3 OR id != 7 AND NOT id > 10":                  id.Eq(3).Or(id.Ne(7).And(fn.Not(id.Gt(10)))),
		"id >= 3 AND id <= 7":                                id.Between(3, 7),
		"tip <=> NULL":                                       tip.EqNullSafe(fn.Null()),
		"array(tip IS NULL, tip IS NOT NULL)":                fn.Array(tip.IsNull(), tip.IsNotNull()),
		"zone IN ('Station', 'id')":                          zone.IsIn("Station", "id"),
		"false":                                              zone.IsIn[string](),
		"abs((id - 10) * 3 / 4)":                             fn.Abs(id.Minus(10).Multiply(3).Divide(4)),
		"zone LIKE '%o_'":                                    zone.Like("%o_"),
		"contains(zone, 'o')":                                zone.Contains("o"),
		"startswith(zone, 'S') OR endswith(zone, 't')":       zone.StartsWith("S").Or(zone.EndsWith("t")),
		"struct(id, zone).zone":                              fn.Struct("id", zone).Get("zone"),
		"array(id, 7)[1]":                                    fn.Array("id", fn.Lit(7)).Get(1),
		"CAST(id AS decimal(5,1)) + 1":                       id.Cast("decimal(5,1)").Plus(1),
		"TRY_CAST(zone AS int) + 1":                          zone.TryCast("int").Plus(1),
		"coalesce(tip, round(fare, 0))":                      fn.Coalesce("tip", fn.Round("fare", 0)),
		"concat(lower(zone), upper(zone))":                   fn.Concat(fn.Lower("zone"), fn.Upper(zone)),
		"length(substring(zone, 2, 6))":                      fn.Length(fn.Substring("zone", 2, 6)),
		"array(year(started), month(started), day(started))": fn.Array(fn.Year("started"), fn.Month("started"), fn.Day("started")),
		"greatest(id, passengers + 1)":                       fn.Call("GREATEST", "id", fn.Expr("passengers + 1")),

		"CASE WHEN id < 3 THEN 'small' END":                                    small,
		"CASE WHEN id < 3 THEN 'small' WHEN id < 9 THEN zone ELSE 'large' END": small.When(id.Lt(9), zone).Otherwise("large"),

		"struct(1Y, 2S, 3, 4L, 5000000000, 1.5F, 2.5D, true)": fn.Struct(
			fn.Lit(int8(1)), fn.Lit(code(2)), fn.Lit(3), fn.Lit(int64(4)), fn.Lit(5_000_000_000), fn.Lit(float32(1.5)), fn.Lit(2.5), fn.Lit(true)),
		"18446744073709551615":                   fn.Lit(uint64(math.MaxUint64)),
		`'it\'s'`:                                fn.Lit("it's"),
		"X'00FF'":                                fn.Lit([]byte{0, 255}),
		"TIMESTAMP '2026-03-01 11:00:00.000007'": fn.Lit(time.Date(2026, 3, 1, 12, 0, 0, 7999, time.FixedZone("", 7200))),
		"INTERVAL '0 01:30:00' DAY TO SECOND":    fn.Lit(90 * time.Minute),
	} {
		t.Run(text, func(t *testing.T) { wantSameAsSQL(t, few.Select(column), few.SelectExpr(text)) })
	}
}

func TestADataFrameKeepsTheViewsItWasMadeFrom(t *testing.T) {
	spark, ctx := start(t), t.Context()
	before := spark.Table("trips")
	must(t, before.Filter("id <= 10").CreateOrReplaceTempView(ctx, "trips"))
	for df, want := range map[*dataframe.DataFrame]int64{before: 5000, spark.SQL(ctx, "SELECT * FROM trips"): 10, before.Limit(0): 0} {
		if got, err := df.Count(ctx); got != want || err != nil {
			t.Errorf("got %d, %v; want %d", got, err, want)
		}
	}
	wantCondition(t, before.CreateTempView(ctx, "trips"), "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS")
	if !spark.Catalog().DropTempView("trips") || spark.Catalog().DropTempView("trips") {
		t.Error("the view was not dropped once")
	}
}

func TestACommandRunsWithoutAnAction(t *testing.T) {
	spark := start(t)
	must(t, spark.SQL(t.Context(), "CREATE TEMPORARY VIEW seven AS SELECT 7").Err())
	if got := collect[int](t, spark.Table("seven")); !slices.Equal(got, []int{7}) {
		t.Error(got)
	}
	wantCondition(t, spark.SQL(t.Context(), "DROP VIEW eight").Err(), "TABLE_OR_VIEW_NOT_FOUND")
}

func TestExplainIsThatOfTheSameSQL(t *testing.T) {
	spark := start(t)
	got, err := spark.Table("trips").Filter(fn.Col("fare").Gt(0)).GroupBy("zone").Agg(fn.Sum("tip")).Explain(t.Context())
	must(t, err)
	want := collect[string](t, spark.SQL(t.Context(), "EXPLAIN SELECT zone, sum(tip) FROM trips WHERE fare > 0 GROUP BY zone"))[0]
	if strings.TrimSpace(got) != want || !strings.Contains(got, "trips.parquet") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

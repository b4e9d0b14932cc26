package dataframe_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/session"
)

func startWithWarehouse(t *testing.T) *session.Session {
	spark, err := session.Builder().Config("spark.sql.warehouse.dir", t.TempDir()).GetOrCreate()
	must(t, err)
	t.Cleanup(spark.Stop)
	return spark
}

func wantNumbers(t *testing.T, df *dataframe.DataFrame, want ...int) {
	t.Helper()
	if got := collect[int](t, df.Select("n").OrderBy("n")); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachFormatIsWrittenAndRead(t *testing.T) {
	spark, ctx := start(t), t.Context()
	trips := spark.Table("trips").Select("id", "fare", "zone").OrderBy("id")
	want := shown(t, trips, dataframe.ShowOptions{})
	for _, format := range []string{"parquet", "CSV", "json", "arrow"} {
		folder := filepath.Join(t.TempDir(), "out")
		must(t, trips.Write().Format(format).PartitionBy("zone").Option("maxRecordsPerFile", 100).Save(ctx, folder))
		fields, err := trips.Schema(ctx)
		must(t, err)
		read := spark.Read().Format(format).Schema("id "+fields[0].Type+", fare "+fields[1].Type+", zone "+fields[2].Type).Option("path", folder).Load()
		if got := shown(t, read.OrderBy("id"), dataframe.ShowOptions{}); got != want {
			t.Errorf("%s gives other rows", format)
		}
		if _, err := os.Stat(filepath.Join(folder, "_SUCCESS")); err != nil {
			t.Error(err)
		}
	}
	folder := filepath.Join(t.TempDir(), "out")
	must(t, spark.SQL(ctx, "VALUES ('n'), ('7')").Write().Text(ctx, folder))
	wantNumbers(t, spark.Read().Option("header", true).Option("inferSchema", true).CSV(folder), 7)
}

func TestSaveModes(t *testing.T) {
	spark, ctx := startWithWarehouse(t), t.Context()
	folder := filepath.Join(t.TempDir(), "out")
	for _, target := range []struct {
		save   func(dataframe.Writer) error
		read   func() *dataframe.DataFrame
		exists string
	}{
		{func(w dataframe.Writer) error { return w.JSON(ctx, folder) }, func() *dataframe.DataFrame { return spark.Read().JSON(folder) }, "PATH_ALREADY_EXISTS"},
		{func(w dataframe.Writer) error { return w.SaveAsTable(ctx, "t") }, func() *dataframe.DataFrame { return spark.Table("t") }, "TABLE_OR_VIEW_ALREADY_EXISTS"},
	} {
		writer := func(query string) dataframe.Writer { return spark.SQL(ctx, query).Write() }
		must(t, target.save(writer("SELECT 1 AS n, 'a' AS s")))
		wantCondition(t, target.save(writer("SELECT 2 AS n")), target.exists)
		must(t, target.save(writer("SELECT 3 AS n").Mode(dataframe.Ignore)))
		must(t, target.save(writer("SELECT 'b' AS s, 4 AS n").Mode(dataframe.Append)))
		wantCondition(t, target.save(writer("SELECT 1 / id AS n FROM range(2)").Mode(dataframe.Overwrite)), "DIVIDE_BY_ZERO")
		wantNumbers(t, target.read(), 1, 4)
		must(t, target.save(target.read().SelectExpr("n * 10 AS n").Write().Mode(dataframe.Overwrite)))
		wantNumbers(t, target.read(), 10, 40)
	}
}

func TestInsertInto(t *testing.T) {
	spark, ctx := startWithWarehouse(t), t.Context()
	must(t, spark.SQL(ctx, "VALUES (1, 1), (2, 2) AS t(n, p)").Write().PartitionBy("p").SaveAsTable(ctx, "t"))
	rows := spark.SQL(ctx, "SELECT 3 AS default, 2 AS p").Select("default", "p").Write()
	must(t, rows.Mode(dataframe.Overwrite).Option("partitionOverwriteMode", "dynamic").InsertInto(ctx, "t"))
	must(t, rows.InsertInto(ctx, "t"))
	wantNumbers(t, spark.Table("t"), 1, 3, 3)
	wantCondition(t, rows.Option("timeZone", "UTC").InsertInto(ctx, "t"), "INVALID_OPTIONS")
	wantCondition(t, rows.InsertInto(ctx, "missing"), "TABLE_OR_VIEW_NOT_FOUND")
	wantCondition(t, rows.Format("orc").Save(ctx, filepath.Join(t.TempDir(), "out")), "UNSUPPORTED_FEATURE")
	wantCondition(t, spark.Read().Schema("n NUMBER").CSV("x").Err(), "UNSUPPORTED_DATATYPE")
}

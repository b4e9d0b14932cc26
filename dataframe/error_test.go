package dataframe_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"testing"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
)

func thisLine() (file string, line int) {
	_, file, line, _ = runtime.Caller(1)
	return file, line
}

func TestErrorsNameTheCallThatCausedThem(t *testing.T) {
	spark, ctx := start(t), t.Context()
	trips := spark.Table("trips")
	check := func(condition string, df *dataframe.DataFrame) {
		t.Helper()
		_, file, line, _ := runtime.Caller(1)
		err := df.Distinct().ShowTo(ctx, io.Discard, dataframe.ShowOptions{})
		if e := wantCondition(t, err, condition); e.File != file || e.Line != line {
			t.Errorf("line %d: got %v", line, err)
		}
	}
	check("PATH_NOT_FOUND", spark.Read().Parquet("absent.parquet"))
	check("UNSUPPORTED_FEATURE", spark.Read().Option("ignoreCorruptFiles", true).Parquet("../testdata/sample/trips.parquet"))
	check("TABLE_OR_VIEW_NOT_FOUND", spark.Table("absent"))
	check("PARSE_SYNTAX_ERROR", spark.Table("trips; DROP VIEW zones"))
	check("PARSE_SYNTAX_ERROR", spark.SQL(ctx, "SELECT 1 +"))
	check("PARSE_EMPTY_STATEMENT", spark.SQL(ctx, ""))
	check("PARSE_SYNTAX_ERROR", trips.Filter("id >"))
	check("UNSUPPORTED_DATATYPE", trips.Select(fn.Col("id").Cast("integral")))
	check("UNRESOLVED_COLUMN", trips.Select("fair"))
	check("UNRESOLVED_COLUMN", trips.Filter("fair > 0"))
	check("UNRESOLVED_COLUMN", trips.GroupBy("fair").Count())
	check("UNRESOLVED_COLUMN", trips.OrderBy(fn.Desc("fair")))
	check("UNRESOLVED_ROUTINE", trips.Select(fn.Call("absent", "id")))
	check("UNRESOLVED_USING_COLUMN_FOR_JOIN", trips.Join(spark.Table("zones"), "id"))
	check("AMBIGUOUS_REFERENCE", trips.Join(trips, fn.Col("id").Eq(fn.Col("id"))))
	check("NUM_COLUMNS_MISMATCH", trips.Union(spark.Table("zones")))
	check("MISSING_AGGREGATION", trips.GroupBy("zone").Agg(fn.Col("id")))
	check("DATATYPE_MISMATCH", trips.Filter(fn.Col("id")))
	check("INVALID_LIMIT_LIKE_EXPRESSION", trips.Limit(-1))
	check("INVALID_ATTRIBUTE_NAME_SYNTAX", trips.Select("a..b"))
	check("INVALID_ATTRIBUTE_NAME_SYNTAX", trips.Select("`a"))
	check("INVALID_PARAMETER_VALUE", trips.Select(7))
	check("INVALID_PARAMETER_VALUE", trips.Select(nil))
	check("INVALID_PARAMETER_VALUE", trips.Select(dataframe.Column{}))
	check("INVALID_PARAMETER_VALUE", trips.Select(fn.Desc("id")))
	check("INVALID_PARAMETER_VALUE", trips.Select(fn.Col("id").Otherwise(1)))
	check("INVALID_PARAMETER_VALUE", trips.GroupBy("*").Count())
	check("INVALID_PARAMETER_VALUE", trips.Join(nil, "id"))
	check("INVALID_PARAMETER_VALUE", trips.Join(trips, []string{}))
	check("INVALID_PARAMETER_VALUE", trips.Join(trips, "id", dataframe.Left, dataframe.Right))
	check("DIVIDE_BY_ZERO", trips.Select(fn.Col("tip").Divide(fn.Col("fare"))))
	check("DIVIDE_BY_ZERO", trips.SelectExpr("tip / fare"))
	check("CAST_INVALID_INPUT", trips.Select(fn.Col("zone").Cast("int")))
}

func TestAnErrorInSQLHasItsPlaceInTheText(t *testing.T) {
	spark := start(t)
	file, line := thisLine()
	df := spark.SQL(t.Context(), "SELECT id,\n  fair FROM trips")
	_, err := df.Select("id").Count(t.Context())
	if e := wantCondition(t, err, "UNRESOLVED_COLUMN"); e.File != file || e.Line != line+1 || e.SQLLine != 2 || e.SQLPosition != 3 {
		t.Error(err)
	}
}

func TestDataFramesOfTwoSessionsDoNotMix(t *testing.T) {
	first := start(t)
	old := first.Table("zones")
	first.Stop()
	wantCondition(t, start(t).Table("zones").Union(old).Err(), "INVALID_PARAMETER_VALUE")
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range start(t).SQL(ctx, "SELECT * FROM range(10000000000)").All[int64](ctx) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("got %v", last)
	}
}

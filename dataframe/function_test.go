package dataframe_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
	"github.com/gosql/gosql/internal/rddtest"
)

type span struct{ Low, High, Count int64 }

func widen(a, b span) span {
	if a.Count == 0 {
		return b
	}
	return span{min(a.Low, b.Low), max(a.High, b.High), a.Count + b.Count}
}

type letter struct {
	Position int
	Text     string
}

func letters(word string) (all []letter) {
	for i, r := range word {
		all = append(all, letter{i, string(r)})
	}
	return all
}

func TestGoFunctionsAndRDDsRunInOtherProcesses(t *testing.T) {
	spark, ctx := startOn(t, rddtest.Master), t.Context()
	df := spark.Read().Slice(pets())
	must(t, df.CreateTempView(ctx, "pets"))
	repeat := dataframe.Func2(strings.Repeat)
	must(t, spark.RegisterFunction("missing", dataframe.Func(func(s *string) bool { return s == nil })))
	must(t, spark.RegisterFunction("letters", dataframe.TableFunc(letters)))
	must(t, spark.RegisterFunction("width", dataframe.AggregateFunc(
		func(s span, n int64) span { return widen(s, span{n, n, 1}) }, widen, func(s span) int64 { return s.High - s.Low })))
	rows, err := df.Filter("kilos > 0").RDD[pet](ctx)
	must(t, err)
	for want, got := range map[string]*dataframe.DataFrame{
		"r [cat][catcat][dogdogdog][-]": df.Select(repeat.Call("kind", "id").As("r")),
		"id [4]":                        spark.SQL(ctx, "SELECT id FROM pets WHERE missing(kind)"),
		"Position Text [1 o][2 g]":      spark.SQL(ctx, "SELECT l.* FROM pets, LATERAL letters(kind) l WHERE id = 3 AND position > 0"),
		"a b [3 -]":                     spark.SQL(ctx, "SELECT width(id) a, width(id) FILTER (WHERE id > 9) b FROM pets"),
		"w [0][1][2][3]":                spark.SQL(ctx, "SELECT width(id) OVER (ORDER BY id) w FROM pets"),
		"s [70]":                        spark.Read().RDD(rows.Map(func(p pet) int32 { return 10 * p.ID })).Agg(fn.Sum("value").As("s")),
	} {
		if got := text(t, got); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGoFunctionsFailTheQuery(t *testing.T) {
	spark := start(t)
	df := spark.Read().Slice(pets())
	if err := df.Select(dataframe.TryFunc(strconv.Atoi).Call("kind")).Show(t.Context()); !errors.Is(err, strconv.ErrSyntax) {
		t.Errorf("got %v, want the function's own error", err)
	}
	wantCondition(t, df.Select(dataframe.Func(func(s *string) string { return *s }).Call("kind")).Show(t.Context()), "FAILED_EXECUTE_UDF")
	wantCondition(t, spark.RegisterFunction("f", dataframe.Func(func(chan int) int { return 0 })), "ENCODER_NOT_FOUND")
	type hidden struct{ Sum, count int }
	wantCondition(t, spark.RegisterFunction("f", dataframe.AggregateFunc(
		func(h hidden, _ int) hidden { return h }, func(h, _ hidden) hidden { return h }, func(h hidden) int { return h.count })), "ENCODER_NOT_FOUND")
}

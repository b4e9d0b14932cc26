package dataframe_test

import (
	"slices"
	"testing"

	"github.com/gosql/gosql/dataframe/fn"
	"github.com/gosql/gosql/internal/rddtest"
)

func TestQueriesRunInOtherProcesses(t *testing.T) {
	spark := startOn(t, rddtest.Master)
	trips := spark.Table("trips")
	counts := trips.Join(spark.Table("zones"), "zone").GroupBy("district").Count().OrderBy("district").Select("count")
	if got := collect[int](t, counts); !slices.Equal(got, []int{2605, 1413, 982}) {
		t.Error(got)
	}
	file, line := thisLine()
	_, err := trips.Select(fn.Col("tip").Divide(fn.Col("fare"))).Collect[*float64](t.Context())
	if e := wantCondition(t, err, "DIVIDE_BY_ZERO"); e.File != file || e.Line != line+1 {
		t.Error(err)
	}
}

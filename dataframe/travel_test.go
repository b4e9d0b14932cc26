package dataframe_test

import (
	"os"
	"slices"
	"testing"

	"github.com/gosql/gosql/dataframe"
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

// dieOnce ends the first executor that calls it with a folder's name.
func dieOnce(marker string) bool {
	if os.Mkdir(marker, 0o700) == nil {
		os.Exit(1)
	}
	return true
}

func TestQueriesOutlastTheirExecutors(t *testing.T) {
	spark, ctx := startOn(t, rddtest.Master), t.Context()
	must(t, spark.RegisterFunction("die_once", dataframe.Func(dieOnce)))
	markers := t.TempDir()
	// The marker depends on the row, so that no call is folded on the driver.
	must(t, spark.SQL(ctx, `CACHE TABLE joined AS SELECT id, concat('`+markers+`/', substr('', id)) marker
		FROM range(0, 200000, 1, 16) a JOIN range(0, 200000, 2) b USING (id)`).Err())
	for name, query := range map[string]string{
		"cache":  "SELECT sum(id) FROM joined WHERE die_once(marker || 'cache')",
		"dealt":  "SELECT sum(id) FROM (SELECT /*+ REPARTITION(40) */ * FROM joined) WHERE id < 190000 OR die_once(marker || 'dealt')",
		"chance": "SELECT sum(s) FROM (SELECT sum(id) s, max(marker) m FROM joined GROUP BY int(rand() * 5000)) WHERE die_once(m || 'chance')",
		"window": "SELECT 2 * sum(n - 1) FROM (SELECT row_number() OVER (ORDER BY id % 3) n, marker FROM joined) WHERE die_once(marker || 'window')",
	} {
		if got := collect[int64](t, spark.SQL(ctx, query)); got[0] != 9999900000 {
			t.Errorf("%s: got %d", name, got)
		}
	}
	if deaths, _ := os.ReadDir(markers); len(deaths) != 4 {
		t.Errorf("executors have died in %v", deaths)
	}
}

package dataframe_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/session"
)

func TestMain(m *testing.M) { rddtest.Main(m) }

// start returns a session with the sample tables as the views trips and zones.
func start(tb testing.TB) *session.Session { return startOn(tb, "local[2]") }

func startOn(tb testing.TB, master string) *session.Session {
	tb.Helper()
	spark, err := session.Builder().Master(master).Config("spark.sql.session.timeZone", "Europe/Oslo").GetOrCreate()
	must(tb, err)
	tb.Cleanup(spark.Stop)
	for _, name := range []string{"trips", "zones"} {
		must(tb, spark.Read().Parquet("../testdata/sample/"+name+".parquet").CreateTempView(tb.Context(), name))
	}
	return spark
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func shown(t *testing.T, df *dataframe.DataFrame, options dataframe.ShowOptions) string {
	t.Helper()
	var text strings.Builder
	must(t, df.ShowTo(t.Context(), &text, options))
	return text.String()
}

func collect[T any](t *testing.T, df *dataframe.DataFrame) []T {
	t.Helper()
	rows, err := df.Collect[T](t.Context())
	must(t, err)
	return rows
}

// wantCondition returns the error, which must have a condition that starts as given.
func wantCondition(t *testing.T, err error, condition string) dataframe.Error {
	t.Helper()
	e, ok := errors.AsType[*dataframe.Error](err)
	if !ok || !strings.HasPrefix(e.Condition, condition) {
		t.Errorf("got %v, want %s", err, condition)
		return dataframe.Error{}
	}
	return *e
}

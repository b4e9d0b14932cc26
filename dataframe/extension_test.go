package dataframe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
)

// A long run of WithColumn is planned as one operator. It must mean what separate steps mean.
func TestALongRunOfWithColumnEqualsItsSteps(t *testing.T) {
	spark := start(t)
	steps := []string{
		"id + %d", "concat(last, '-%d')", "length(last) * %d", "last", "if(id %% 2 = 0, NULL, %d)", "coalesce(last, id, %d)",
		"sum(id + %d) OVER ()", "explode(array(last, %d))", "(SELECT max(id) FROM range(%d))", "transform(array(1), x -> x + last)[0] + %d",
	}
	build := func(between func(*dataframe.DataFrame) *dataframe.DataFrame) *dataframe.DataFrame {
		df, last := spark.SQL(t.Context(), "SELECT id, -id AS dropped FROM range(5)"), "id"
		for i := range 90 {
			step := steps[i%6]
			if i%20 == 19 {
				step = steps[6+i/20]
			}
			name := fmt.Sprint("c", i%50)
			if i == 70 {
				name = "C3"
			}
			text := strings.NewReplacer("last", "length("+last+")", "%d", fmt.Sprint(i), "%%", "%").Replace(step)
			df, last = between(df.WithColumn(name, fn.Expr(text))), name
		}
		return df.Filter("id > 0 AND c30 > 0")
	}
	chained, apart := build(func(df *dataframe.DataFrame) *dataframe.DataFrame { return df }), build(func(df *dataframe.DataFrame) *dataframe.DataFrame { return df.Select("*") })
	for _, use := range []func(*dataframe.DataFrame) *dataframe.DataFrame{
		func(df *dataframe.DataFrame) *dataframe.DataFrame { return df },
		func(df *dataframe.DataFrame) *dataframe.DataFrame { return df.Select("c38") },
		func(df *dataframe.DataFrame) *dataframe.DataFrame {
			return df.Union(df).GroupBy("c37").Count().OrderBy("c37")
		},
	} {
		if got, want := shown(t, use(chained), dataframe.ShowOptions{}), shown(t, use(apart), dataframe.ShowOptions{}); got != want || strings.Count(got, "\n") < 5 {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestThousandsOfWithColumnHaveAPlanOfTheirSize(t *testing.T) {
	const steps = 2000
	df := start(t).SQL(t.Context(), "SELECT id AS c0, 7 AS hidden FROM range(3)").Select("c0")
	for i := range steps {
		df = df.WithColumn(fmt.Sprint("c", i+1), fn.Col(fmt.Sprint("c", i)).Plus(1))
	}
	df = df.Filter("c0 = hidden - 5")
	if rows := collect[struct{ C2000 int64 }](t, df.Select("c2000")); len(rows) != 1 || rows[0].C2000 != steps+2 {
		t.Errorf("got %v", rows)
	}
	plan, err := df.Explain(t.Context())
	if must(t, err); len(plan) > 100*steps {
		t.Errorf("the plan has %d bytes", len(plan))
	}
}

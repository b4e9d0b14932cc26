package shell

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/rdd"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("data", 0o700))
	for _, name := range []string{"data/cities.csv", "data/.hidden", "data/c\x1b[2J"} {
		check(t, os.WriteFile(name, []byte("city,head count\nOslo,7\n"), 0o600))
	}
	c, err := rdd.NewContext(nil)
	check(t, err)
	defer c.Stop()
	s := &Shell{Results: io.Discard, Messages: t.Output()}
	s.Engine, err = engine.New(c, nil)
	check(t, err)
	check(t, s.RunScript(t.Context(), strings.NewReader(`CREATE TEMP VIEW trips AS SELECT 1 AS zone_id, 2 AS größe;
		CREATE DATABASE sales; CREATE TABLE sales.orders (zone_name STRING)`), ""))
	for text, want := range map[string]string{ // The cursor is at the bar.
		"sel|":                      "select",
		"SEL|":                      "SELECT",
		"SELECT * FROM t|":          "trips",
		"SELECT * FROM |":           "trips default sales",
		"SELECT * FROM sales.o|":    "orders",
		"SELECT grö| FROM trips":    "größe",
		"SELECT t.| FROM trips t":   "zone_id größe",
		"SELECT date_tr|":           "date_trunc",
		"SELECT * FROM 'd|":         "data/",
		"SELECT * FROM csv.`data/|": "cities.csv",
		"SELECT 'done' || zz|":      "",
		`\t|`:                       `\timing`,
		`\h uppe|`:                  "upper",
		`\format v|`:                "vertical",

		"SELECT zon| FROM trips AS t, sales.orders": "zone_id zone_name",
		"SELECT | FROM 'data/cities.csv'":           "city `head count`",
	} {
		cursor := strings.LastIndex(text, "|")
		_, candidates := s.complete(t.Context(), text[:cursor], text[cursor+1:])
		var got []string
		for _, c := range candidates {
			got = append(got, c.text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func TestKeywordsAreSorted(t *testing.T) {
	if !slices.IsSorted(keywords) {
		t.Errorf("want %s", slices.Sorted(slices.Values(keywords)))
	}
}

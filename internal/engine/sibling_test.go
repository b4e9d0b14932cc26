package engine_test

import (
	"testing"

	"github.com/gosql/gosql/internal/engine"
)

func TestSiblingsShareOnlyWhatLasts(t *testing.T) {
	root := newEngine(t)
	a, b := root.Sibling(), root.Sibling()
	run := func(e *engine.Engine, text string) string {
		relation, err := execute(t, e, text)
		return rows(t, e, relation, err)
	}
	for _, text := range []string{
		"CREATE TEMP VIEW mine AS SELECT 1", "CREATE GLOBAL TEMP VIEW ours AS SELECT 2", "CREATE TABLE kept AS SELECT 3 AS n",
		"DECLARE v = 4", "SET given = changed", "CACHE TABLE kept",
	} {
		if _, err := execute(t, a, text); err != nil {
			t.Fatal(err)
		}
	}
	a.Close()
	if cached, err := a.IsCached(t.Context(), []string{"kept"}); cached || err != nil {
		t.Errorf("a closed session keeps its cache: %v, %v", cached, err)
	}
	for text, want := range map[string]string{
		"SELECT * FROM mine":             "TABLE_OR_VIEW_NOT_FOUND\n",
		"SELECT * FROM global_temp.ours": "2\n",
		"SELECT * FROM kept":             "3\n",
		"SELECT v":                       "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION\n",
		"SELECT '${given}'":              "at the start\n",
	} {
		if got := run(b, text); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

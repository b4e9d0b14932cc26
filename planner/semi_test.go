package planner_test

import (
	"fmt"
	"slices"
	"testing"
)

// A join that tried every pair of these rows would outlast the time limit of the tests.
func TestRepeatedKeysDoNotMultiplyASemiJoinsWork(t *testing.T) {
	r := setup{master: "local[2]", memory: "1g", splitRows: 1 << 16, batchRows: 4096}.start(t)
	r.define("small", "SELECT id, id % 3 AS k FROM range(300000)")
	r.define("large", "SELECT id, id % 2 AS k FROM range(900000)")
	for _, c := range []struct {
		outer, inner, condition string
		matches                 int
	}{
		{"small", "large", "a.k = b.k", 200_000},
		{"large", "small", "a.k = b.k", 900_000},
		{"small", "large", "a.k = b.k AND a.id <> b.id", 200_000},
		{"large", "small", "a.k = b.k AND a.id <> b.id", 900_000},
		{"small", "large", "a.id < b.id - 700000", 199_999},
		{"large", "small", "a.id < b.id", 299_999},
		{"small", "large", "a.id <> b.id", 300_000},
	} {
		exists := fmt.Sprintf("EXISTS (SELECT 1 FROM %s b WHERE %s)", c.inner, c.condition)
		query := fmt.Sprintf("SELECT (SELECT count(*) FROM %[1]s a WHERE %[2]s), (SELECT count(*) FROM %[1]s) - (SELECT count(*) FROM %[1]s a WHERE NOT %[2]s), "+
			"(SELECT count(*) FROM %[1]s a WHERE id = -1 OR %[2]s)", c.outer, exists)
		if got, err := r.tryRows(query); err != nil || !slices.Equal(got, []string{fmt.Sprint(c.matches, c.matches, c.matches)}) {
			t.Errorf("%s against %s on %s: got %v, %v, want %d", c.outer, c.inner, c.condition, got, err, c.matches)
		}
	}
}

func TestSemiJoinsAgreeWithInnerJoins(t *testing.T) {
	r := setup{master: "local[2]", memory: "1g", splitRows: 500, batchRows: 300}.start(t)
	r.define("small", "SELECT id, nullif(id * id % 7, 2) AS k, id * 37 % 101 AS v FROM range(700)")
	r.define("large", "SELECT id, nullif(id % 5, 3) AS k, nullif(id * 13 % 97, 5) AS v FROM range(3000)")
	for _, tables := range [][2]string{{"small", "large"}, {"large", "small"}} {
		for _, condition := range []string{"a.k = b.k", "a.k = b.k AND (a.id + b.id) % 1500 = 0", "a.v > b.v + 60", "a.v BETWEEN b.v + 90 AND b.v + 95 AND a.id % 3 = b.id % 900", "a.v * b.id = 2904"} {
			want, _ := r.tryRows(fmt.Sprintf("SELECT DISTINCT a.id FROM %s a JOIN %s b ON %s ORDER BY 1", tables[0], tables[1], condition))
			got, err := r.tryRows(fmt.Sprintf("SELECT a.id FROM %s a SEMI JOIN %s b ON %s ORDER BY 1", tables[0], tables[1], condition))
			if err != nil || len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%v on %s: %v; %s", tables, condition, err, firstDifference(got, want))
			}
		}
	}
}

package planner_test

import (
	"fmt"
	"slices"
	"testing"
)

const scatteredRows = `SELECT id, nullif(id * 7919 % 503, 7) AS k, if(id BETWEEN 300 AND 499, NULL, id DIV 3) AS rising,
	CASE id % 211 WHEN 0 THEN double('NaN') WHEN 1 THEN NULL ELSE sin(id) END AS f, concat('a rather long string ', id * 13 % 501) AS s FROM range(2000)`

// With one split there is nothing to leave out.
func TestLookingAheadChangesNoAnswer(t *testing.T) {
	var queries []string
	for _, filter := range []string{"true", "id % 7 = 3", "id > 1990 OR id < 3", "k IN (3, 5, 500, NULL)", "id IN (5, 1000, 1999)"} {
		for _, key := range []string{"id", "k", "rising", "f", "s"} {
			queries = append(queries, fmt.Sprintf("SELECT min(%[1]s), max(%[1]s), max(id) FROM t WHERE %s", key, filter))
			for _, order := range []string{"ASC", "DESC", "ASC NULLS LAST", "DESC NULLS FIRST"} {
				for _, limit := range []string{"1", "9 OFFSET 4", "250"} {
					queries = append(queries, fmt.Sprintf("SELECT *, id + 1 FROM t WHERE %s ORDER BY %s %s, id LIMIT %s", filter, key, order, limit))
				}
			}
		}
	}
	for _, offset := range []int{1, 99, 100, 101, 1899, 1995, 2000, 5000} {
		queries = append(queries, fmt.Sprint("SELECT s, id + 1 FROM t LIMIT 150 OFFSET ", offset), fmt.Sprint("SELECT count(*) FROM (SELECT 1 FROM t OFFSET ", offset, ")"))
	}
	whole, cut := setup{master: "local", memory: "1g", splitRows: 1 << 20, batchRows: 4096}.start(t), setup{master: "local[2]", memory: "1g", splitRows: 100, batchRows: 40}.start(t)
	whole.define("t", scatteredRows)
	cut.define("t", scatteredRows)
	for _, query := range queries {
		want, _ := whole.tryRows(query)
		if got, err := cut.tryRows(query); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %v; %s", query, err, firstDifference(got, want))
		}
	}
}

func TestFewSplitsAreReadForTheFirstRows(t *testing.T) {
	r := setup{master: "local[2]", memory: "1g", splitRows: 100, batchRows: 40}.start(t)
	r.define("t", scatteredRows)
	for _, query := range []string{"SELECT * FROM t ORDER BY id DESC LIMIT 5", "SELECT min(id), max(id) FROM t", "SELECT * FROM t LIMIT 5 OFFSET 1500",
		"SELECT s FROM t WHERE id IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1999)"} {
		before := splitsRead.Load()
		if _, err := r.tryRows(query); err != nil || splitsRead.Load()-before > 5 {
			t.Errorf("%s read %d of 20 splits: %v", query, splitsRead.Load()-before, err)
		}
	}
}

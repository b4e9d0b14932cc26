package planner_test

import (
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
)

// Each aggregate's state must survive shuffles, spills and other processes, and keep the order of rows.
func TestAggregatesAgreeInEverySetup(t *testing.T) {
	const calls = `first(s), last(v, true), max_by(s, v), min(s), hash(collect_list(s)), hash(collect_set(v)), mode(v),
		md5(listagg(s) WITHIN GROUP (ORDER BY v DESC)), median(v), percentile(id, 0.9, v), round(var_pop(v), 6), round(covar_pop(v, id), 3),
		bit_xor(id), bool_or(v > 30), approx_count_distinct(s), mode(s),
		percentile(sin(id), array(0, 0.3, 0.5, 1)), percentile_disc(0.2) WITHIN GROUP (ORDER BY id - 20000 DESC)`
	queries := []string{
		"SELECT " + calls + " FROM t",
		"SELECT id % 3 AS k, " + calls + " FROM t GROUP BY k ORDER BY k",
		"SELECT id * 7 % 9001 AS k, " + calls + " FROM t GROUP BY k ORDER BY k",
		"SELECT if(id % 5 > 0, -1, id % 50) AS k, " + calls + " FROM t GROUP BY k ORDER BY k",
		"SELECT id % 2 AS k, median(id), count(*) FROM t GROUP BY ROLLUP(k) ORDER BY k",
	}
	if testing.Short() {
		queries = queries[2:4]
	}
	var want [][]string
	for _, s := range []setup{
		{master: "local", memory: "1g", splitRows: 1 << 20, batchRows: 4096},
		{master: "local[3]", memory: "1m", splitRows: 1000, batchRows: 300},
		{master: rddtest.Master, memory: "1g", splitRows: 7000, batchRows: 4096},
	} {
		r := s.start(t)
		r.define("t", "SELECT id, nullif(id * id % 37, 4) AS v, concat('a rather long string ', id * 13 % 501) AS s FROM range(30000)")
		for i, query := range queries {
			got, err := r.tryRows(query)
			if len(want) == i {
				want = append(want, got)
			}
			if err != nil || len(got) == 0 || !slices.Equal(got, want[i]) {
				t.Errorf("query %d gives other rows in %+v: %v", i, s, err)
			}
		}
	}
}

package planner_test

import (
	"fmt"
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

// Sorted and dense integer keys are grouped without hashing. As strings, the same keys are hashed.
func TestIntegerKeysGroupLikeTheirTexts(t *testing.T) {
	const rows = `SELECT id, id DIV 3 AS sorted, id DIV 2 % 70000 AS cyclic, id % 2 AS parity, int(pmod(hash(id), 60000) - 500) AS dense,
		CASE WHEN id % 1000 = 7 THEN NULL WHEN id = 350000 THEN 300000 ELSE pmod(hash(id), 50000) END AS stray,
		9223372036854775807 - pmod(hash(id), 40000) AS highest FROM range(400000)`
	const query = "SELECT count(*), sum(hash(string(k), n, total, least)) FROM (SELECT %s AS k, count(*) AS n, sum(id) AS total, min(string(id)) AS least FROM t GROUP BY k %s)"
	for _, s := range []setup{
		{master: "local[2]", memory: "1g", splitRows: 30_001, batchRows: 4096},
		{master: "local[2]", memory: "8m", splitRows: 30_001, batchRows: 3000},
	} {
		r := s.start(t)
		r.define("t", rows)
		for _, keys := range [][2]string{{"sorted"}, {"cyclic"}, {"dense"}, {"stray"}, {"highest"}, {"sorted", ", parity"}} {
			want, _ := r.tryRows(fmt.Sprintf(query, "string("+keys[0]+")", keys[1]))
			if got, err := r.tryRows(fmt.Sprintf(query, keys[0], keys[1])); err != nil || !slices.Equal(got, want) {
				t.Errorf("%v in %+v gives %v, want %v: %v", keys, s, got, want, err)
			}
		}
	}
}

func TestDistinctCallsInGroupingSetsAgreeWithEachSet(t *testing.T) {
	r := setup{master: "local[2]", memory: "1g", splitRows: 300, batchRows: 100}.start(t)
	r.define("t", "SELECT id, nullif(id % 5, 3) AS a, string(id % 3) AS b, nullif(id * id % 37, 4) AS v FROM range(1000)")
	for _, calls := range []string{"count(DISTINCT v)", "count(DISTINCT a), sum(id)", "sum(DISTINCT v + 1) FILTER (WHERE id > 40), count(DISTINCT v, b), max(a)"} {
		for _, table := range []string{"t", "(SELECT * FROM t WHERE id < 0)"} {
			want, _ := r.tryRows(fmt.Sprintf(`SELECT a, b, 0, %[1]s FROM %[2]s GROUP BY a, b UNION ALL SELECT a, NULL, 1, %[1]s FROM %[2]s GROUP BY a
				UNION ALL SELECT NULL, NULL, 3, %[1]s FROM %[2]s HAVING count(*) > 0 ORDER BY 3, 1, 2`, calls, table))
			got, err := r.tryRows(fmt.Sprintf("SELECT a, b, grouping_id(), %s FROM %s GROUP BY ROLLUP(a, b) ORDER BY 3, 1, 2", calls, table))
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %v; %s", calls, err, firstDifference(got, want))
			}
		}
	}
}

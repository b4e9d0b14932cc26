package planner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/planner/plan"
)

// With little memory, windows are computed a stretch of rows at a time. They must give what whole partitions give.
func TestWindowsAgreeInStretches(t *testing.T) {
	byPeers := []string{
		"rank() OVER (%s)", "dense_rank() OVER (%s)", "percent_rank() OVER (%s)", "cume_dist() OVER (%s)", "sum(v) OVER (%s)",
		"count(v) OVER (%s RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)", "max(s) OVER (%s RANGE CURRENT ROW)",
		"size(collect_set(v) OVER (%s RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING))",
	}
	byRows := []string{
		"row_number() OVER (%s)", "ntile(7) OVER (%s)", "lag(s, 3, 'none') OVER (%s)", "lead(v) OVER (%s)", "last(v, true) OVER (%s)", "first(s) OVER (%s)",
		"sum(v) OVER (%s ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING)", "avg(v) OVER (%s ROWS BETWEEN 3 FOLLOWING AND UNBOUNDED FOLLOWING)",
		"min(s) OVER (%s ROWS BETWEEN 9 PRECEDING AND 4 FOLLOWING)", "count(*) OVER (%s ROWS BETWEEN UNBOUNDED PRECEDING AND 5 FOLLOWING)",
	}
	picking := []string{
		"lag(rare, 2, -1) IGNORE NULLS OVER (%s)", "lead(rare, 3) IGNORE NULLS OVER (%s)", "nth_value(s, 900) OVER (%s)", "nth_value(rare, 3) IGNORE NULLS OVER (%s)",
		"nth_value(rare, 2) IGNORE NULLS OVER (%s ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING)", "nth_value(v, 4) OVER (%s ROWS 5 PRECEDING)",
		"collect_list(v) OVER (%s ROWS 3 PRECEDING)",
	}
	byValue := []string{
		"sum(v) OVER (%s RANGE BETWEEN 300 PRECEDING AND 7 PRECEDING)", "count(*) OVER (%s RANGE BETWEEN UNBOUNDED PRECEDING AND 90 PRECEDING)",
		"max(s) OVER (%s RANGE BETWEEN CURRENT ROW AND 2 FOLLOWING)", "sum(id) OVER (%s RANGE BETWEEN 200 FOLLOWING AND UNBOUNDED FOLLOWING)", "rank() OVER (%s)",
	}
	var queries []string
	add := func(calls []string, windows ...string) {
		for _, window := range windows {
			queries = append(queries, "SELECT id, "+strings.ReplaceAll(strings.Join(calls, ", "), "%s", window)+" FROM t ORDER BY id")
		}
	}
	add(byPeers, "ORDER BY k DESC", "PARTITION BY k ORDER BY v", "PARTITION BY id % 2 ORDER BY s", "ORDER BY id div 3")
	add(byRows, "ORDER BY s, id", "PARTITION BY k ORDER BY id DESC")
	add(byPeers[:len(byPeers)-1], "ORDER BY v")
	add(picking, "ORDER BY id", "PARTITION BY k ORDER BY id DESC")
	add(byValue, "ORDER BY id div 2", "PARTITION BY k ORDER BY rare DESC", "PARTITION BY id % 2 ORDER BY id DESC")
	add([]string{"median(id) OVER (%s)"}, "PARTITION BY id % 200")
	add([]string{"sum(v) OVER (%s)", "count(*) OVER (%s)", "median(v) OVER (%s)"}, "", "PARTITION BY k")
	var want [][]string
	for _, s := range []setup{
		{master: "local", memory: "1g", splitRows: 1 << 20, batchRows: 4096},
		{master: "local[2]", memory: "1m", splitRows: 1000, batchRows: 300},
		{master: rddtest.Master, memory: "4m", splitRows: 2500, batchRows: 4096},
	} {
		r := s.start(t)
		r.define("t", "SELECT id, if(id % 3 > 0, 5, id * id % 41) AS k, nullif(id * 7 % 11, 4) AS v, concat('a rather long string ', id * 13 % 501) AS s, if(id % 701 < 2, id, NULL) AS rare FROM range(6001)")
		for i, query := range queries {
			got, err := r.tryRows(query)
			if len(want) == i {
				want = append(want, got)
			}
			if err != nil || len(got) == 0 || !slices.Equal(got, want[i]) {
				t.Errorf("%s in %+v: %v; %s", query, s, err, firstDifference(got, want[i]))
			}
		}
	}
}

// A bound on a rank drops rows early. Behind a function, it does not.
func TestLeadersAreThoseOfTheWholeWindow(t *testing.T) {
	const query = "SELECT k, place, count(*), sum(v) FROM (SELECT k, v, %s() OVER (%s) AS place FROM t) WHERE %s GROUP BY ALL ORDER BY k, place"
	for _, s := range []setup{
		{master: "local[2]", memory: "1g", splitRows: 700, batchRows: 100},
		{master: "local[2]", memory: "1m", splitRows: 1000, batchRows: 300},
		{master: rddtest.Master, memory: "64m", splitRows: 1000, batchRows: 100},
	} {
		r := s.start(t)
		r.define("t", "SELECT id, nullif(id * id % 7, 2) AS k, nullif(id * 31 % 97, 4) AS v, concat(id * 13 % 50, ' and then some more ', id % 3) AS s FROM range(3001)")
		for i, window := range []string{
			"PARTITION BY k ORDER BY v", "PARTITION BY k ORDER BY v DESC", "PARTITION BY k, id % 300 ORDER BY v NULLS LAST",
			"PARTITION BY k ORDER BY s DESC, v", "ORDER BY v / 7 DESC NULLS FIRST, id", "PARTITION BY k ORDER BY array(v), id",
		} {
			for j, function := range []string{"row_number", "rank", "dense_rank"} {
				bound := []string{"place <= 12", "place = 1", "40 > place", "place = 3"}[(i+j)%4]
				want, _ := r.tryRows(fmt.Sprintf(query, function, window, strings.Replace(bound, "place", "abs(place)", 1)))
				got, err := r.tryRows(fmt.Sprintf(query, function, window, bound))
				if err != nil || len(got) == 0 || !slices.Equal(got, want) {
					t.Errorf("%s over %s with %s in %+v: %v; %s", function, window, bound, s, err, firstDifference(got, want))
				}
			}
		}
	}
}

func firstDifference(got, want []string) string {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Sprintf("got %q, want %q", got[i], want[i])
		}
	}
	return fmt.Sprintf("got %d rows, want %d", len(got), len(want))
}

func TestAggregatesOfWholePartitionsNeedNoWindow(t *testing.T) {
	const query = `SELECT k, n, total, kinds, most, count(*), sum(id) FROM (SELECT id, k, count(*) OVER w AS n, sum(v) OVER w AS total,
		size(collect_set(v) OVER w) AS kinds, max(id + v) OVER w AS most FROM t WHERE id %% 9 > 0 OR id > 9 WINDOW w AS (%s)) GROUP BY ALL ORDER BY ALL`
	plain := setup{master: "local[2]", memory: "1g", splitRows: 1 << 15, batchRows: 4096, unoptimized: true}.start(t)
	plain.define("t", "SELECT id, nullif(id * id % 7, 2) AS k, if(id * id % 7 = 1, NULL, id % 97) AS v FROM range(70000)")
	optimized := *plain
	optimized.unoptimized = false
	for _, window := range []string{"", "PARTITION BY k", "PARTITION BY k, k % 2 = 0"} {
		query := fmt.Sprintf(query, window)
		want, _ := plain.tryRows(query)
		if got, err := optimized.tryRows(query); err != nil || len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: %v; %s", window, err, firstDifference(got, want))
		}
		if plan.Any(optimized.plan(query), func(n plan.Node) bool { _, ok := n.(*plan.Window); return ok }) {
			t.Errorf("(%s) is still a window", window)
		}
	}
}

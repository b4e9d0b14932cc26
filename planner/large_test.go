package planner_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner"
)

const factRows = 150_000

// fact is a row of the table of that name. A third of them share one key.
type fact struct {
	id, key, wide int64
	text          string
}

const factQuery = `SELECT id, if(id % 3 = 0, 7, id * 7919 % 50021) AS key, id * 7919 % 100003 * 1000003 AS wide,
	'a text of some length ' || (id * 31 % 70001) AS text FROM range(150000)`

func facts() []fact {
	rows := make([]fact, factRows)
	for i := range rows {
		id := int64(i)
		rows[i] = fact{id, id * 7919 % 50021, id * 7919 % 100003 * 1000003, fmt.Sprint("a text of some length ", id*31%70001)}
		if id%3 == 0 {
			rows[i].key = 7
		}
	}
	return rows
}

type largeCase struct {
	query   string
	want    []string
	ordered bool
}

func grouped[K comparable](query string, key func(fact) K) largeCase {
	counts, sums, c := map[K]int{}, map[K]int64{}, largeCase{query: query}
	for _, f := range facts() {
		counts[key(f)]++
		sums[key(f)] += f.id
	}
	for k, count := range counts {
		c.want = append(c.want, fmt.Sprintf("%v %d %d", k, count, sums[k]))
	}
	return c
}

// joined checks each kind of join of the facts' ids with the keys of those from 60,000 on, by counts and sums.
func joined() (cases []largeCase) {
	var pairs, pairSum, leftSum, lonelyRights, lonelyRightSum int64
	matched := map[int64]bool{}
	for _, b := range facts()[60_000:] {
		if b.key < 40_000 && b.key%5 != b.id%7 {
			pairs, pairSum, matched[b.key] = pairs+1, pairSum+b.key+b.id, true
		} else {
			lonelyRights, lonelyRightSum = lonelyRights+1, lonelyRightSum+b.id
		}
	}
	for id := range matched {
		leftSum += id
	}
	lonelyLefts, lonelyLeftSum := int64(40_000-len(matched)), 40_000*39_999/2-leftSum
	for kind, want := range map[string][2]int64{
		"INNER": {pairs, pairSum}, "LEFT": {pairs + lonelyLefts, pairSum + lonelyLeftSum},
		"RIGHT": {pairs + lonelyRights, pairSum + lonelyRightSum}, "FULL": {pairs + lonelyLefts + lonelyRights, pairSum + lonelyLeftSum + lonelyRightSum},
		"SEMI": {int64(len(matched)), leftSum}, "ANTI": {lonelyLefts, lonelyLeftSum},
	} {
		value := "coalesce(a.id, 0) + coalesce(b.id, 0)"
		if kind == "SEMI" || kind == "ANTI" {
			value = "a.id"
		}
		for _, keys := range []string{"a.id = b.key", "'key ' || a.id = 'key ' || b.key"} {
			cases = append(cases, largeCase{
				query: fmt.Sprintf(`SELECT count(*), sum(%s) FROM (SELECT * FROM fact WHERE id < 40000) a %s JOIN (SELECT * FROM fact WHERE id >= 60000) b
					ON %s AND a.id %% 5 <> b.id %% 7`, value, kind, keys),
				want: []string{fmt.Sprint(want[0], " ", want[1])},
			})
		}
	}
	return cases
}

func sorted(query string, from, to int, order func(a, b fact) int) largeCase {
	c := largeCase{query: query, ordered: true}
	for _, f := range slices.SortedFunc(slices.Values(facts()), order)[from:to] {
		c.want = append(c.want, fmt.Sprint(f.id))
	}
	return c
}

func largeCases() []largeCase {
	byText := func(a, b fact) int { return cmp.Or(cmp.Compare(b.text, a.text), cmp.Compare(a.id, b.id)) }
	byKey := func(a, b fact) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(b.id, a.id)) }
	return append(joined(),
		grouped("SELECT key, count(*), sum(id) FROM fact GROUP BY 1", func(f fact) int64 { return f.key }),
		grouped("SELECT wide, count(*), sum(id) FROM fact GROUP BY 1", func(f fact) int64 { return f.wide }),
		grouped("SELECT id * 100, count(*), sum(id) FROM fact GROUP BY 1", func(f fact) int64 { return f.id * 100 }),
		grouped("SELECT id % 6, count(*), sum(id) FROM fact GROUP BY 1", func(f fact) int64 { return f.id % 6 }),
		grouped("SELECT text, id, count(*), sum(id) FROM fact GROUP BY 1, 2", func(f fact) string { return fmt.Sprint(f.text, " ", f.id) }),
		sorted("SELECT id FROM fact ORDER BY text DESC, id", 0, factRows, byText),
		sorted("SELECT id FROM fact ORDER BY key, id DESC LIMIT 140000 OFFSET 5000", 5000, 145_000, byKey),
		sorted("SELECT id FROM fact ORDER BY text DESC, id LIMIT 5000 OFFSET 3", 3, 5003, byText),
		sorted("SELECT id FROM (SELECT /*+ COALESCE(1) */ * FROM fact) SORT BY key, id DESC", 0, factRows, byKey),
		sorted("SELECT id FROM (SELECT /*+ COALESCE(1) */ * FROM fact) SORT BY key", 0, factRows, func(a, b fact) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.id, b.id)) }),
		sorted("SELECT id FROM fact LIMIT 30000", 0, 30_000, func(a, b fact) int { return cmp.Compare(a.id, b.id) }),
	)
}

func TestLargeInputs(t *testing.T) {
	cases := largeCases()
	for _, s := range []setup{
		{name: "in memory", master: "local[2]", memory: "1g", splitRows: 20_000, batchRows: 4096},
		{name: "one task", master: "local", memory: "1g", splitRows: factRows, batchRows: 4096, unoptimized: true},
		{name: "spilling", master: "local[2]", memory: "256k", splitRows: 20_000, batchRows: 4096, unoptimized: true},
		{name: "spilling elsewhere", master: rddtest.Master, memory: "4m", splitRows: 50_000, batchRows: 4096},
	} {
		t.Run(s.name, func(t *testing.T) {
			if testing.Short() && s.master != "local[2]" {
				t.Skip("a short run is for the race detector, which needs tasks that share a process")
			}
			r := s.start(t)
			r.define("fact", factQuery)
			budget := r.context.Budget()
			for _, c := range cases {
				spilled := budget.Spilled()
				got, err := r.tryRows(c.query)
				if !c.ordered {
					slices.Sort(got)
					slices.Sort(c.want)
				}
				if err != nil || !slices.Equal(got, c.want) {
					t.Errorf("%s: %v; got %d rows, want %d, beginning %q and %q", c.query, err, len(got), len(c.want), got[:min(len(got), 3)], c.want[:1])
				}
				if s.name == "spilling" && budget.Spilled() == spilled && len(c.want) != 6 && !c.ordered {
					t.Errorf("%s did not spill", c.query)
				}
			}
			// The scheduler frees shuffles in the background.
			for deadline := time.Now().Add(time.Minute); budget.Used() != 0 && time.Now().Before(deadline); {
				time.Sleep(time.Millisecond)
			}
			if budget.Used() != 0 {
				t.Errorf("%d bytes are still reserved", budget.Used())
			}
		})
	}
}

func TestTheFirstRowsOfALongResultComeBeforeTheRestIsComputed(t *testing.T) {
	r := setup{master: "local[2]", memory: "64m"}.start(t)
	next, enough := int64(0), errors.New("enough")
	check := func(batch *vector.Batch) error {
		for _, id := range batch.Columns[0].Int64s(new([]int64)) {
			if next++; id != next-1 {
				return fmt.Errorf("row %d is %d", next-1, id)
			}
		}
		return nil
	}
	if err := (planner.Planner{Context: r.context}).Run(t.Context(), r.plan("SELECT * FROM range(0, 300000, 1, 2)"), check); err != nil || next != 300_000 {
		t.Errorf("got %d rows, and %v", next, err)
	}
	endless := r.plan("SELECT * FROM range(0, 1000000000000000, 1, 2) WHERE id < 100000")
	if err := (planner.Planner{Context: r.context}).Run(t.Context(), endless, func(*vector.Batch) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}

func TestALimitOfWideRowsSpills(t *testing.T) {
	const wide = "(SELECT * FROM (SELECT id, repeat('x', 1000) || id AS s FROM range(0, 40000, 1, 4))"
	r := setup{master: "local[2]", memory: "1m"}.start(t)
	for query, want := range map[string]string{
		"SELECT min(id), count(s) FROM " + wide + " ORDER BY -id, s LIMIT 30000)":          "10000 30000",
		"SELECT max(id), count(s) FROM " + wide + " WHERE length(s) > rand() LIMIT 30000)": "29999 30000",
	} {
		if got, err := r.tryRows(query); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%s gives %v, %v", query, got, err)
		}
	}
}

func TestPartitionsThatAreStillTooLargeAreCutAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes data of some hundred times the budget")
	}
	const rows = "(SELECT id, repeat('x', 300) || id AS s FROM range(120000))"
	r := setup{master: "local[2]", memory: "256k"}.start(t)
	for query, want := range map[string]string{
		"SELECT count(*), count(a.s), count(b.s), count_if(a.s = repeat('x', 300) || (b.id - 100000)) FROM " + rows + " a FULL JOIN " + rows + " b ON a.id = b.id - 100000": "220000 120000 120000 20000",
		"SELECT sum(m) FROM (SELECT median(id) OVER (PARTITION BY id % 20) AS m FROM range(400000))":                                                                        "7.99998E10",
	} {
		if got, err := r.tryRows(query); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%s gives %v, %v", query, got, err)
		}
	}
}

package planner_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gosql/gosql/internal/rddtest"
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

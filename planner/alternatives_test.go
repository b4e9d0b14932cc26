package planner_test

import (
	"fmt"
	"slices"
	"testing"
)

func TestJoinsOnAlternativeKeysAgreeWithAllPairs(t *testing.T) {
	runners := []*runner{
		setup{master: "local", memory: "1g", splitRows: 1 << 20, batchRows: 4096, unoptimized: true}.start(t),
		setup{master: "local[2]", memory: "1g", splitRows: 200, batchRows: 70}.start(t),
	}
	for _, r := range runners {
		r.define("small", "SELECT id, nullif(id * id % 701, 4) AS k, nullif(string(id % 290), '7') AS s, id % 3 AS v FROM range(300)")
		r.define("large", "SELECT id + 250 AS id, nullif(id * 13 % 997, 9) AS k, if(id % 11 = 0, NULL, string(id % 400 + 200)) AS s, id % 4 AS v FROM range(1200)")
	}
	for _, tables := range [][2]string{{"small", "large"}, {"large", "small"}} {
		for _, kind := range []string{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"} {
			for _, condition := range []string{"a.k = b.k OR a.s = b.s", "(a.k <=> b.k OR a.s = b.s AND a.v < b.v OR a.id = b.id) AND a.v <> b.v", "a.k = b.k OR a.id > b.id + 1000"} {
				query := fmt.Sprintf("SELECT count(*), sum(hash(*)) FROM %s a %s JOIN %s b ON %s", tables[0], kind, tables[1], condition)
				want, _ := runners[0].tryRows(query)
				if got, err := runners[1].tryRows(query); err != nil || !slices.Equal(got, want) {
					t.Errorf("%s gives %v, want %v: %v", query, got, want, err)
				}
			}
		}
	}
}

// Trying every pair of these rows would outlast the time limit of the tests.
func TestAlternativeKeysSpareAJoinMostPairs(t *testing.T) {
	r := setup{master: "local[2]", memory: "1g", splitRows: 1 << 16, batchRows: 4096}.start(t)
	r.define("t", "SELECT id, id + 400000 AS later, -id AS negated FROM range(600000)")
	for kind, want := range map[string]string{"INNER": "200001", "LEFT": "600000", "SEMI": "200001", "ANTI": "399999"} {
		if got, err := r.tryRows("SELECT count(*) FROM t a " + kind + " JOIN t b ON a.id = b.later OR a.id = b.negated"); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("the %s join gives %v, want %s: %v", kind, got, want, err)
		}
	}
}

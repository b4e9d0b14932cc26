package planner_test

import (
	"slices"
	"testing"
)

// A large table moves the rows of each key together. Under a small budget the join takes many small ones.
func TestLargeTablesOfRepeatedKeysJoinLikeSmallOnes(t *testing.T) {
	var want []string
	for _, memory := range []string{"8m", "1g"} {
		r := setup{master: "local[2]", memory: memory, splitRows: 1 << 15, batchRows: 4096}.start(t)
		r.define("held", "SELECT nullif(id % 70001, 5) AS k, nullif(id, 77) AS v, concat('a rather long string ', id) AS s, array(id) AS a FROM range(150000)")
		r.define("streamed", "SELECT id, id % 80000 AS k FROM range(240000)")
		got, err := r.tryRows("SELECT count(*), sum(hash(id, v, s, a)) FROM streamed LEFT JOIN held USING (k)")
		if want == nil {
			want = got
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, want %v: %v", got, want, err)
		}
	}
}

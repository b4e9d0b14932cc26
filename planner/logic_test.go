package planner_test

import (
	"slices"
	"testing"
)

// AND is the least of its terms and OR the greatest, if NULL counts between false and true.
func TestConnectivesFollowThreeValuedLogic(t *testing.T) {
	r := setup{master: "local", memory: "1g", splitRows: 1000, batchRows: 203}.start(t)
	r.define("t", "SELECT nullif(id % 3, 1) AS a, nullif(id div 3 % 3, 1) AS b, nullif(id div 9 % 3, 1) AS c FROM range(1000)")
	const a, b, c = "coalesce(a, 1)", "coalesce(b, 1)", "coalesce(c, 1)"
	for condition, level := range map[string]string{
		"a > 1 AND b > 1 AND c > 1":       "least(" + a + ", " + b + ", " + c + ")",
		"a > 1 OR b > 1 OR c > 1":         "greatest(" + a + ", " + b + ", " + c + ")",
		"a > 1 OR b > 1 AND c > 1":        "greatest(" + a + ", least(" + b + ", " + c + "))",
		"abs(a) > 1 AND (b > 1 OR c > 1)": "least(" + a + ", greatest(" + b + ", " + c + "))",
	} {
		want, _ := r.tryRows("SELECT nullif(" + level + ", 1) > 1 FROM t")
		got, err := r.tryRows("SELECT " + condition + " FROM t")
		if err != nil || len(got) != 1000 || !slices.Equal(got, want) {
			t.Errorf("%s: %v; %s", condition, err, firstDifference(got, want))
		}
	}
}

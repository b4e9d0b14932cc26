package planner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Comparisons with many constants become one lookup, but not if they are written with <= and >=.
func TestLookupsAgreeWithComparisons(t *testing.T) {
	r, random := setup{master: "local[2]", memory: "1g", splitRows: 100, batchRows: 60}.start(t), rand.New(rand.NewPCG(1, 2))
	r.define("t", `SELECT id, nullif(id % 13, 3) AS n, id % 13 * 100000000000 AS sparse, if(id % 9 = 0, NULL, concat('a rather long string ', id % 13)) AS s,
		array(0d, -0d, double('NaN'), 1.5d, NULL)[id % 5] AS f FROM range(400)`)
	constants := map[string]func() string{
		"n":      func() string { return fmt.Sprint(random.IntN(14)) },
		"sparse": func() string { return fmt.Sprint(random.IntN(14), "00000000000L") },
		"s":      func() string { return fmt.Sprintf("'a rather long string %d'", random.IntN(14)) },
		"f":      func() string { return []string{"0d", "-0d", "double('NaN')", "2d", "3d", "4d"}[random.IntN(6)] },
	}
	for round := range 120 {
		column := []string{"n", "sparse", "s", "f"}[round%4]
		var tests, branches [2][]string
		for i := range 4 + random.IntN(12) {
			a, b := constants[column](), constants[column]()
			forms := [][2]string{
				{"%[1]s = %[2]s", "%[1]s BETWEEN %[2]s AND %[2]s"}, {"%[2]s = %[1]s", "%[1]s BETWEEN %[2]s AND %[2]s"},
				{"%[1]s IN (%[2]s, %[3]s, NULL)", "(%[1]s BETWEEN %[2]s AND %[2]s OR %[1]s BETWEEN %[3]s AND %[3]s OR NULL)"},
			}[random.IntN(3)]
			result := []string{fmt.Sprint(i), "NULL", "id"}[max(random.IntN(20)-17, 0)]
			for k, form := range forms {
				test := fmt.Sprintf(form, column, a, b)
				tests[k], branches[k] = append(tests[k], test), append(branches[k], "WHEN "+test+" THEN "+result)
			}
		}
		var rows [2][]string
		for k := range rows {
			query := fmt.Sprintf("SELECT %s, CASE %s %s END FROM t", strings.Join(tests[k], " OR "), strings.Join(branches[k], " "), []string{"", "ELSE -id", "ELSE 77"}[round%3])
			rows[k], _ = r.tryRows(query)
		}
		if len(rows[0]) == 0 || !slices.Equal(rows[0], rows[1]) {
			t.Errorf("%v: %s", branches[0], firstDifference(rows[0], rows[1]))
		}
	}
}

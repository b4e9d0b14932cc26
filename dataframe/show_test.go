package dataframe_test

import (
	"testing"

	"github.com/gosql/gosql/dataframe"
)

// The tables are as Spark 4.1 prints them.
func TestShow(t *testing.T) {
	df := start(t).SQL(t.Context(), `SELECT * FROM VALUES
		(1, 'a\tb\nc', array(1, NULL), X'01FF', map('k', 1.50)),
		(22, '漢字 and a text that is far too long', NULL, NULL, NULL),
		(NULL, '😀é', array(), X'', map()) t(n, heading, arr, b, m)`)
	for _, c := range []struct {
		df      *dataframe.DataFrame
		options dataframe.ShowOptions
		want    string
	}{
		{df, dataframe.ShowOptions{Rows: 3, Truncate: 20}, `
+----+----------------------+---------+-------+-----------+
|   n|               heading|      arr|      b|          m|
+----+----------------------+---------+-------+-----------+
|   1|               a\tb\nc|[1, NULL]|[01 FF]|{k -> 1.50}|
|  22|漢字 and a text tha...|     NULL|   NULL|       NULL|
|NULL|                   😀é|       []|     []|         {}|
+----+----------------------+---------+-------+-----------+

`},
		{df.Select("n", "heading"), dataframe.ShowOptions{Rows: 2}, `
+---+------------------------------------+
|n  |heading                             |
+---+------------------------------------+
|1  |a\tb\nc                             |
|22 |漢字 and a text that is far too long|
+---+------------------------------------+
only showing top 2 rows
`},
		{df, dataframe.ShowOptions{Rows: 1, Truncate: 3}, `
+---+-------+---+---+---+
|  n|heading|arr|  b|  m|
+---+-------+---+---+---+
|  1|    a\t|[1,|[01|{k |
+---+-------+---+---+---+
only showing top 1 row
`},
		{df.Select("n").Limit(0), dataframe.ShowOptions{Truncate: 20}, "\n+---+\n|  n|\n+---+\n+---+\n\n"},
		{df.Select(), dataframe.ShowOptions{}, "\n++\n||\n++\n||\n||\n||\n++\n\n"},
	} {
		if got := "\n" + shown(t, c.df, c.options); got != c.want {
			t.Errorf("got%swant%s", got, c.want)
		}
	}
}

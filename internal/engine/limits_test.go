//go:build unix

package engine_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet"
)

// sparseFile returns a file of zeros that takes no room, and then an ending.
func sparseFile(t *testing.T, name string, zeros int64, ending []byte) string {
	path := filepath.Join(t.TempDir(), name)
	file, err := os.Create(path)
	if err == nil {
		defer file.Close()
		_, err = file.WriteAt(ending, zeros)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Each limit of docs/memory.md that a statement can pass is refused in words that name it.
func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads a gigabyte")
	}
	repeat := strings.Repeat
	from := func(name, content string) string {
		return "SELECT * FROM '" + sparseFile(t, name, 0, []byte(content)) + "'"
	}
	var keys, doublings strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&keys, "{\"k%d\":1}\n", i)
	}
	for i := range 30 {
		fmt.Fprintf(&doublings, ", c%d AS (TABLE c%d UNION ALL TABLE c%[2]d)", i+1, i)
	}
	deepFolder := t.TempDir()
	if err := os.MkdirAll(deepFolder+repeat("/k=1", 40), 0o700); err != nil {
		t.Fatal(err)
	}
	longFooter := sparseFile(t, "f.parquet", 200<<20, append(binary.LittleEndian.AppendUint32(nil, 101<<20), "PAR1"...))
	const collected = "FROM (SELECT id, repeat('x', 1000) || id AS s FROM range(100000))"
	e, _ := newSmallEngine(t, "16m")
	for _, c := range []struct{ statement, want string }{
		{"SELECT 1" + repeat(" ", 64<<20), "longer than 64 MiB"},
		{"SELECT " + repeat("(", 1001) + "1" + repeat(")", 1001), "more than 1000 levels"},
		{"SELECT 1" + repeat(" + 1", 10_001), "more than 10000 levels"},
		{"WITH c0 AS (SELECT 1)" + doublings.String() + " TABLE c30", "more than 1000000 nodes"},
		{"FROM (SELECT 1 a)" + repeat(" |> SELECT array(a) a", 1001), "1000 levels"},
		{"FROM (SELECT id a FROM range(1))" + repeat(" |> SELECT struct(a AS x, a AS y) a", 40), "1000000 parts"},
		{"SELECT 1 FROM range(1) GROUP BY CUBE (id" + repeat(", id", 12) + ")", "4096 grouping sets"},
		{"WITH RECURSIVE r AS (SELECT id FROM range(600000) UNION ALL SELECT * FROM r) SELECT count(*) FROM r", "1000000"},
		{"SELECT repeat('ab', 600000000)", "limit of 1073741824"},
		{"SELECT sequence(1, 200000000)", "limit of 134217728"},
		{"SELECT 'a' RLIKE '" + repeat("(", 251) + repeat(")", 251) + "'", "INVALID_PARAMETER_VALUE.PATTERN"},
		{"SELECT parse_json('" + repeat("[", 502) + repeat("]", 502) + "')", "MALFORMED_RECORD"},
		{"SELECT xpath_string('" + repeat("<a>", 502) + repeat("</a>", 502) + "', 'a')", "MALFORMED_RECORD"},
		{from("keys.json", keys.String()), "100000"},
		{from("wide.csv", repeat("1,", 100_000)+"1"), "more than 100000 columns"},
		{"SELECT * FROM '" + sparseFile(t, "long.json", 513<<20, []byte("\n")) + "'", "longer than 512 MiB"},
		{"SELECT * FROM '" + longFooter + "'", "the limit is 104857600"},
		{"INSERT OVERWRITE DIRECTORY '" + t.TempDir() + "' USING parquet SELECT " + repeat("array(", 91) + "1" + repeat(")", 91), "UNSUPPORTED_DATA_TYPE"},
		{"INSERT OVERWRITE DIRECTORY '" + t.TempDir() + "' USING arrow SELECT " + repeat("array(", 65) + "1" + repeat(")", 65), "UNSUPPORTED_DATA_TYPE"},
		{"SELECT * FROM parquet.`" + deepFolder + "`", "more than 32 levels"},
		{"SELECT * FROM parquet.`" + repeat("{a,b}", 14) + "`", "more than 10000"},
		{"SELECT size(collect_list(s)) " + collected, "no room for the values that an aggregate function collects"},
		{"SELECT max(size(l)) FROM (SELECT collect_list(s) OVER () l " + collected + ")", "no room for the values that a function collects"},
		{"SELECT max(m) FROM (SELECT max(s) OVER (ORDER BY id RANGE BETWEEN CURRENT ROW AND 90000 FOLLOWING) m " + collected + ")", "no room for the rows of one window frame"},
	} {
		if _, err := attempt(t.Context(), e, c.statement); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s gives %.300v, want %s", c.statement, err, c.want)
		}
	}
	listed, err := storage.ListInput(t.Context(), sparseFile(t, "whole", 2<<30, []byte{0}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := storage.ReadBytes(t.Context(), listed[0]); err == nil || !strings.Contains(err.Error(), "more than 2147483648 bytes") {
		t.Errorf("a whole file of over 2 GiB gives %v", err)
	}
}

func TestLongValuesOfParquetComeInShortBatches(t *testing.T) {
	const source = "(SELECT id, if(id % 7 = 0, NULL, repeat(md5(string(id)), 500)) AS s, sequence(0, id % 3) AS l, nullif(id % 5, 2) AS k FROM range(0, 3000, 1, 1))"
	e := newEngine(t)
	run(t, e, "CREATE TABLE t AS "+source)
	const total = "SELECT count(*), sum(hash(*)) FROM %s WHERE k > 0"
	if got, want := run(t, e, fmt.Sprintf(total, "t")), run(t, e, fmt.Sprintf(total, source)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	files, _ := filepath.Glob(strings.TrimSpace(run(t, e, "SELECT '${spark.sql.warehouse.dir}'")) + "/t/part-*")
	table, err := dataset.Open(t.Context(), parquet.Format, files, nil, format.NewOptions(nil, "UTC"))
	if err != nil {
		t.Fatal(err)
	}
	scanner := table.Open(t.Context())
	defer scanner.Close()
	err = scanner.Seek(0)
	if rows, _ := scanner.Next(); err != nil || rows*16000 > 16<<20 {
		t.Errorf("the first batch has %d rows: %v", rows, err)
	}
}

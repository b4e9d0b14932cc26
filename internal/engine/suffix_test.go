package engine_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gosql/gosql/session"
)

func TestAFileInQuotesIsReadByItsSuffix(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"plain.CSV":    "n,s\n1,a\n2,b\n",
		"windows.csv":  "\uFEFFn,s\r\n1,\"C:\\\"\r\n2,\"b\nb\"\r\n",
		"tabs.tsv":     "n\ts\n1\ta\n2\tb\n",
		"lines.ndjson": `{"n": 1, "s": "a"}` + "\n" + `{"n": 2, "s": "b"}`,
		"pretty.json":  "[\n {\"n\": 1,\n \"s\": \"a\"},\n {\"n\": 2, \"s\": \"b\"}\n]",
		"notes.md":     "n",
		"old.orc":      "ORC",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spark, err := session.Builder().GetOrCreate()
	if err != nil {
		t.Fatal(err)
	}
	defer spark.Stop()
	for _, format := range []string{"parquet", "csv", "json", "arrow"} {
		writer := spark.SQL(t.Context(), `SELECT * FROM VALUES (1, 'a'), (2, '"') t(n, s)`).Write().Format(format).PartitionBy("n")
		if format == "csv" {
			writer = writer.Option("header", true).Option("compression", "gzip")
		}
		if err := writer.Save(t.Context(), format+"-folder"); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"plain.CSV": "[2a 3b]", "*.tsv": "[2a 3b]", "lines.ndjson": "[2a 3b]", "pretty.json": "[2a 3b]", "windows.csv": "[2C:\\ 3b\nb]",
		"parquet-folder": `[2a 3"]`, "csv-folder": `[2a 3"]`, "json-folder": `[2a 3"]`, "arrow-folder": `[2a 3"]`,
		"notes.md": "does not tell a format", "old.orc": "does not support the format orc", "none.csv": "PATH_NOT_FOUND",
	} {
		rows, err := spark.SQL(t.Context(), "SELECT concat(n + 1, s) FROM '"+path+"' t ORDER BY t.n").Collect[string](t.Context())
		if got := fmt.Sprint(rows, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

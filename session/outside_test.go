//go:build integration

package session_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gosql/gosql/session"
)

func TestTheDocumentedJobRunsInAnotherModule(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	read := func(path string) string {
		text, err := os.ReadFile(path)
		must(err)
		return string(text)
	}
	_, section, _ := strings.Cut(read("../docs/dataframe.md"), "## A whole job")
	_, program, _ := strings.Cut(section, "```go\n")
	program, _, _ = strings.Cut(program, "```")
	checkout, err := filepath.Abs("..")
	must(err)
	const gosql = "github.com/gosql/gosql"
	module := t.TempDir()
	for name, text := range map[string]string{
		"main.go":   program,
		"go.mod":    fmt.Sprintf("module sales\ngo 1.27\nrequire %[1]s v0.0.0\nreplace %[1]s => %q\n", gosql, checkout),
		"go.sum":    read("../go.sum"),
		"sales.csv": "item,price,shop\ntea,2.5,2\ncod,9,1\nsample,0,1\nfig,1,3\n",
	} {
		must(os.WriteFile(filepath.Join(module, name), []byte(text), 0o600))
	}
	run := exec.CommandContext(t.Context(), "go", "run", "-mod=mod", ".")
	run.Dir, run.Stderr = module, t.Output()
	must(run.Run())

	spark, err := session.Builder().GetOrCreate()
	must(err)
	defer spark.Stop()
	written := spark.Read().Parquet(filepath.Join(module, "by-country", "Country=*"))
	got, err := written.SelectExpr("concat_ws(' ', regexp_extract(input_file_name(), 'Country=(..)'), item, price) AS line").OrderBy("line").Collect[string](t.Context())
	if want := "JP TEA 2.5, NO COD 9.0"; err != nil || strings.Join(got, ", ") != want {
		t.Errorf("got %q, %v, want %s", got, err, want)
	}
}

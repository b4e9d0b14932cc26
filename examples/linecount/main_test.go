package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCountLines(t *testing.T) {
	in, out := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(in, []byte("line\nother\nline\nline\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := countLines(in, out); err != nil {
		t.Fatal(err)
	}
	var counts []string
	for _, name := range []string{"part-00000", "part-00001", "part-00002", "_SUCCESS"} {
		text, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			t.Fatal(err)
		}
		counts = slices.AppendSeq(counts, strings.Lines(string(text)))
	}
	if slices.Sort(counts); !slices.Equal(counts, []string{"(line,3)\n", "(other,1)\n"}) {
		t.Errorf("got %q", counts)
	}
}

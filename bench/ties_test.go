package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == duckDBShellCommand {
		if err := duckDBShell(os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func TestOnlyTiedRowsMayDiffer(t *testing.T) {
	duckDB := newDuckDBShell(t.Context(), &workspace{dir: t.TempDir()}, nil)
	defer duckDB.stop()
	const rows = "SELECT name FROM (VALUES ('z', 1), ('b', 2), ('c', 2), ('a', 3), ('d', 3), ('e', 3), ('f', 4)) t(name, rank)"
	for _, c := range []struct {
		clauses, got string
		right        bool
	}{
		{"ORDER BY abs(rank) LIMIT 4", "z b c a", true},
		{"ORDER BY abs(rank) LIMIT 4", "z c b e", true},
		{"ORDER BY abs(rank) LIMIT 4", "b z c a", false},
		{"ORDER BY abs(rank) LIMIT 4", "z b b a", false},
		{"ORDER BY abs(rank) LIMIT 4", "z b c f", false},
		{"ORDER BY abs(rank) LIMIT 4", "z b a d", false},
		{"ORDER BY abs(rank) LIMIT 4", "z b c", false},
		{"ORDER BY rank, name LIMIT 4", "z c b a", false},
		{"WHERE rank IN (SELECT 2 ORDER BY 1)", "c b", true},
	} {
		want, err := newAnswer(duckDB, rows+" "+c.clauses)
		if err != nil {
			t.Fatal(err)
		}
		if err := want.check(strings.Fields(c.got)); (err == nil) != c.right {
			t.Errorf("%s gave %s: %v", c.clauses, c.got, err)
		}
	}
}

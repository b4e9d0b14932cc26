package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/randomsql"
)

// random compares the answers to made-up queries with DuckDB's. It times nothing.
func random(flags *flag.FlagSet) func(context.Context, *workspace) error {
	first := flags.Uint64("seed", 0, "`seed` of the first query")
	count := countFlag(flags, "queries", 2000, "`number` of queries")
	prebuilt := flags.String("gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	return func(ctx context.Context, w *workspace) error {
		binary, err := w.binary(ctx, *prebuilt, "./cmd/gosql")
		if err != nil {
			return err
		}
		tables, err := writeRandomTables(w)
		if err != nil {
			return err
		}
		gosql, duckDB := gosqlShell(ctx, w, binary, "spark", nil, tables), newDuckDBShell(ctx, w, tables)
		defer gosql.stop()
		defer duckDB.stop()
		outcomes := map[string]int{}
		for seed := *first; seed < *first+uint64(*count) && ctx.Err() == nil; seed++ {
			query := randomsql.Query(seed)
			outcome, err := compareUnordered(gosql, duckDB, query)
			if outcomes[outcome]++; err != nil {
				fmt.Printf("Seed %d FAILED: %v\n%s\n", seed, err, query)
			}
		}
		fmt.Println(outcomes)
		if outcomes[equal] == 0 || outcomes[different] > 0 {
			return fmt.Errorf("only %d of %d answers equal DuckDB's", outcomes[equal], outcomes[equal]+outcomes[different])
		}
		return ctx.Err()
	}
}

const equal, different = "equal", "different"

func compareUnordered(gosql, duckDB *shell, query string) (outcome string, err error) {
	got, _, err := gosql.query(query)
	if err != nil && strings.Contains(err.Error(), "UNSUPPORTED_FEATURE") {
		return "refused by gosql", nil
	} else if err != nil {
		return different, err
	}
	want, _, err := duckDB.query(query)
	if err != nil {
		return "refused by DuckDB", nil //nolint:nilerr // Then there is nothing to compare with.
	}
	slices.Sort(got)
	slices.Sort(want)
	if err := compareAnswers(got, want); err != nil {
		return different, err
	}
	return equal, nil
}

func writeRandomTables(w *workspace) (tables []table, err error) {
	db, err := openDuckDB()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	for _, t := range randomsql.Tables() {
		path := w.path(t.Name + ".parquet")
		if _, err := db.Exec(fmt.Sprintf("COPY (%s) TO %s", t.Query, duckDBString(path))); err != nil {
			return nil, err
		}
		tables = append(tables, table{t.Name, path})
	}
	return tables, nil
}

package planner_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/randomsql"
	"github.com/gosql/gosql/internal/rddtest"
)

var randomQueries = flag.Uint64("queries", 600, "how many random queries to run")

func TestRandomQueriesGiveTheSameRowsEveryWay(t *testing.T) {
	var runners []*runner
	for _, s := range []setup{
		{name: "unoptimized", master: "local", memory: "1g", unoptimized: true, splitRows: 100, batchRows: 100},
		{name: "small batches", master: "local[3]", memory: "1g", splitRows: 7, batchRows: 3},
		{name: "no memory", master: "local[2]", memory: "1k", splitRows: 25, batchRows: 16},
		{name: "other processes", master: rddtest.Master, memory: "1g", splitRows: 25, batchRows: 25},
	} {
		r := s.start(t)
		for _, table := range randomsql.Tables() {
			r.define(table.Name, table.Query)
		}
		runners = append(runners, r)
	}
	var withRows uint64
	count := *randomQueries
	if testing.Short() {
		count /= 4
	}
	for seed := range count {
		query := randomsql.Query(seed)
		want, err := runners[0].tryRows(query)
		if err != nil && strings.Contains(err.Error(), "UNSUPPORTED_FEATURE") {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, query)
		}
		if slices.Sort(want); len(want) > 0 {
			withRows++
		}
		// The last two are slow, so they take turns.
		for _, r := range []*runner{runners[1], runners[2+seed%2]} {
			got, err := r.tryRows(query)
			if slices.Sort(got); err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d, %s: %v\n%s\n got %q\nwant %q", seed, r.name, err, query, got, want)
			}
		}
	}
	if withRows < count/2 {
		t.Errorf("only %d queries gave rows", withRows)
	}
}

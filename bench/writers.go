package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
)

var otherWriters = []string{"pyarrow", "pyarrow_zstd_v2", "spark", "spark_lz4_small"}

// writers reads the wide set's events as PyArrow and Spark lay them out.
var writers = &suite{
	name: "Files of other writers", folder: "writers", tableNames: otherWriters, rewrite: rewriteEvents,
	script: func(scale float64, dir string) []string {
		return []string{eventsTable(scale), "COPY events TO " + duckDBString(filepath.Join(dir, "events.parquet"))}
	},
	queries: listed(slices.Concat(
		onEachWriter("scan", scanOfNarrow+"%s"),
		onEachWriter("filter", "SELECT count(*), max(url) FROM %s WHERE country = 'country 7' AND amount > 900"),
		onEachWriter("nested", "SELECT sum(«size|len»(tags)), max(device.kind), count(rare) FROM %s"),
	)),
}

func onEachWriter(label, text string) (queries []query) {
	for _, name := range otherWriters {
		queries = append(queries, inWords(label+", "+name, fmt.Sprintf(text, name)))
	}
	return queries
}

func rewriteEvents(ctx context.Context, w *workspace, dir, spark string) error {
	if spark == "" {
		return errors.New("the first run needs -spark, to write its files")
	}
	sparkSQL, err := findCommand(spark)
	if err != nil {
		return err
	}
	python, err := peerPython(ctx)
	if err != nil {
		return err
	}
	file := func(name string) string { return filepath.Join(dir, name+".parquet") }
	const withPyArrow = `import sys, pyarrow.parquet as pq
events = pq.read_table(sys.argv[1])
pq.write_table(events, sys.argv[2])
pq.write_table(events, sys.argv[3], compression="zstd", data_page_version="2.0", row_group_size=250_000)`
	withSpark := func(name, options string) string {
		return fmt.Sprintf("INSERT OVERWRITE DIRECTORY %s USING parquet %s SELECT * FROM events;", sparkString(file(name)), options)
	}
	return errors.Join(
		runQuietly(exec.CommandContext(ctx, python, "-c", withPyArrow, file("events"), file("pyarrow"), file("pyarrow_zstd_v2"))),
		runQuietly(sparkCommand(ctx, w, sparkSQL, "-e", sparkViews([]table{{"events", file("events")}})[0]+";"+
			withSpark("spark", "")+withSpark("spark_lz4_small", "OPTIONS (compression 'lz4_raw', parquet.block.size 8000000)"))),
	)
}

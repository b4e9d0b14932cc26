package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// formats times reading and writing each format.
func formats(flags *flag.FlagSet) func(context.Context, *workspace) error {
	runs := countFlag(flags, "runs", 3, "timed `runs` of each case, after a warm-up")
	scale := flags.Float64("scale", 0.25, "TPC-H scale `factor`; 1 gives each table six million rows")
	prebuilt := flags.String("gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	only := flags.String("only", "", "run only the cases whose names hold this `text`")
	return func(ctx context.Context, w *workspace) error {
		dir, err := cached(fmt.Sprintf("formats-sf%g", *scale), func(dir string) error { return generateSamples(ctx, w, *scale, dir) })
		if err != nil {
			return err
		}
		gosql, err := w.binary(ctx, *prebuilt, "./cmd/gosql")
		if err != nil {
			return err
		}
		c := &contest{duckDB: newDuckDBShell(ctx, w, nil), gosql: gosqlShell(ctx, w, gosql, "spark", []string{"spark.sql.session.timeZone=UTC"}, nil)}
		defer c.stop()
		version, _, err := c.duckDB.query("SELECT version()")
		if err != nil {
			return err
		}
		fmt.Printf("Formats in %s on %d cores, beside DuckDB %s\n", dir, cores, strings.Join(version, ""))
		table := w.newReport(*runs, c.timedNames()...)
		for _, trial := range formatTrials(c, dir, w.path("written")) {
			if strings.Contains(trial.name, *only) {
				usages, err := trial.measure(*runs)
				if err != nil {
					return fmt.Errorf("%s: %w", trial.name, err)
				}
				table.add(fmt.Sprintf("%-22s", trial.name), usages...)
			}
		}
		table.addTotal()
		fmt.Println("Every answer equals DuckDB's, and DuckDB found the source's rows in all that was written.")
		return nil
	}
}

type formatTrial struct {
	name    string
	measure func(runs int) ([]usage, error)
}

func formatTrials(c *contest, dir, out string) (trials []formatTrial) {
	for _, s := range samples {
		for _, format := range sampleFormats {
			add := func(deed string, measure func(runs int) ([]usage, error)) {
				trials = append(trials, formatTrial{deed + " " + format + " " + s.name, measure})
			}
			add("read", func(runs int) ([]usage, error) { return c.timeReading(s, format, s.path(dir, format), false, runs) })
			if format != "parquet" {
				add("infer", func(runs int) ([]usage, error) { return c.timeReading(s, format, s.path(dir, format), true, runs) })
			}
			add("write", func(runs int) ([]usage, error) { return c.timeWriting(s, format, s.path(dir, "parquet"), out, runs) })
		}
	}
	return trials
}

// timeReading times a query of every value. With infer, each engine first finds the types in its usual way:
// DuckDB from a sample, and gosql from every row.
func (c *contest) timeReading(s sample, format, path string, infer bool, runs int) ([]usage, error) {
	totals := "SELECT " + s.totals() + " FROM "
	q := query{"", s.sparkView("files", format, path, infer) + "; " + totals + "files", totals + s.duckDBScan(format, path, infer)}
	want, err := c.check(q)
	if err != nil {
		return nil, err
	}
	return takeTurns(runs, func() (usage, error) {
		if infer { // gosql remembers the types of a file that has not changed.
			if err := os.Chtimes(path, time.Time{}, time.Now()); err != nil {
				return usage{}, err
			}
		}
		return c.runChecked(c.gosql, q, want)
	}, func() (usage, error) { return c.runChecked(c.duckDB, q, want) })
}

// timeWriting times a copy of a Parquet file. Each engine writes a file a core, in any order, and CSV as RFC 4180 has it.
func (c *contest) timeWriting(s sample, format, source, out string, runs int) ([]usage, error) {
	var options string
	if format == "csv" {
		options = `OPTIONS (header true, escape '"', ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false)`
	}
	if _, _, err := c.gosql.query(s.sparkView("source", "parquet", source, false)); err != nil {
		return nil, err
	}
	fingerprint := "SELECT count(*), sum(hash(" + s.list(func(name, _ string) string { return name }) + ")) FROM "
	want, _, err := c.duckDB.query(fingerprint + s.duckDBScan("parquet", source, false))
	if err != nil {
		return nil, err
	}
	turn := func(engine *shell, statement string) func() (usage, error) {
		checked := false
		return func() (usage, error) {
			defer os.RemoveAll(out)
			_, u, err := engine.query(statement)
			if err != nil || checked {
				return u, err
			}
			checked = true
			got, _, err := c.duckDB.query(fingerprint + s.duckDBScan(format, filepath.Join(out, "*."+format), false))
			if err != nil {
				return u, err
			}
			return u, compareAnswers(got, want)
		}
	}
	return warmUpAndTakeTurns(runs,
		turn(c.gosql, fmt.Sprintf("INSERT OVERWRITE DIRECTORY %s USING %s %s SELECT * FROM source", sparkString(out), format, options)),
		turn(c.duckDB, fmt.Sprintf("COPY (FROM %s) TO %s (FORMAT %s, PER_THREAD_OUTPUT)", s.duckDBScan("parquet", source, false), duckDBString(out), format)),
	)
}

package main

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// suite is a standard benchmark whose tables and queries come from an extension of DuckDB.
type suite struct {
	name       string // such as TPC-H
	extension  string // such as tpch
	generator  string // the extension's function that fills the tables
	tableNames []string
	queryCount int
	// settings are for gosql and Spark, and duckDBSetup makes DuckDB follow Spark.
	settings, duckDBSetup []string
	checksMySQL           bool
	// adjust edits the queries, given the folder of the tables.
	adjust func(ctx context.Context, db *sql.DB, dir string, queries map[int]query) error
}

func (s *suite) tables(dir string) (tables []table) {
	for _, name := range s.tableNames {
		tables = append(tables, table{name, filepath.Join(dir, name+".parquet")})
	}
	return tables
}

// generate writes the tables with DuckDB's generator and its defaults for Parquet.
func (s *suite) generate(ctx context.Context, w *workspace, scale float64, dir string) error {
	db, err := openDuckDB()
	if err != nil {
		return err
	}
	defer db.Close()
	script := []string{"SET temp_directory = " + duckDBString(w.path(s.generator)), fmt.Sprintf("CALL %s(sf = %g)", s.generator, scale)}
	for _, t := range s.tables(dir) {
		script = append(script, fmt.Sprintf("COPY %s TO %s", t.name, duckDBString(t.path)))
	}
	_, err = db.ExecContext(ctx, strings.Join(script, ";"))
	return err
}

// readQueries returns the queries by number, for the tables in dir.
func (s *suite) readQueries(ctx context.Context, dir string) (map[int]query, error) {
	db, err := openDuckDB()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	queries := map[int]query{}
	for number := 1; number <= s.queryCount; number++ {
		var text string
		if err := db.QueryRowContext(ctx, "SELECT query FROM "+s.extension+"_queries() WHERE query_nr = ?", number).Scan(&text); err != nil {
			return nil, err
		}
		queries[number] = newQuery(text)
	}
	return queries, s.adjust(ctx, db, dir, queries)
}

type suiteOptions struct {
	*suite
	scale              float64
	data, gosql, spark string
	queries            []int
	conf               []string
	runs               *int
	checkOnly          bool
}

func (s *suite) benchmark(flags *flag.FlagSet) func(context.Context, *workspace) error {
	o := &suiteOptions{suite: s, runs: countFlag(flags, "runs", 3, "timed `runs` of each query, after a warm-up")}
	flags.Float64Var(&o.scale, "scale", 1, "scale `factor` of the generated tables")
	flags.StringVar(&o.data, "data", "", "`folder` of TABLE.parquet files to read, in place of generated ones")
	flags.StringVar(&o.gosql, "gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	flags.StringVar(&o.spark, "spark", "", "`path` of spark-sql, to run Spark too")
	flags.BoolVar(&o.checkOnly, "check", false, "check the answers and time nothing")
	flags.Func("queries", "`numbers` of the queries to run, such as 1,6,9 (default all)", o.chooseQueries)
	flags.Func("conf", "`key=value` setting for gosql; may be repeated", func(setting string) error {
		o.conf = append(o.conf, setting)
		return nil
	})
	return o.run
}

func (o *suiteOptions) chooseQueries(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 || number > o.queryCount {
			return fmt.Errorf("%q is no number from 1 to %d", text, o.queryCount)
		}
		o.queries = append(o.queries, number)
	}
	return nil
}

func (o *suiteOptions) dataFolder(ctx context.Context, w *workspace) (string, error) {
	if o.data != "" {
		return filepath.Abs(o.data)
	}
	return cached(fmt.Sprintf("%s-sf%g", o.extension, o.scale), func(dir string) error { return o.generate(ctx, w, o.scale, dir) })
}

func (o *suiteOptions) newContest(ctx context.Context, w *workspace, tables []table) (*contest, error) {
	gosql, err := w.binary(ctx, o.gosql, "./cmd/gosql")
	if err != nil {
		return nil, err
	}
	settings := slices.Concat(o.settings, o.conf)
	c := &contest{duckDB: newDuckDBShell(ctx, w, tables), gosql: gosqlShell(ctx, w, gosql, "spark", settings, tables)}
	c.duckDB.setup = append(c.duckDB.setup, o.duckDBSetup...)
	if o.checksMySQL {
		c.mysql = gosqlShell(ctx, w, gosql, "mysql", settings, tables)
	}
	if o.spark != "" {
		sparkSQL, err := findCommand(o.spark)
		if err != nil {
			return nil, err
		}
		c.spark = sparkShell(ctx, w, sparkSQL, o.settings, tables)
	}
	return c, nil
}

func (o *suiteOptions) run(ctx context.Context, w *workspace) error {
	dir, err := o.dataFolder(ctx, w)
	if err != nil {
		return err
	}
	queries, err := o.readQueries(ctx, dir)
	if err != nil {
		return err
	}
	c, err := o.newContest(ctx, w, o.tables(dir))
	if err != nil {
		return err
	}
	defer c.stop()
	version, _, err := c.duckDB.query("SELECT version()")
	if err != nil {
		return err
	}
	fmt.Printf("%s in %s on %d cores, beside DuckDB %s\n", o.name, dir, cores, strings.Join(version, ""))
	return o.runQueries(ctx, c, queries)
}

func (o *suiteOptions) runQueries(ctx context.Context, c *contest, queries map[int]query) error {
	if o.queries == nil {
		for number := range o.queryCount {
			o.queries = append(o.queries, number+1)
		}
	}
	var table *report
	if !o.checkOnly {
		table = newReport(os.Stdout, *o.runs, c.timedNames()...)
	}
	agreed := 0
	for _, number := range o.queries {
		label := fmt.Sprint("Q", number)
		want, err := c.check(queries[number])
		if err == nil && table != nil {
			var usages []usage
			if usages, err = c.measure(queries[number], want, *o.runs); err == nil {
				table.add(label, usages...)
			}
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			fmt.Printf("%s FAILED: %v\n", label, err)
		default:
			agreed++
		}
	}
	if table != nil && agreed > 0 {
		table.addTotal()
	}
	if agreed < len(o.queries) {
		return fmt.Errorf("only %d of %d answers equal DuckDB's", agreed, len(o.queries))
	}
	fmt.Printf("%d of %d answers equal DuckDB's.\n", agreed, len(o.queries))
	return nil
}

package main

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// suite is some tables and queries on them.
type suite struct {
	name       string
	folder     string // names the generated tables in the cache
	tableNames []string
	// script returns DuckDB's statements that write the tables to a folder.
	script func(scale float64, dir string) []string
	// rewrite, if set, follows the script, and adds tables of other writers.
	rewrite func(ctx context.Context, w *workspace, dir, spark string) error
	queries queryList
	// settings are for gosql and Spark, and duckDBSetup makes DuckDB follow Spark.
	settings, duckDBSetup []string
	checksMySQL           bool
	// last, if set, follows a timed run of all the queries.
	last func(ctx context.Context, w *workspace, mebibytes, runs int) error
}

// queryList returns the queries for the tables in a folder.
type queryList func(ctx context.Context, db *sql.DB, dir string) ([]query, error)

func listed(queries []query) queryList {
	return func(context.Context, *sql.DB, string) ([]query, error) { return queries, nil }
}

// standardTables is the script of a benchmark whose generator is a function of DuckDB.
func standardTables(generator string, names []string) func(float64, string) []string {
	return func(scale float64, dir string) []string {
		script := []string{fmt.Sprintf("CALL %s(sf = %g)", generator, scale)}
		for _, name := range names {
			script = append(script, fmt.Sprintf("COPY %s TO %s", name, duckDBString(filepath.Join(dir, name+".parquet"))))
		}
		return script
	}
}

// standardQueries returns the queries that an extension of DuckDB has.
func standardQueries(ctx context.Context, db *sql.DB, extension string) (queries []query, err error) {
	rows, err := db.QueryContext(ctx, "SELECT query FROM "+extension+"_queries() ORDER BY query_nr")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		queries = append(queries, newQuery(fmt.Sprint("Q", len(queries)+1), text))
	}
	return queries, rows.Err()
}

func (s *suite) tables(dir string) (tables []table) {
	for _, name := range s.tableNames {
		tables = append(tables, table{name, filepath.Join(dir, name+".parquet")})
	}
	return tables
}

func (s *suite) generate(ctx context.Context, w *workspace, scale float64, dir string) error {
	db, err := openDuckDB()
	if err != nil {
		return err
	}
	defer db.Close()
	script := append([]string{"SET temp_directory = " + duckDBString(w.path(s.folder))}, s.script(scale, dir)...)
	_, err = db.ExecContext(ctx, strings.Join(script, ";"))
	return err
}

func (s *suite) readQueries(ctx context.Context, dir string) ([]query, error) {
	db, err := openDuckDB()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return s.queries(ctx, db, dir)
}

type suiteOptions struct {
	*suite
	scale                     float64
	data, gosql, spark        string
	chosen                    []int
	memory                    int
	conf                      []string
	runs                      *int
	checkOnly, peers, oneCore bool
	cluster, kills            bool
}

func (s *suite) benchmark(flags *flag.FlagSet) func(context.Context, *workspace) error {
	o := &suiteOptions{suite: s, runs: countFlag(flags, "runs", 3, "timed `runs` of each query, after a warm-up")}
	flags.Float64Var(&o.scale, "scale", 1, "scale `factor` of the generated tables")
	flags.StringVar(&o.data, "data", "", "`folder` of TABLE.parquet files to read, in place of generated ones")
	flags.StringVar(&o.gosql, "gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	flags.StringVar(&o.spark, "spark", "", "`path` of spark-sql, to run Spark too")
	flags.IntVar(&o.memory, "memory", 0, "memory limit in `MiB` for gosql and DuckDB (default their own)")
	flags.BoolVar(&o.checkOnly, "check", false, "check the answers and time nothing")
	flags.BoolVar(&o.peers, "peers", false, "run Polars, DataFusion and Sail too")
	flags.BoolVar(&o.oneCore, "one-core", false, "run gosql on one core too")
	flags.BoolVar(&o.cluster, "cluster", false, "run gosql on local-cluster too")
	flags.BoolVar(&o.kills, "kills", false, "run gosql on local-cluster too, and kill an executor during each query")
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
		if err != nil || number < 1 {
			return fmt.Errorf("%q is no number from 1", text)
		}
		o.chosen = append(o.chosen, number)
	}
	return nil
}

func (o *suiteOptions) dataFolder(ctx context.Context, w *workspace) (string, error) {
	if o.data != "" {
		return filepath.Abs(o.data)
	}
	return cached(fmt.Sprintf("%s-sf%g", o.folder, o.scale), func(dir string) error {
		if err := o.generate(ctx, w, o.scale, dir); err != nil || o.rewrite == nil {
			return err
		}
		return o.rewrite(ctx, w, dir, o.spark)
	})
}

func (o *suiteOptions) newContest(ctx context.Context, w *workspace, tables []table) (*contest, error) {
	gosql, err := w.binary(ctx, o.gosql, "./cmd/gosql")
	if err != nil {
		return nil, err
	}
	settings := slices.Concat(o.settings, o.conf)
	c := &contest{duckDB: newDuckDBShell(ctx, w, tables)}
	c.duckDB.setup = append(c.duckDB.setup, o.duckDBSetup...)
	if o.memory > 0 {
		settings = append(settings, fmt.Sprintf("spark.driver.memory=%dm", o.memory))
		c.limited = new(*c.duckDB)
		c.limited.rival, c.limited.setup = true, append(slices.Clip(c.duckDB.setup), fmt.Sprintf("SET memory_limit = '%dMiB'", o.memory))
	}
	c.gosql = gosqlShell(ctx, w, gosql, "spark", settings, tables)
	if o.checksMySQL {
		c.mysql = gosqlShell(ctx, w, gosql, "mysql", settings, tables)
	}
	if o.spark != "" {
		sparkSQL, err := findCommand(o.spark)
		if err != nil {
			return nil, err
		}
		c.others = append(c.others, sparkShell(ctx, w, sparkSQL, o.settings, tables))
	}
	if o.peers {
		peers, err := pythonPeers(ctx, w, tables)
		if err != nil {
			return nil, err
		}
		c.others = append(c.others, peers...)
	}
	if o.oneCore {
		c.others = append(c.others, onOneCore(c.gosql))
	}
	if o.cluster {
		c.others = append(c.others, onCluster(c.gosql))
	}
	if o.kills {
		c.others = append(c.others, withKills(c.gosql))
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
	if err := o.runQueries(ctx, w, c, queries); err != nil || o.last == nil || o.chosen != nil || o.checkOnly {
		return err
	}
	return o.last(ctx, w, o.memory, *o.runs)
}

func (o *suiteOptions) runQueries(ctx context.Context, w *workspace, c *contest, all []query) error {
	queries := all
	if o.chosen != nil {
		queries = nil
	}
	for _, number := range o.chosen {
		if number > len(all) {
			return fmt.Errorf("there are only %d queries", len(all))
		}
		queries = append(queries, all[number-1])
	}
	var table *report
	if !o.checkOnly {
		table = w.newReport(*o.runs, c.timedNames()...)
	}
	agreed := 0
	for _, q := range queries {
		want, err := c.check(q)
		if err == nil && table != nil {
			var usages []usage
			if usages, err = c.measure(q, want, *o.runs); err == nil {
				table.add(q.label, usages...)
			}
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			fmt.Printf("%s FAILED: %v\n", q.label, err)
		default:
			agreed++
		}
	}
	if table != nil && agreed > 0 {
		table.addTotal()
	}
	if agreed < len(queries) {
		return fmt.Errorf("only %d of %d answers equal DuckDB's", agreed, len(queries))
	}
	fmt.Printf("%d of %d answers equal DuckDB's.\n", agreed, len(queries))
	return nil
}

package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

type tpchOptions struct {
	scale              float64
	data, gosql, spark string
	queries            []int
	settings           []string
	runs               *int
	checkOnly          bool
}

func tpch(flags *flag.FlagSet) func(context.Context, *workspace) error {
	o := &tpchOptions{runs: countFlag(flags, "runs", 3, "timed `runs` of each query, after a warm-up")}
	flags.Float64Var(&o.scale, "scale", 1, "scale `factor` of the generated tables")
	flags.StringVar(&o.data, "data", "", "`folder` of TABLE.parquet files to read, in place of generated ones")
	flags.StringVar(&o.gosql, "gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	flags.StringVar(&o.spark, "spark", "", "`path` of spark-sql, to run Spark too")
	flags.BoolVar(&o.checkOnly, "check", false, "check the answers and time nothing")
	flags.Func("queries", "`numbers` of the queries to run, such as 1,6,9 (default all)", o.chooseQueries)
	flags.Func("conf", "`key=value` setting for gosql; may be repeated", func(setting string) error {
		o.settings = append(o.settings, setting)
		return nil
	})
	return o.run
}

func (o *tpchOptions) chooseQueries(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 || number > tpchQueryCount {
			return fmt.Errorf("%q is no number from 1 to %d", text, tpchQueryCount)
		}
		o.queries = append(o.queries, number)
	}
	return nil
}

func (o *tpchOptions) dataFolder(ctx context.Context, w *workspace) (string, error) {
	if o.data != "" {
		return filepath.Abs(o.data)
	}
	return cached(fmt.Sprintf("tpch-sf%g", o.scale), func(dir string) error { return generateTPCH(ctx, w, o.scale, dir) })
}

func (o *tpchOptions) newContest(ctx context.Context, w *workspace, tables []table) (*contest, error) {
	gosql, err := w.binary(ctx, o.gosql, "./cmd/gosql")
	if err != nil {
		return nil, err
	}
	c := &contest{
		duckDB: newDuckDBShell(ctx, w, tables),
		gosql:  gosqlShell(ctx, w, gosql, "spark", o.settings, tables),
		mysql:  gosqlShell(ctx, w, gosql, "mysql", o.settings, tables),
	}
	if o.spark != "" {
		sparkSQL, err := findCommand(o.spark)
		if err != nil {
			return nil, err
		}
		c.spark = sparkShell(ctx, w, sparkSQL, tables)
	}
	return c, nil
}

func (o *tpchOptions) run(ctx context.Context, w *workspace) error {
	dir, err := o.dataFolder(ctx, w)
	if err != nil {
		return err
	}
	queries, scale, err := tpchQueries(ctx, dir)
	if err != nil {
		return err
	}
	c, err := o.newContest(ctx, w, tpchTables(dir))
	if err != nil {
		return err
	}
	defer c.stop()
	version, _, err := c.duckDB.query("SELECT version()")
	if err != nil {
		return err
	}
	fmt.Printf("TPC-H at scale %g on %d cores, beside DuckDB %s\n", scale, cores, strings.Join(version, ""))
	return o.runQueries(ctx, c, queries)
}

func (o *tpchOptions) runQueries(ctx context.Context, c *contest, queries map[int]query) error {
	if o.queries == nil {
		for number := range tpchQueryCount {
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
	if agreed < len(o.queries) {
		return fmt.Errorf("only %d of %d answers equal DuckDB's", agreed, len(o.queries))
	}
	if table != nil {
		table.addTotal()
	}
	fmt.Printf("%d of %d answers equal DuckDB's, in both dialects.\n", agreed, len(o.queries))
	return nil
}

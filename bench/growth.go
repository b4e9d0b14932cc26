package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
	"github.com/gosql/gosql/session"
)

// growthCase is a job that is large in some other way than its rows. At size n it gives the sum of 1 to n.
type growthCase struct {
	name    string
	size    int
	prepare func(g *growthRun, n int) (job func() (int64, error), err error)
}

var growthCases = []growthCase{
	{"columns", 5000, inSQL(func(n int) string {
		return "SELECT " + sumOfColumns + " FROM (SELECT " + numbered(n, "id + # AS c#", ", ") + " FROM range(1))"
	})},
	{"columns in Parquet", 5000, (*growthRun).wideFile},
	{"values of IN", 100_000, inSQL(func(n int) string {
		return "SELECT sum(id) FROM range(200000) WHERE id IN (" + numbered(n, "#", ", ") + ")"
	})},
	{"branches of UNION ALL", 1000, inSQL(func(n int) string {
		return "SELECT sum(v) FROM (" + numbered(n, "SELECT id + # AS v FROM range(1)", " UNION ALL ") + ")"
	})},
	{"joined tables", 50, inSQL(func(n int) string {
		return "SELECT max(" + numbered(n, "v#", " + ") + ") FROM range(10000) t " + numbered(n, "JOIN (SELECT id, id DIV 10000 + # AS v# FROM range(10000)) t# ON t#.id = t.id", " ")
	})},
	{"steps of EXTEND", 2000, inSQL(func(n int) string {
		return "FROM range(1) " + numbered(n, "|> EXTEND id + # AS c#", " ") + " |> SELECT " + sumOfColumns
	})},
	{"calls of WithColumn", 2000, (*growthRun).withColumns},
	{"small files", 100_000, (*growthRun).smallFiles},
	{"steps of an RDD", 10_000, (*growthRun).lineage},
}

type growthRun struct {
	ctx   context.Context
	spark *session.Session
	*workspace
}

func growth(flags *flag.FlagSet) func(context.Context, *workspace) error {
	runs := countFlag(flags, "runs", 3, "timed `runs`, after a warm-up")
	only := flags.String("only", "", "run only the cases whose names hold this `text`")
	return func(ctx context.Context, w *workspace) error {
		spark, err := session.Builder().GetOrCreate()
		if err != nil {
			return err
		}
		defer spark.Stop()
		g, table := &growthRun{ctx, spark, w}, newReport(os.Stdout, *runs, "full size", "a tenth")
		for _, c := range growthCases {
			if !strings.Contains(c.name, *only) {
				continue
			}
			usages, err := g.measure(c, *runs)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			table.add(fmt.Sprint(c.size, " ", c.name), usages...)
		}
		return nil
	}
}

func (g *growthRun) measure(c growthCase, runs int) ([]usage, error) {
	var turns []func() (usage, error)
	for _, n := range []int{c.size, c.size / 10} {
		job, err := c.prepare(g, n)
		if err != nil {
			return nil, err
		}
		turns = append(turns, func() (usage, error) {
			return measureCall(func() error {
				got, err := job()
				if want := int64(n) * int64(n+1) / 2; err == nil && got != want {
					err = fmt.Errorf("at size %d it gives %d, not %d", n, got, want)
				}
				return err
			})
		})
	}
	return warmUpAndTakeTurns(runs, turns...)
}

// numbered joins n copies of a text, with # standing for the number of each.
func numbered(n int, text, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i+1))
	}
	return strings.Join(parts, separator)
}

func (g *growthRun) number(df *dataframe.DataFrame) (int64, error) {
	rows, err := df.ToDF("n").Collect[struct{ N int64 }](g.ctx)
	if err != nil || len(rows) != 1 {
		return 0, fmt.Errorf("it gives %d rows: %w", len(rows), err)
	}
	return rows[0].N, nil
}

func inSQL(write func(n int) string) func(*growthRun, int) (func() (int64, error), error) {
	return func(g *growthRun, n int) (func() (int64, error), error) {
		text := write(n)
		return func() (int64, error) { return g.number(g.spark.SQL(g.ctx, text)) }, nil
	}
}

const sumOfColumns = "aggregate(array(*), 0L, (a, b) -> a + b)"

func (g *growthRun) wideFile(n int) (func() (int64, error), error) {
	path, columns := g.path(fmt.Sprint("wide-", n)), "SELECT "+numbered(n, "id + # AS c#", ", ")+" FROM range(100)"
	return func() (int64, error) {
		if err := g.spark.SQL(g.ctx, columns).Write().Mode(dataframe.Overwrite).Parquet(g.ctx, path); err != nil {
			return 0, err
		}
		return g.number(g.spark.Read().Parquet(path).SelectExpr("min(" + sumOfColumns + ")"))
	}, nil
}

// withColumns makes each column of the one before.
func (g *growthRun) withColumns(n int) (func() (int64, error), error) {
	return func() (int64, error) {
		df := g.spark.SQL(g.ctx, "SELECT id AS c0 FROM range(1)")
		for i := range n {
			df = df.WithColumn(fmt.Sprint("c", i+1), fn.Col(fmt.Sprint("c", i)).Plus(1))
		}
		return g.number(df.SelectExpr(sumOfColumns))
	}, nil
}

func (g *growthRun) smallFiles(n int) (func() (int64, error), error) {
	dir, err := cached(fmt.Sprint("small-files-", n), func(dir string) (err error) {
		for i := 1; i <= n && err == nil; i++ {
			err = os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".json")), fmt.Appendf(nil, `{"n":%d}`, i), 0o644)
		}
		return err
	})
	return func() (int64, error) { return g.number(g.spark.Read().JSON(dir).SelectExpr("sum(n)")) }, err
}

func (g *growthRun) lineage(n int) (func() (int64, error), error) {
	return func() (int64, error) {
		numbers := g.spark.Context().Parallelize(make([]int64, 100))
		for i := range int64(n) {
			numbers = numbers.Map(func(sum int64) int64 { return sum + i + 1 })
		}
		return numbers.Reduce(g.ctx, func(a, b int64) int64 { return max(a, b) })
	}, nil
}

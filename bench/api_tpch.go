package main

import (
	"context"
	"fmt"
	"regexp"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
)

// tpchDataFrames returns some of TPC-H's queries by their numbers.
func tpchDataFrames(table func(string) *dataframe.DataFrame) map[int]*dataframe.DataFrame {
	col, date := fn.Col, func(day string) fn.Column { return fn.Lit(day).Cast("date") }
	during := func(column, from, until string) fn.Column {
		return col(column).Ge(date(from)).And(col(column).Lt(date(until)))
	}
	same := func(a, b string) fn.Column { return col(a).Eq(col(b)) }
	one := fn.Lit(int32(1))
	revenue := col("l_extendedprice").Multiply(one.Minus(col("l_discount")))
	lineitem, orders, customer := table("lineitem"), table("orders"), table("customer")
	return map[int]*dataframe.DataFrame{
		1: lineitem.Filter(col("l_shipdate").Le(date("1998-09-02"))).
			GroupBy("l_returnflag", "l_linestatus").
			Agg(fn.Sum("l_quantity").As("sum_qty"), fn.Sum("l_extendedprice").As("sum_base_price"), fn.Sum(revenue).As("sum_disc_price"),
				fn.Sum(revenue.Multiply(one.Plus(col("l_tax")))).As("sum_charge"), fn.Avg("l_quantity").As("avg_qty"),
				fn.Avg("l_extendedprice").As("avg_price"), fn.Avg("l_discount").As("avg_disc"), fn.Count("*").As("count_order")).
			OrderBy("l_returnflag", "l_linestatus"),
		3: customer.Filter(col("c_mktsegment").Eq("BUILDING")).
			Join(orders, same("c_custkey", "o_custkey")).
			Join(lineitem, same("l_orderkey", "o_orderkey")).
			Filter(col("o_orderdate").Lt(date("1995-03-15")).And(col("l_shipdate").Gt(date("1995-03-15")))).
			GroupBy("l_orderkey", "o_orderdate", "o_shippriority").Agg(fn.Sum(revenue).As("revenue")).
			Select("l_orderkey", "revenue", "o_orderdate", "o_shippriority").
			OrderBy(fn.Desc("revenue"), "o_orderdate").Limit(10),
		4: orders.Filter(during("o_orderdate", "1993-07-01", "1993-10-01")).
			Join(lineitem.Filter(col("l_commitdate").Lt(col("l_receiptdate"))), same("l_orderkey", "o_orderkey"), dataframe.Semi).
			GroupBy("o_orderpriority").Agg(fn.Count("*").As("order_count")).OrderBy("o_orderpriority"),
		5: customer.Join(orders, same("c_custkey", "o_custkey")).
			Join(lineitem, same("l_orderkey", "o_orderkey")).
			Join(table("supplier"), same("l_suppkey", "s_suppkey").And(same("c_nationkey", "s_nationkey"))).
			Join(table("nation"), same("s_nationkey", "n_nationkey")).
			Join(table("region"), same("n_regionkey", "r_regionkey")).
			Filter(col("r_name").Eq("ASIA").And(during("o_orderdate", "1994-01-01", "1995-01-01"))).
			GroupBy("n_name").Agg(fn.Sum(revenue).As("revenue")).OrderBy(fn.Desc("revenue")),
		6: lineitem.Filter(during("l_shipdate", "1994-01-01", "1995-01-01").
			And(col("l_discount").Between(fn.Expr("0.05"), fn.Expr("0.07"))).And(col("l_quantity").Lt(int32(24)))).
			Agg(fn.Sum(col("l_extendedprice").Multiply(col("l_discount"))).As("revenue")),
	}
}

var columnNumber = regexp.MustCompile(`#\d+`)

// tpchTwins checks that each DataFrame has the plan and the rows of its SQL, and times both.
func (a *apiRun) tpchTwins(ctx context.Context, w *workspace) error {
	dir, err := (&suiteOptions{suite: tpch, scale: a.scale}).dataFolder(ctx, w)
	if err != nil {
		return err
	}
	for _, t := range tpch.tables(dir) {
		if err := a.spark.Read().Parquet(t.path).CreateTempView(ctx, t.name); err != nil {
			return err
		}
	}
	queries, err := tpch.readQueries(ctx, dir)
	if err != nil {
		return err
	}
	table, twins := a.newReport("TPC-H", "DataFrame", "SQL"), tpchDataFrames(a.spark.Table)
	for i, q := range queries {
		if twin := twins[i+1]; twin != nil {
			usages, err := a.compareTwins(ctx, twin, a.spark.SQL(ctx, q.text))
			if err != nil {
				return fmt.Errorf("%s: %w", q.label, err)
			}
			table.add(q.label, usages...)
		}
	}
	table.addTotal()
	fmt.Println("Each DataFrame has the plan and the rows of its SQL.")
	return nil
}

func (a *apiRun) compareTwins(ctx context.Context, twins ...*dataframe.DataFrame) ([]usage, error) {
	var plans, rows [2]string
	var runs []func() error
	for i, df := range twins {
		plan, err := df.Explain(ctx)
		if err != nil {
			return nil, err
		}
		plans[i] = columnNumber.ReplaceAllString(plan, "")
		runs = append(runs, func() error {
			rows[i] = ""
			for row, err := range df.Rows(ctx) {
				if err != nil {
					return err
				}
				rows[i] += fmt.Sprintln(row)
			}
			return nil
		})
	}
	usages, err := a.inTurns(runs...)
	if err == nil && (plans[0] != plans[1] || rows[0] != rows[1]) {
		err = fmt.Errorf("the DataFrame gives\n%s%s\nand its SQL gives\n%s%s", plans[0], rows[0], plans[1], rows[1])
	}
	return usages, err
}

package main

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
)

var tpcdsTables = []string{
	"call_center", "catalog_page", "catalog_returns", "catalog_sales", "customer", "customer_address",
	"customer_demographics", "date_dim", "household_demographics", "income_band", "inventory", "item",
	"promotion", "reason", "ship_mode", "store", "store_returns", "store_sales", "time_dim", "warehouse",
	"web_page", "web_returns", "web_sales", "web_site",
}

var tpcds = &suite{
	name: "TPC-DS", folder: "tpcds",
	tableNames: tpcdsTables, script: standardTables("dsdgen", tpcdsTables), queries: tpcdsQueries,
	settings:    []string{"spark.sql.ansi.doubleQuotedIdentifiers=true"},
	duckDBSetup: []string{"SET default_null_order = 'nulls_first_on_asc_last_on_desc'"},
}

// sparkRoundings makes DuckDB, which divides as doubles, round where Spark's decimals do and a later digit depends on it.
var sparkRoundings = map[int]struct {
	pattern     *regexp.Regexp
	replacement string
}{
	58: {regexp.MustCompile(`/\s*(\(\(ss_item_rev\s*\+\s*cs_item_rev\s*\+\s*ws_item_rev\)\s*/\s*3\))`), "/round($1, 6)"},
	66: {regexp.MustCompile(`\w+_sales\s*/\s*w_warehouse_sq_ft`), "round($0, 6)"},
	78: {regexp.MustCompile(`round\((.*),\s*2\) ratio`), "round(CAST($1 AS DECIMAL(18,9)), 2) ratio"}, // As a double, 0.575 is a little less.
}

func tpcdsQueries(ctx context.Context, db *sql.DB, _ string) ([]query, error) {
	queries, err := standardQueries(ctx, db, "tpcds")
	if err != nil {
		return nil, err
	}
	for number, rounding := range sparkRoundings {
		q := &queries[number-1]
		if q.forDuckDB = rounding.pattern.ReplaceAllString(q.text, rounding.replacement); q.forDuckDB == q.text {
			return nil, fmt.Errorf("query %d lacks the quotient that Spark rounds", number)
		}
	}
	return queries, nil
}

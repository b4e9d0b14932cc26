package main

import (
	"context"
	"database/sql"
	"errors"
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

var query78Ratio = regexp.MustCompile(`round\((.*),\s*2\) ratio`)

// tpcdsQueries keeps DuckDB from rounding query 78's 0.575 down, which as a double is a little less.
func tpcdsQueries(ctx context.Context, db *sql.DB, _ string) ([]query, error) {
	queries, err := standardQueries(ctx, db, "tpcds")
	if err != nil {
		return nil, err
	}
	q := &queries[77]
	if !query78Ratio.MatchString(q.text) {
		return nil, errors.New("query 78 has no rounded ratio")
	}
	q.forDuckDB = query78Ratio.ReplaceAllString(q.text, "round(CAST($1 AS DECIMAL(18,9)), 2) ratio")
	return queries, nil
}

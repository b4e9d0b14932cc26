package main

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
)

var tpcds = &suite{
	name: "TPC-DS", extension: "tpcds", generator: "dsdgen", queryCount: 99,
	tableNames: []string{
		"call_center", "catalog_page", "catalog_returns", "catalog_sales", "customer", "customer_address",
		"customer_demographics", "date_dim", "household_demographics", "income_band", "inventory", "item",
		"promotion", "reason", "ship_mode", "store", "store_returns", "store_sales", "time_dim", "warehouse",
		"web_page", "web_returns", "web_sales", "web_site",
	},
	settings:    []string{"spark.sql.ansi.doubleQuotedIdentifiers=true"},
	duckDBSetup: []string{"SET default_null_order = 'nulls_first_on_asc_last_on_desc'"},
	adjust:      roundQuery78AsDecimal,
}

var query78Ratio = regexp.MustCompile(`round\((.*),\s*2\) ratio`)

// roundQuery78AsDecimal keeps DuckDB from rounding 0.575 down, which as a double is a little less.
func roundQuery78AsDecimal(_ context.Context, _ *sql.DB, _ string, queries map[int]query) error {
	text := queries[78].text
	if !query78Ratio.MatchString(text) {
		return errors.New("query 78 has no rounded ratio")
	}
	queries[78] = query{text, query78Ratio.ReplaceAllString(text, "round(CAST($1 AS DECIMAL(18,9)), 2) ratio")}
	return nil
}

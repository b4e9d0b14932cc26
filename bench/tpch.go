package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
)

var tpchTables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

var tpch = &suite{name: "TPC-H", folder: "tpch", tableNames: tpchTables, script: standardTables("dbgen", tpchTables), queries: tpchQueries, checksMySQL: true}

// tpchQueries divides query 11's fraction by the scale, as the standard asks. DuckDB's text is for scale 1, and finds no rows at 10.
func tpchQueries(ctx context.Context, db *sql.DB, dir string) ([]query, error) {
	queries, err := standardQueries(ctx, db, "tpch")
	if err != nil {
		return nil, err
	}
	const suppliersAtScaleOne = 10_000
	var suppliers float64
	if err := db.QueryRowContext(ctx, "SELECT count(*) FROM read_parquet(?)", filepath.Join(dir, "supplier.parquet")).Scan(&suppliers); err != nil {
		return nil, err
	}
	queries[10] = newQuery(queries[10].label, strings.Replace(queries[10].text, "0.0001000000", fmt.Sprintf("%.10f", 0.0001*suppliersAtScaleOne/suppliers), 1))
	return queries, nil
}

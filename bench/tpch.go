package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
)

var tpch = &suite{
	name: "TPC-H", extension: "tpch", generator: "dbgen", queryCount: 22, checksMySQL: true,
	tableNames: []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"},
	adjust:     scaleQuery11,
}

// scaleQuery11 divides a fraction by the scale, as the standard asks. DuckDB's text is for scale 1, and finds no rows at 10.
func scaleQuery11(ctx context.Context, db *sql.DB, dir string, queries map[int]query) error {
	const suppliersAtScaleOne = 10_000
	var suppliers float64
	if err := db.QueryRowContext(ctx, "SELECT count(*) FROM read_parquet(?)", filepath.Join(dir, "supplier.parquet")).Scan(&suppliers); err != nil {
		return err
	}
	queries[11] = newQuery(strings.Replace(queries[11].text, "0.0001000000", fmt.Sprintf("%.10f", 0.0001*suppliersAtScaleOne/suppliers), 1))
	return nil
}

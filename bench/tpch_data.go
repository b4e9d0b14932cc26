package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
)

const tpchQueryCount = 22

func tpchTables(dir string) (tables []table) {
	for _, name := range []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"} {
		tables = append(tables, table{name, filepath.Join(dir, name+".parquet")})
	}
	return tables
}

// generateTPCH writes the tables with DuckDB's generator and its defaults for Parquet.
func generateTPCH(ctx context.Context, w *workspace, scale float64, dir string) error {
	db, err := openDuckDB()
	if err != nil {
		return err
	}
	defer db.Close()
	script := []string{"SET temp_directory = " + duckDBString(w.path("dbgen")), fmt.Sprintf("CALL dbgen(sf = %g)", scale)}
	for _, t := range tpchTables(dir) {
		script = append(script, fmt.Sprintf("COPY %s TO %s", t.name, duckDBString(t.path)))
	}
	_, err = db.ExecContext(ctx, strings.Join(script, ";"))
	return err
}

// tpchQueries returns DuckDB's text of the queries by number, and the scale of the tables in dir.
func tpchQueries(ctx context.Context, dir string) (queries map[int]query, scale float64, err error) {
	db, err := openDuckDB()
	if err != nil {
		return nil, 0, err
	}
	defer db.Close()
	if scale, err = tpchScale(ctx, db, dir); err != nil {
		return nil, 0, err
	}
	queries = map[int]query{}
	for number := 1; number <= tpchQueryCount; number++ {
		var text string
		if err := db.QueryRowContext(ctx, "SELECT query FROM tpch_queries() WHERE query_nr = ?", number).Scan(&text); err != nil {
			return nil, 0, err
		}
		queries[number] = query{text: strings.TrimRight(text, ";\n ")}
	}
	queries[11] = query{
		// The standard divides this fraction by the scale. DuckDB's text is for scale 1, and finds no rows at 10.
		text:     strings.Replace(queries[11].text, "0.0001000000", fmt.Sprintf("%.10f", 0.0001/scale), 1),
		sortedBy: []int{1}, // Some parts have equal values at scale 10.
	}
	return queries, scale, nil
}

func tpchScale(ctx context.Context, db *sql.DB, dir string) (scale float64, err error) {
	const suppliersAtScaleOne = 10_000
	var suppliers float64
	err = db.QueryRowContext(ctx, "SELECT count(*) FROM read_parquet(?)", filepath.Join(dir, "supplier.parquet")).Scan(&suppliers)
	return suppliers / suppliersAtScaleOne, err
}

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// sample is a table that DuckDB writes in each format. Both engines know its types by the same names.
type sample struct {
	name    string
	columns [][2]string // name and type
	source  string      // DuckDB's query for the rows, after dbgen
}

var samples = []sample{
	{
		name: "lineitem", source: "FROM lineitem",
		columns: [][2]string{
			{"l_orderkey", "BIGINT"}, {"l_partkey", "BIGINT"}, {"l_suppkey", "BIGINT"}, {"l_linenumber", "BIGINT"},
			{"l_quantity", "DECIMAL(15,2)"}, {"l_extendedprice", "DECIMAL(15,2)"}, {"l_discount", "DECIMAL(15,2)"}, {"l_tax", "DECIMAL(15,2)"},
			{"l_returnflag", "STRING"}, {"l_linestatus", "STRING"}, {"l_shipdate", "DATE"}, {"l_commitdate", "DATE"}, {"l_receiptdate", "DATE"},
			{"l_shipinstruct", "STRING"}, {"l_shipmode", "STRING"}, {"l_comment", "STRING"},
		},
	},
	{
		// What lineitem lacks: NULLs, timestamps, doubles of full length, and text that needs quotes and is not ASCII.
		name: "events",
		source: `SELECT row_number() OVER () AS id, TIMESTAMP '2025-01-01' + to_microseconds((h % 31536000000000)::BIGINT) AS seen,
			md5(l_partkey::STRING) AS visitor, (h % 1000003) / 1000003 * 90 AS latitude, if(h % 7 = 0, NULL, (h % 100000) / 100) AS amount,
			h % 3 = 0 AS paid, if(h % 5 = 0, NULL, (h % 600)::INT) AS seconds,
			CASE h % 4 WHEN 0 THEN NULL WHEN 1 THEN 'said "' || l_comment || '", twice' WHEN 2 THEN 'Größe: ' || l_comment ELSE l_comment END AS note
			FROM (SELECT *, hash(l_orderkey, l_linenumber) AS h FROM lineitem)`,
		columns: [][2]string{
			{"id", "BIGINT"}, {"seen", "TIMESTAMP"}, {"visitor", "STRING"}, {"latitude", "DOUBLE"},
			{"amount", "DOUBLE"}, {"paid", "BOOLEAN"}, {"seconds", "INT"}, {"note", "STRING"},
		},
	},
}

var sampleFormats = []string{"csv", "json", "parquet"}

func (s sample) path(dir, format string) string { return filepath.Join(dir, s.name+"."+format) }

// list joins what each column gives.
func (s sample) list(item func(name, kind string) string) string {
	var items []string
	for _, column := range s.columns {
		items = append(items, item(column[0], column[1]))
	}
	return strings.Join(items, ", ")
}

// totals is a select list that needs every value of every column, and that no file's statistics can answer.
func (s sample) totals() string {
	return "count(*), " + s.list(func(name, kind string) string {
		switch kind {
		case "STRING":
			return "sum(length(" + name + "))"
		case "DATE":
			return "sum(day(" + name + "))"
		case "TIMESTAMP":
			return "sum(minute(" + name + "))"
		case "BOOLEAN":
			return "sum(CAST(" + name + " AS INT))"
		}
		// Half a cent keeps a sum of doubles, which depends on their order, away from a whole number.
		return "CAST(floor(sum(" + name + ") + 0.005) AS BIGINT)"
	})
}

// duckDBScan reads files with the sample's types or, if infer is set, with those that DuckDB finds.
func (s sample) duckDBScan(format, path string, infer bool) string {
	args := duckDBString(path)
	if format != "parquet" && !infer {
		args += ", columns = {" + s.list(func(name, kind string) string { return name + ": " + duckDBString(kind) }) + "}"
		args += map[string]string{"csv": `, header = true, auto_detect = false, escape = '"'`, "json": ", format = 'newline_delimited'"}[format]
	}
	return fmt.Sprintf("read_%s(%s)", format, args)
}

// sparkView is duckDBScan as the definition of a view.
func (s sample) sparkView(view, format, path string, infer bool) string {
	columns, options := "", "path "+sparkString(path)
	if format != "parquet" && !infer {
		columns = "(" + s.list(func(name, kind string) string { return name + " " + kind }) + ")"
	}
	if format == "csv" {
		options += ", header true, inferSchema true"
	}
	return fmt.Sprintf("CREATE OR REPLACE TEMPORARY VIEW %s %s USING %s OPTIONS (%s)", view, columns, format, options)
}

func generateSamples(ctx context.Context, w *workspace, scale float64, dir string) error {
	db, err := openDuckDB()
	if err != nil {
		return err
	}
	defer db.Close()
	script := []string{"SET temp_directory = " + duckDBString(w.path("samples")), fmt.Sprintf("CALL dbgen(sf = %g)", scale)}
	for _, s := range samples {
		for _, format := range sampleFormats {
			script = append(script, fmt.Sprintf("COPY (%s) TO %s", s.source, duckDBString(s.path(dir, format))))
		}
	}
	_, err = db.ExecContext(ctx, strings.Join(script, ";"))
	return err
}

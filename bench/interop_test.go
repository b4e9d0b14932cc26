package main

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// sharedValue is one value of a type, as each engine writes the two.
type sharedValue struct{ sparkType, spark, duckDBType, duckDB string }

func alike(kind, literal string) sharedValue { return sharedValue{kind, literal, kind, literal} }

var flatValues = []sharedValue{
	alike("BOOLEAN", "true"), alike("TINYINT", "-128"), alike("SMALLINT", "32767"), alike("INT", "-2147483648"), alike("BIGINT", "9223372036854775807"),
	alike("FLOAT", "'0.1'"), alike("DOUBLE", "'1.2345678901234567e-300'"), alike("DOUBLE", "'-Infinity'"), alike("DOUBLE", "'NaN'"),
	alike("DECIMAL(4,2)", "'-99.99'"), alike("DECIMAL(18,6)", "'123456789012.345678'"), alike("DECIMAL(38,9)", "'-12345678901234567890123456789.123456789'"),
	alike("STRING", `'a "b", é😀' || chr(10) || chr(92)`), alike("DATE", "'1500-02-28'"),
	{"TIMESTAMP_NTZ", "'2026-03-29 02:30:00.000001'", "TIMESTAMP", "'2026-03-29 02:30:00.000001'"},
	{"TIMESTAMP", "'1969-12-31 23:59:59.5Z'", "TIMESTAMPTZ", "'1969-12-31 23:59:59.5+00'"},
}

var nestedValues = []sharedValue{
	{"ARRAY<ARRAY<INT>>", "array(array(1, NULL), array(), NULL)", "INT[][]", "[[1, NULL], [], NULL]"},
	{"MAP<STRING, DATE>", "map('k', '2026-01-31', 'l', NULL)", "MAP(STRING, DATE)", "MAP {'k': '2026-01-31', 'l': NULL}"},
	{"STRUCT<a: DOUBLE, b: ARRAY<STRUCT<c: STRING>>>", "struct(1.5, array(struct('x')))", "STRUCT(a DOUBLE, b STRUCT(c STRING)[])", "{'a': 1.5, 'b': [{'c': 'x'}]}"},
}

var binaryValue = sharedValue{"BINARY", "X'00FF'", "BLOB", `'\x00\xFF'`}

// duckDBOnly are types that SQL lacks, with what they read as.
var duckDBOnly = []sharedValue{
	{"SMALLINT", "255", "UTINYINT", "255"}, {"BIGINT", "4294967295", "UINTEGER", "4294967295"},
	{"DECIMAL(20,0)", "'18446744073709551615'", "UBIGINT", "'18446744073709551615'"},
	{"STRING", "'00112233-4455-6677-8899-aabbccddeeff'", "UUID", "'00112233-4455-6677-8899-aabbccddeeff'"},
	{"STRING", "'b'", "ENUM('a', 'b')", "'b'"},
	{"TIMESTAMP_NTZ", "'2026-01-31 10:00:00.123456'", "TIMESTAMP_NS", "'2026-01-31 10:00:00.123456789'"},
	{"TIMESTAMP_NTZ", "'2026-01-31 10:00:00.123'", "TIMESTAMP_MS", "'2026-01-31 10:00:00.123'"},
}

// interopRows is a row of some values and a row of NULLs.
type interopRows []sharedValue

func (rows interopRows) list(item func(i int, v sharedValue) string) string {
	items := make([]string, len(rows))
	for i, v := range rows {
		items[i] = item(i, v)
	}
	return strings.Join(items, ", ")
}

func (rows interopRows) spark() string {
	return "SELECT " + rows.list(func(i int, v sharedValue) string {
		return fmt.Sprintf("if(id = 0, CAST(%s AS %s), NULL) AS c%d", v.spark, v.sparkType, i)
	}) + " FROM range(2)"
}

func (rows interopRows) duckDB() string {
	return "SELECT " + rows.list(func(i int, v sharedValue) string {
		return fmt.Sprintf("if(range = 0, CAST(%s AS %s), NULL) AS c%d", v.duckDB, v.duckDBType, i)
	}) + " FROM range(2)"
}

func duckDBText(t *testing.T, db *sql.DB, query string) (text string) {
	t.Helper()
	if err := db.QueryRow("SELECT string_agg(typeof(t) || t::STRING, chr(10) ORDER BY c0) FROM (" + query + ") t").Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

func TestDuckDBAndGosqlReadEachOthersFiles(t *testing.T) {
	w := &workspace{dir: t.TempDir()}
	binary, err := w.binary(t.Context(), "", "./cmd/gosql")
	if err != nil {
		t.Fatal(err)
	}
	gosql := func(script string) string {
		output, err := w.command(t.Context(), binary, "sql", "--format", "json", "--conf", "spark.sql.session.timeZone=Asia/Kolkata", "-e", script).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	db, err := openDuckDB()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	all := slices.Concat(flatValues, nestedValues, []sharedValue{binaryValue})
	for i, c := range []struct {
		format, compression string
		rows, onlyRead      interopRows
	}{
		{"parquet", "snappy", all, duckDBOnly}, {"parquet", "zstd", all, nil}, {"parquet", "gzip", all, nil},
		{"csv", "none", flatValues, nil}, {"csv", "gzip", flatValues, nil},
		{"json", "zstd", slices.Concat(flatValues, nestedValues), nil},
	} {
		options, duckDBOptions, schema := "compression '"+c.compression+"'", "", ""
		if c.format != "parquet" {
			duckDBOptions = ", columns = {" + c.rows.list(func(i int, v sharedValue) string { return fmt.Sprintf("c%d: '%s'", i, v.duckDBType) }) + "}"
			schema = "(" + c.rows.list(func(i int, v sharedValue) string { return fmt.Sprintf("c%d %s", i, v.sparkType) }) + ")"
		}
		if c.format == "csv" {
			options += `, header true, multiLine true, escape '"'`
		}
		ours := w.path(fmt.Sprint("ours", i))
		gosql(fmt.Sprintf("INSERT OVERWRITE DIRECTORY %s USING %s OPTIONS (%s) %s", sparkString(ours), c.format, options, c.rows.spark()))
		got := duckDBText(t, db, fmt.Sprintf("FROM read_%s(%s%s)", c.format, duckDBString(ours+"/part-*"), duckDBOptions))
		if want := duckDBText(t, db, c.rows.duckDB()); got != want {
			t.Errorf("DuckDB reads gosql's %s as\n%s\nand not as\n%s", c.format, got, want)
		}

		rows := slices.Concat(c.rows, c.onlyRead)
		theirs := w.path(fmt.Sprint("theirs", i, map[string]string{"gzip": ".gz", "zstd": ".zst"}[c.compression]))
		if _, err := db.Exec(fmt.Sprintf("COPY (%s) TO %s (FORMAT %s, COMPRESSION '%s')", rows.duckDB(), duckDBString(theirs), c.format, c.compression)); err != nil {
			t.Fatal(err)
		}
		const show = "; DESCRIBE v; SELECT * FROM v ORDER BY c0"
		got = gosql(fmt.Sprintf("CREATE TEMPORARY VIEW v %s USING %s OPTIONS (path %s, %s)", schema, c.format, sparkString(theirs), options) + show)
		if want := gosql("CREATE TEMPORARY VIEW v AS " + rows.spark() + show); got != want {
			t.Errorf("gosql reads DuckDB's %s as\n%s\nand not as\n%s", c.format, got, want)
		}
	}
}

package main

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

// duckDBShellCommand makes this program DuckDB's shell, so that DuckDB has a process to itself.
const duckDBShellCommand = "duckdb-shell"

// openDuckDB opens a database in memory that, like gosql, keeps footers between queries and no data.
func openDuckDB() (*sql.DB, error) {
	db, err := sql.Open("duckdb", fmt.Sprintf("?threads=%d&autoinstall_known_extensions=false", cores))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec("SET enable_external_file_cache = false; SET parquet_metadata_cache = true"); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func duckDBString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func newDuckDBShell(ctx context.Context, w *workspace, tables []table) *shell {
	s := &shell{name: "DuckDB", command: func() *exec.Cmd { return w.command(ctx, "/proc/self/exe", duckDBShellCommand) }}
	for _, t := range tables {
		s.setup = append(s.setup, fmt.Sprintf("CREATE VIEW %s AS FROM read_parquet(%s)", t.name, duckDBString(t.path)))
	}
	return s
}

// duckDBShell runs a statement a line.
func duckDBShell(in io.Reader, out io.Writer) error {
	db, err := openDuckDB()
	if err != nil {
		return err
	}
	defer db.Close()
	statements, buffered := bufio.NewScanner(in), bufio.NewWriterSize(out, 64<<10)
	for statements.Scan() {
		if err := printRows(db, statements.Text(), buffered); err != nil {
			return err
		}
		if err := buffered.Flush(); err != nil {
			return err
		}
	}
	return statements.Err()
}

func printRows(db *sql.DB, statement string, out *bufio.Writer) error {
	rows, err := db.Query(statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		line := out.AvailableBuffer()
		for _, value := range values {
			line = append(appendValue(line, value), '\t')
		}
		if _, err := out.Write(append(line[:len(line)-1], '\n')); err != nil {
			return err
		}
	}
	return rows.Err()
}

// appendValue prints as spark-sql does, but marks doubles as inexact.
func appendValue(line []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(line, "NULL"...)
	case string:
		return append(line, v...)
	case int64:
		return strconv.AppendInt(line, v, 10)
	case int32:
		return strconv.AppendInt(line, int64(v), 10)
	case float64:
		return strconv.AppendFloat(append(line, inexact...), v, 'f', -1, 64)
	case time.Time:
		return v.AppendFormat(line, time.DateOnly)
	case duckdb.Decimal:
		return appendDecimal(line, v)
	}
	return fmt.Append(line, value)
}

// appendDecimal keeps the trailing zeros that Decimal.String drops, so that scales are compared too.
func appendDecimal(line []byte, d duckdb.Decimal) []byte {
	text := d.String()
	line = append(line, text...)
	_, fraction, hasPoint := strings.Cut(text, ".")
	if !hasPoint && d.Scale > 0 {
		line = append(line, '.')
	}
	return append(line, strings.Repeat("0", int(d.Scale)-len(fraction))...)
}

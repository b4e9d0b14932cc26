package sqldriver_test

import (
	"database/sql"
	"net/url"
	"testing"
	"time"

	_ "github.com/gosql/gosql/session/sqldriver"
)

func TestStatementsTakeArguments(t *testing.T) {
	db, err := sql.Open("gosql", "spark.sql.warehouse.dir="+url.QueryEscape(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	ctx, at := t.Context(), time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC)
	if _, err := db.ExecContext(ctx, "CREATE TABLE notes AS SELECT ? AS text, ? AS at, CAST(? AS INT) AS n, 1.50 AS price", "'); --", at, nil); err != nil {
		t.Fatal(err)
	}
	var text, price string
	var gotAt time.Time
	var n sql.NullInt32
	err = db.QueryRowContext(ctx, "SELECT * FROM notes WHERE at = :at LIMIT :most", sql.Named("at", at), sql.Named("most", 1)).Scan(&text, &gotAt, &n, &price)
	if err != nil || text != "'); --" || !gotAt.Equal(at) || n.Valid || price != "1.50" {
		t.Errorf("got %q, %v, %v, %q, %v", text, gotAt, n, price, err)
	}
	if _, err := db.ExecContext(ctx, "SELECT 1 / (id - 1) FROM range(2)"); err == nil {
		t.Error("a failing query gives no error")
	}
	if _, err := db.BeginTx(ctx, nil); err == nil {
		t.Error("a transaction began")
	}
}

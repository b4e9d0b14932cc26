package dataframe_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gosql/gosql/session"
)

func TestCatalog(t *testing.T) {
	spark, err := session.Builder().Config("spark.sql.warehouse.dir", t.TempDir()).GetOrCreate()
	must(t, err)
	defer spark.Stop()
	ctx, catalog := t.Context(), spark.Catalog()
	for _, command := range []string{"CREATE DATABASE sales", "CREATE TABLE sales.orders (id INT)", "CREATE TEMP VIEW v AS SELECT 1",
		"CREATE TEMP FUNCTION twice(x INT) RETURNS INT RETURN 2 * x"} {
		must(t, spark.SQL(ctx, command).Err())
	}
	want := func(want string) func(any, error) {
		return func(got any, err error) {
			if t.Helper(); err != nil || fmt.Sprint(got) != want {
				t.Errorf("got %v, %v, want %s", got, err, want)
			}
		}
	}
	want("[default sales]")(catalog.ListDatabases(ctx))
	want("[{sales orders false} { v true}]")(catalog.ListTables(ctx, "sales"))
	want("[{id int}]")(catalog.ListColumns(ctx, "sales.orders"))
	want("false")(catalog.TableExists(ctx, "orders"))
	want("false")(catalog.TableExists(ctx, "nowhere.orders"))
	want("false")(catalog.DatabaseExists(ctx, "nowhere"))
	want("true")(catalog.DatabaseExists(ctx, "sales"))
	must(t, catalog.SetCurrentDatabase(ctx, "sales"))
	want("sales")(catalog.CurrentDatabase(ctx))
	want("true")(catalog.TableExists(ctx, "orders"))
	must(t, catalog.CacheTable(ctx, "orders"))
	must(t, catalog.RefreshTable(ctx, "orders"))
	want("true")(catalog.IsCached(ctx, "sales.orders"))
	wantCondition(t, catalog.UncacheTable(ctx, ""), "PARSE_SYNTAX_ERROR")
	must(t, catalog.UncacheTable(ctx, "orders"))
	want("false")(catalog.IsCached(ctx, "orders"))
	wantCondition(t, catalog.CacheTable(ctx, "orders; DROP TABLE orders"), "PARSE_SYNTAX_ERROR")
	functions, err := catalog.ListFunctions(ctx, "")
	want("true")(slices.Contains(functions, "twice") && slices.Contains(functions, "upper"), err)
}

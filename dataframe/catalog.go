package dataframe

import (
	"context"
	"errors"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/planner/spec"
)

// Catalog lists and tends a session's databases, tables, views and functions.
// Names are written as in Spark SQL, such as "sales.orders". An empty database is the current one.
type Catalog struct{ engine *engine.Engine }

// NewCatalog is for package session. Programs call a session's Catalog.
func NewCatalog(e *engine.Engine) Catalog { return Catalog{e} }

// Table is a table or a view.
type Table struct {
	Database  string `sql:"namespace"` // empty for a temporary view
	Name      string `sql:"tableName"`
	Temporary bool   `sql:"isTemporary"`
}

// execute runs a statement, whose errors point at the program's call.
func (c Catalog) execute(ctx context.Context, statement spec.Statement) *DataFrame {
	adopted, _ := callsite.Adopt("", statement, nil)
	relation, err := c.engine.Execute(ctx, adopted)
	return bind(c.engine, relation, err)
}

// named runs the statement that is made of a name.
func (c Catalog) named(ctx context.Context, text string, statement func(spec.Name) spec.Statement) *DataFrame {
	name, err := parseTableName(c.engine, text)
	if err != nil {
		return bind(c.engine, nil, err)
	}
	return c.execute(ctx, statement(name))
}

// inDatabase is named for a database, whose name is nil for the current one.
func (c Catalog) inDatabase(ctx context.Context, database string, statement func(spec.Name) spec.Statement) *DataFrame {
	if database == "" {
		return c.execute(ctx, statement(nil))
	}
	return c.named(ctx, database, statement)
}

// CurrentDatabase returns the database in which short names are found.
func (c Catalog) CurrentDatabase(ctx context.Context) (string, error) {
	return c.execute(ctx, &spec.ShowDatabases{Current: true}).Select("namespace").First[string](ctx)
}

// SetCurrentDatabase is USE.
func (c Catalog) SetCurrentDatabase(ctx context.Context, database string) error {
	return c.named(ctx, database, func(name spec.Name) spec.Statement { return &spec.Use{Database: name} }).Err()
}

// ListDatabases returns their names, in order.
func (c Catalog) ListDatabases(ctx context.Context) ([]string, error) {
	return c.execute(ctx, &spec.ShowDatabases{Pattern: "*"}).Collect[string](ctx)
}

// ListTables returns the tables and views of a database, and then the temporary views.
func (c Catalog) ListTables(ctx context.Context, database string) ([]Table, error) {
	return c.inDatabase(ctx, database, func(name spec.Name) spec.Statement { return &spec.ShowTables{Database: name, Pattern: "*"} }).Collect[Table](ctx)
}

// ListColumns returns the columns of a table or view.
func (c Catalog) ListColumns(ctx context.Context, table string) ([]Field, error) {
	return NewReader(c.engine).Table(table).Schema(ctx)
}

// ListFunctions returns the names of the built-in functions, the temporary ones and those of a database.
func (c Catalog) ListFunctions(ctx context.Context, database string) ([]string, error) {
	return c.inDatabase(ctx, database, func(name spec.Name) spec.Statement {
		return &spec.ShowFunctions{Database: name, System: true, User: true}
	}).Collect[string](ctx)
}

// TableExists reports whether a table or view has the name.
func (c Catalog) TableExists(ctx context.Context, table string) (bool, error) {
	return exists(c.named(ctx, table, func(name spec.Name) spec.Statement { return &spec.DescribeTable{Name: name} }).Err())
}

// DatabaseExists reports whether a database has the name.
func (c Catalog) DatabaseExists(ctx context.Context, database string) (bool, error) {
	return exists(c.named(ctx, database, func(name spec.Name) spec.Statement { return &spec.DescribeDatabase{Name: name} }).Err())
}

func exists(lookup error) (bool, error) {
	if e, ok := errors.AsType[*Error](lookup); ok && strings.HasSuffix(e.Condition, "_NOT_FOUND") {
		return false, nil
	}
	return lookup == nil, lookup
}

// CacheTable keeps the rows of a table or view once a query has read them.
func (c Catalog) CacheTable(ctx context.Context, table string) error {
	return c.named(ctx, table, func(name spec.Name) spec.Statement { return &spec.Cache{Name: name, Lazy: true} }).Err()
}

// IsCached reports whether CacheTable holds for a table or view.
func (c Catalog) IsCached(ctx context.Context, table string) (bool, error) {
	name, err := parseTableName(c.engine, table)
	if err != nil {
		return false, public(err)
	}
	cached, err := c.engine.IsCached(ctx, name)
	return cached, public(err)
}

// UncacheTable undoes CacheTable.
func (c Catalog) UncacheTable(ctx context.Context, table string) error {
	return c.named(ctx, table, func(name spec.Name) spec.Statement { return &spec.Refresh{Name: name, Uncache: true} }).Err()
}

// RefreshTable has cached rows computed anew, after another program has changed the files.
func (c Catalog) RefreshTable(ctx context.Context, table string) error {
	return c.named(ctx, table, func(name spec.Name) spec.Statement { return &spec.Refresh{Name: name} }).Err()
}

// ClearCache is UncacheTable for all.
func (c Catalog) ClearCache(ctx context.Context) error {
	return c.execute(ctx, &spec.Refresh{Uncache: true}).Err()
}

// DropTempView removes a temporary view, and reports whether there was one.
func (c Catalog) DropTempView(name string) bool { return c.engine.DropView(spec.Name{name}) }

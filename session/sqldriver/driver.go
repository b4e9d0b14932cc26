// Package sqldriver lets database/sql use the engine within the program.
//
//	db, err := sql.Open("gosql", "spark.driver.memory=2g&spark.sql.session.timeZone=UTC")
//
// The name of a data source is settings in the form of a URL's query. All connections share the process's
// session, so a temporary view or a setting holds for them all. There are no transactions: each statement commits.
// Values are those of a DataFrame's Rows, and an argument fills a marker, ? or :name.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/session"
)

func init() { sql.Register("gosql", gosql{}) }

// Open returns a database on a session. Closing it leaves the session running.
func Open(spark *session.Session) *sql.DB { return sql.OpenDB(connection{spark}) }

type gosql struct{}

func (g gosql) Open(name string) (driver.Conn, error) {
	connector, err := g.OpenConnector(name)
	if err != nil {
		return nil, err
	}
	return connector.Connect(context.Background())
}

func (gosql) OpenConnector(name string) (driver.Connector, error) {
	settings, err := url.ParseQuery(name)
	if err != nil {
		return nil, fmt.Errorf("gosql: the data source must be settings such as a=1&b=2: %w", err)
	}
	builder := session.Builder()
	for key := range settings {
		builder.Config(key, settings.Get(key))
	}
	spark, err := builder.GetOrCreate()
	return connection{spark}, err
}

// connection has no state of its own, so it is its own connector.
type connection struct{ spark *session.Session }

func (c connection) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (connection) Driver() driver.Driver                          { return gosql{} }
func (connection) Close() error                                   { return nil }

func (connection) Begin() (driver.Tx, error) {
	return nil, errors.New("gosql does not support transactions: each statement commits by itself")
}

func (c connection) Prepare(text string) (driver.Stmt, error) { return statement{c, text}, nil }

// CheckNamedValue passes on slices, maps and structs too, which the engine checks.
func (connection) CheckNamedValue(value *driver.NamedValue) error {
	if converted, err := driver.DefaultParameterConverter.ConvertValue(value.Value); err == nil {
		value.Value = converted
	} else if _, valuer := value.Value.(driver.Valuer); valuer {
		return err
	}
	return nil
}

type statement struct {
	connection
	text string
}

var errNoContext = errors.New("gosql: use ExecContext or QueryContext")

func (statement) NumInput() int                              { return -1 }
func (statement) Exec([]driver.Value) (driver.Result, error) { return nil, errNoContext }
func (statement) Query([]driver.Value) (driver.Rows, error)  { return nil, errNoContext }

func (s statement) run(ctx context.Context, values []driver.NamedValue) *dataframe.DataFrame {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = sql.Named(value.Name, value.Value)
	}
	return s.spark.SQL(ctx, s.text, args...)
}

func (s statement) ExecContext(ctx context.Context, values []driver.NamedValue) (driver.Result, error) {
	for _, err := range s.run(ctx, values).Rows(ctx) {
		if err != nil {
			return nil, err
		}
	}
	return driver.ResultNoRows, nil
}

func (s statement) QueryContext(ctx context.Context, values []driver.NamedValue) (driver.Rows, error) {
	return newRows(ctx, s.run(ctx, values))
}

// Package session is the entry point of a gosql program.
//
//	spark, err := session.Builder().AppName("Line count").GetOrCreate()
//	if err != nil {
//		return err
//	}
//	defer spark.Stop()
package session

import (
	"context"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/rdd"
)

// Session is a running application. It is safe for concurrent use.
type Session struct {
	context *rdd.Context
	engine  *engine.Engine
}

func newSession(conf map[string]string) (*Session, error) {
	c, err := rdd.NewContext(conf)
	if err != nil {
		return nil, err
	}
	e, err := engine.New(c, c.Conf())
	if err != nil {
		c.Stop()
		return nil, err
	}
	return &Session{context: c, engine: e}, nil
}

// Context returns the context that makes RDDs and runs jobs.
func (s *Session) Context() *rdd.Context { return s.context }

// Read returns a reader of files.
func (s *Session) Read() dataframe.Reader { return dataframe.NewReader(s.engine) }

// Table returns a table or a view, as it is defined now.
func (s *Session) Table(name string) *dataframe.DataFrame { return s.Read().Table(name) }

// SQL returns the result of one statement, in the dialect that gosql.dialect names. A query
// waits for an action. A command such as SET or CREATE runs now: check the result's Err.
//
// Each argument is the value of the next ? or, if sql.Named made it, of a :name. It never becomes text.
func (s *Session) SQL(ctx context.Context, text string, args ...any) *dataframe.DataFrame {
	return dataframe.FromSQL(ctx, s.engine, text, args...)
}

// RegisterFunction makes a Go function known to SQL for the rest of the session, in place of any other of that name.
func (s *Session) RegisterFunction(name string, f dataframe.Function) error {
	return dataframe.Register(s.engine, name, f)
}

// Set changes a setting or a variable, for the statements and DataFrames that follow.
func (s *Session) Set(key, value string) error { return s.engine.Set(key, value) }

// Get returns the value of a setting or a variable.
func (s *Session) Get(key string) (value string, ok bool) { return s.engine.Get(key) }

// DropTempView removes a temporary view, and reports whether there was one.
func (s *Session) DropTempView(name string) bool { return s.engine.DropView(name) }

// Stop fails the running jobs and frees what the session holds. GetOrCreate then makes a new one.
func (s *Session) Stop() { s.context.Stop() }

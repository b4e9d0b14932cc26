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
func (s *Session) SQL(ctx context.Context, text string) *dataframe.DataFrame {
	return dataframe.FromSQL(ctx, s.engine, text)
}

// DropTempView removes a temporary view, and reports whether there was one.
func (s *Session) DropTempView(name string) bool { return s.engine.DropView(name) }

// Stop fails the running jobs and frees what the session holds. GetOrCreate then makes a new one.
func (s *Session) Stop() { s.context.Stop() }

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
	"fmt"
	"os"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/jobpage"
	"github.com/gosql/gosql/rdd"
)

// Session is a running application. It is safe for concurrent use.
type Session struct {
	context *rdd.Context
	engine  *engine.Engine
	page    *jobpage.Page // may be nil
}

func newSession(conf map[string]string) (*Session, error) {
	c, err := rdd.NewContext(conf)
	if err != nil {
		return nil, err
	}
	s := &Session{context: c}
	if s.engine, err = engine.New(c, c.Conf()); err == nil {
		s.page, err = jobpage.Start(s.engine, false)
	}
	if err != nil {
		c.Stop()
		return nil, err
	}
	if s.page != nil && cluster.SubmittedConf() != nil {
		fmt.Fprintln(os.Stderr, "Job page:", s.page.URL())
	}
	return s, nil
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

// Catalog returns the databases, tables, views and functions.
func (s *Session) Catalog() dataframe.Catalog { return dataframe.NewCatalog(s.engine) }

// JobPage returns the address of the page that shows the jobs, or "" unless spark.ui.enabled is true.
// The address is a secret: whoever on this machine has it can read the page and cancel jobs.
func (s *Session) JobPage() string { return s.page.URL() }

// Stop fails the running jobs and frees what the session holds. GetOrCreate then makes a new one.
func (s *Session) Stop() {
	s.page.Close()
	s.context.Stop()
}

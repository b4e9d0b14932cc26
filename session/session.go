// Package session is the entry point of a gosql program.
//
//	spark, err := session.Builder().AppName("Line count").GetOrCreate()
//	if err != nil {
//		return err
//	}
//	defer spark.Stop()
package session

import "github.com/gosql/gosql/rdd"

// Session is a running application. It is safe for concurrent use.
type Session struct {
	context *rdd.Context
}

func newSession(conf map[string]string) (*Session, error) {
	c, err := rdd.NewContext(conf)
	if err != nil {
		return nil, err
	}
	return &Session{context: c}, nil
}

// Context returns the context that makes RDDs and runs jobs.
func (s *Session) Context() *rdd.Context { return s.context }

// Stop fails the running jobs and frees what the session holds. GetOrCreate then makes a new one.
func (s *Session) Stop() { s.context.Stop() }

//go:build integration

package storagetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// Session is the SQL side of an application. Two of them share only what is stored.
type Session struct {
	engine *engine.Engine
	t      *testing.T
}

// NewSession returns a session whose warehouse is the folder.
func (f Folder) NewSession(c *rdd.Context) Session {
	e, err := engine.New(c, map[string]string{"spark.sql.warehouse.dir": f.URL})
	Must(f.t, err)
	return Session{e, f.t}
}

// try runs a statement, and returns the strings in the first column of its rows.
func (s Session) try(text string) (rows []string, err error) {
	ctx := s.t.Context()
	statement, _, err := s.engine.Parse(text)
	if err != nil {
		return nil, err
	}
	relation, err := s.engine.Execute(ctx, statement)
	if err != nil || !strings.HasPrefix(text, "SELECT") {
		return nil, err
	}
	query, err := s.engine.Analyze(ctx, relation)
	if err != nil {
		return nil, err
	}
	err = query.Run(ctx, func(batch *vector.Batch) error {
		for row := range batch.Len {
			values, at := batch.Columns[0].At(row)
			rows = append(rows, string(values.Bytes(at)))
		}
		return nil
	})
	return rows, err
}

// Want runs a statement, and checks the strings that a query gives.
func (s Session) Want(text string, want ...string) {
	s.t.Helper()
	if got, err := s.try(text); err != nil || !slices.Equal(got, want) {
		s.t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
	}
}

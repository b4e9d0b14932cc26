package dataframe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// Reader makes DataFrames of files and tables. It never changes.
type Reader struct {
	engine  *engine.Engine
	options map[string]string
}

// NewReader is for package session. Programs call a session's Read.
func NewReader(e *engine.Engine) Reader { return Reader{engine: e} }

// Option returns a reader with one more of the format's options, by its name in Spark.
func (r Reader) Option(key, value string) Reader {
	options := map[string]string{}
	maps.Copy(options, r.options)
	options[strings.ToLower(key)] = value
	return Reader{engine: r.engine, options: options}
}

// Parquet reads files, folders and globs. Each action lists them anew.
func (r Reader) Parquet(paths ...string) *DataFrame {
	return bind(r.engine, &spec.Files{At: callsite.Here(), Format: "parquet", Paths: slices.Clone(paths), Options: r.options}, nil)
}

// Table reads a table or a view, as it is defined now.
func (r Reader) Table(name string) *DataFrame {
	_, options := r.engine.Dialect()
	parts, err := spark.ParseName(name, options)
	parts, err = callsite.Adopt(name, parts, err)
	return bind(r.engine, &spec.Table{At: callsite.Here(), Name: parts}, err)
}

// FromSQL is for package session. Programs call a session's SQL.
func FromSQL(ctx context.Context, e *engine.Engine, text string) *DataFrame {
	statement, text, err := e.Parse(text)
	if statement, err = callsite.Adopt(text, statement, err); err != nil {
		return bind(e, nil, err)
	}
	relation, err := e.Execute(ctx, statement)
	return bind(e, relation, err)
}

// bind starts a chain. Views that are replaced later do not change what it reads.
func bind(e *engine.Engine, relation spec.Relation, err error) *DataFrame {
	return &DataFrame{engine: e, relation: e.Bind(relation), err: err}
}

package dataframe

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/govalue"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// Reader makes DataFrames of files, tables and Go values. It never changes: each method returns another.
type Reader struct {
	engine  *engine.Engine
	format  string
	options options
	schema  types.Schema
	err     error
}

// NewReader is for package session. Programs call a session's Read.
func NewReader(e *engine.Engine) Reader { return Reader{engine: e} }

// Format chooses what Load reads: "parquet", which is the default, "csv", "json", "text" or "arrow".
func (r Reader) Format(name string) Reader {
	r.format = strings.ToLower(name)
	return r
}

// Option sets one of the format's options, by its name in Spark.
func (r Reader) Option[V OptionValue](key string, value V) Reader {
	r.options = r.options.with(key, fmt.Sprint(value))
	return r
}

// Schema gives the columns, as in "id BIGINT, name STRING", so that they are not taken from the files.
func (r Reader) Schema(columns string) Reader {
	_, options := r.engine.Dialect()
	schema, err := spark.ParseSchema(columns, options)
	schema, err = callsite.Adopt(columns, schema, err)
	r.schema, r.err = schema, cmp.Or(r.err, err)
	return r
}

// Load reads files, folders and globs, or else those of the option path. Each action lists them anew.
func (r Reader) Load(paths ...string) *DataFrame {
	files := &spec.Files{At: callsite.Here(), Format: r.format, Schema: r.schema, Paths: slices.Clone(paths)}
	path, options, err := r.options.takePath(len(paths) > 0)
	if files.Options = options; path != "" {
		files.Paths = []string{path}
	}
	return bind(r.engine, files, cmp.Or(r.err, err))
}

// Parquet is Load for Parquet files.
func (r Reader) Parquet(paths ...string) *DataFrame { return r.Format("parquet").Load(paths...) }

// CSV is Load for delimited text.
func (r Reader) CSV(paths ...string) *DataFrame { return r.Format("csv").Load(paths...) }

// JSON is Load for JSON Lines or, with the option multiLine, JSON documents.
func (r Reader) JSON(paths ...string) *DataFrame { return r.Format("json").Load(paths...) }

// Text is Load for plain text, which gives the column value with a row for each line.
func (r Reader) Text(paths ...string) *DataFrame { return r.Format("text").Load(paths...) }

// Arrow is Load for Arrow IPC files and streams.
func (r Reader) Arrow(paths ...string) *DataFrame { return r.Format("arrow").Load(paths...) }

// Table reads a table or a view, as it is defined now.
func (r Reader) Table(name string) *DataFrame {
	parts, err := parseTableName(r.engine, name)
	if r.schema != nil || r.options != nil {
		err = term.Misuse("A table has its own schema and options. Give a reader neither before Table.")
	}
	return bind(r.engine, &spec.Table{At: callsite.Here(), Name: parts}, cmp.Or(r.err, err))
}

func parseTableName(e *engine.Engine, name string) (spec.Name, error) {
	_, options := e.Dialect()
	parts, err := spark.ParseName(name, options)
	return callsite.Adopt(name, parts, err)
}

// FromSQL is for package session. Programs call a session's SQL.
func FromSQL(ctx context.Context, e *engine.Engine, text string, args ...any) *DataFrame {
	arguments := make([]spark.Argument, len(args))
	for i, arg := range args {
		if named, ok := arg.(sql.NamedArg); ok {
			arguments[i].Name, arg = named.Name, named.Value
		}
		if n, ok := arg.(int); ok && n == int(int32(n)) { // as the same number in the text, which LIMIT needs
			arg = int32(n)
		}
		var err error
		if arguments[i].Value, err = govalue.EncodeValue(arg); err != nil {
			return bind(e, nil, err)
		}
	}
	statement, text, err := e.Parse(text, arguments...)
	if statement, err = callsite.Adopt(text, statement, err); err != nil {
		return bind(e, nil, err)
	}
	relation, err := e.Execute(atCallSite(ctx), statement)
	return bind(e, relation, err)
}

// bind starts a chain. Views that are replaced later do not change what it reads.
func bind(e *engine.Engine, relation spec.Relation, err error) *DataFrame {
	return &DataFrame{engine: e, relation: e.Bind(relation), err: err}
}

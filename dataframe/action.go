package dataframe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/planner/spec"
)

// Field describes a column.
type Field struct {
	Name string
	Type string // as DESCRIBE prints it, such as "array<decimal(10,2)>"
}

func (df *DataFrame) analyze(ctx context.Context) (*engine.Query, error) {
	if df.err != nil {
		return nil, df.err
	}
	return df.engine.Analyze(atCallSite(ctx), df.relation)
}

// atCallSite has the job page show a query as the line that runs it.
func atCallSite(ctx context.Context) context.Context {
	place, _ := callsite.Lookup(callsite.Here())
	return engine.WithDescription(ctx, fmt.Sprintf("DataFrame at %s:%d", path.Base(place.File), place.Line))
}

// Schema checks the query and returns its columns. It reads no rows.
func (df *DataFrame) Schema(ctx context.Context) ([]Field, error) {
	query, err := df.analyze(ctx)
	if err != nil {
		return nil, public(err)
	}
	var fields []Field
	for _, field := range query.Schema() {
		fields = append(fields, Field{Name: field.Name, Type: field.Type.String()})
	}
	return fields, nil
}

// Explain returns the plan that an action would follow, as EXPLAIN prints it.
func (df *DataFrame) Explain(ctx context.Context) (string, error) {
	query, err := df.analyze(ctx)
	if err != nil {
		return "", public(err)
	}
	text, err := query.Explain(ctx, "")
	return text, public(err)
}

// Count returns the number of rows.
func (df *DataFrame) Count(ctx context.Context) (int64, error) {
	counts, err := df.GroupBy().Count().Collect[int64](ctx)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// First returns the first row as Collect gives it, or ErrEmpty.
func (df *DataFrame) First[T any](ctx context.Context) (first T, _ error) {
	rows, err := df.Limit(1).Collect[T](ctx)
	if err != nil || len(rows) == 0 {
		return first, cmp.Or(err, ErrEmpty)
	}
	return rows[0], nil
}

// ErrEmpty is the error of First for a DataFrame without rows.
var ErrEmpty = errors.New("the DataFrame has no rows")

// Cache returns a DataFrame whose rows are computed by its first action, from the files and tables
// as they are now, and then kept: in memory while the budget allows, and on disk after that.
func (df *DataFrame) Cache(ctx context.Context) *DataFrame {
	if df.err != nil {
		return df
	}
	relation, cache, err := df.engine.Cached(ctx, "DataFrame", df.relation)
	cached := bind(df.engine, relation, err)
	cached.cache = cache
	return cached
}

// Unpersist frees the rows of a DataFrame that Cache returned. Later actions compute them each time.
func (df *DataFrame) Unpersist() {
	if df.cache != nil {
		df.cache.Drop()
	}
}

// CreateTempView gives the DataFrame a name in SQL, for the rest of the session. The name must be free.
func (df *DataFrame) CreateTempView(ctx context.Context, name string) error {
	return df.createView(ctx, name, false)
}

// CreateOrReplaceTempView is CreateTempView for a name that may be taken, even by a view that df reads.
func (df *DataFrame) CreateOrReplaceTempView(ctx context.Context, name string) error {
	return df.createView(ctx, name, true)
}

func (df *DataFrame) createView(ctx context.Context, name string, replace bool) error {
	if df.err != nil {
		return df.Err()
	}
	return public(df.engine.CreateView(ctx, spec.Name{name}, df.relation, replace))
}

package dataframe

import (
	"context"

	"github.com/gosql/gosql/internal/engine"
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
	return df.engine.Analyze(ctx, df.relation)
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
	return public(df.engine.CreateView(ctx, name, df.relation, replace))
}

package dataframe

import (
	"context"
	"iter"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/gosql/gosql/dataframe/internal/govalue"
	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Collect returns all the rows, in order.
//
// If T is a struct or points to one, each exported field takes the column of its name,
// whatever the case and the underscores, or the one that its tag `sql:"name"` gives;
// `sql:"-"` takes none. Other columns are left out. Any other T takes the only column.
//
// A column fits a Go type that can hold all its values, and any number fits a float64.
// Only a pointer, a slice or a map holds NULL. docs/dataframe.md lists the types.
func (df *DataFrame) Collect[T any](ctx context.Context) ([]T, error) {
	var chunks [][]T
	err := df.each(ctx, govalue.NewDecoder[T], func(chunk []T) error {
		chunks = append(chunks, chunk)
		return nil
	})
	if err != nil {
		return nil, public(err)
	}
	return slices.Concat(chunks...), nil
}

// All is Collect a row at a time. The query keeps pace with the loop, and ends with it.
// An error is the last thing that it yields.
func (df *DataFrame) All[T any](ctx context.Context) iter.Seq2[T, error] {
	return eachRow(df.stream(ctx, govalue.NewDecoder[T]))
}

func eachRow[T any](chunks iter.Seq2[[]T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for chunk, err := range chunks {
			if err != nil {
				yield(*new(T), err)
			}
			for _, row := range chunk {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// Records is All in Arrow records. They belong to the caller, and need no Release.
// A result with no rows is one empty record, so that it has a schema.
func (df *DataFrame) Records(ctx context.Context) iter.Seq2[arrow.Record, error] {
	return df.stream(ctx, func(columns types.Schema) (func(*vector.Batch) (arrow.Record, error), error) {
		schema := arrowconv.Schema(columns)
		return func(batch *vector.Batch) (arrow.Record, error) { return arrowconv.Record(schema, batch) }, nil
	})
}

// converter returns what copies a query's batches, which are only lent, into values that last.
type converter[Chunk any] func(types.Schema) (func(*vector.Batch) (Chunk, error), error)

// each runs the query, and passes on at least one chunk.
func (df *DataFrame) each[Chunk any](ctx context.Context, newConverter converter[Chunk], use func(Chunk) error) error {
	query, err := df.analyze(ctx)
	if err != nil {
		return err
	}
	convert, err := newConverter(query.Schema())
	if err != nil {
		return err
	}
	empty := true
	emit := func(batch *vector.Batch) error {
		chunk, err := convert(batch)
		if empty = false; err != nil {
			return err
		}
		return use(chunk)
	}
	if err := query.Run(ctx, emit); err != nil || !empty {
		return err
	}
	return emit(vector.NewBatch(query.Schema().Types()))
}

// stream hands chunks from the query's tasks to the goroutine of the loop, where its panics belong.
func (df *DataFrame) stream[Chunk any](ctx context.Context, newConverter converter[Chunk]) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		chunks := make(chan Chunk)
		var err error
		go func() {
			defer close(chunks)
			err = df.each(ctx, newConverter, func(chunk Chunk) error {
				select {
				case chunks <- chunk:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			})
		}()
		defer func() {
			cancel()
			for range chunks { // Wait for the query to end.
			}
		}()
		for chunk := range chunks {
			if !yield(chunk, nil) {
				return
			}
		}
		if err != nil {
			yield(*new(Chunk), public(err))
		}
	}
}

package dataframe

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/govalue"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/rdd"
)

// Slice makes a DataFrame of a copy of some rows. A struct gives a column for each exported
// field, named by its tag `sql:"name"` or else as in Go. Any other T gives the column "value".
func (r Reader) Slice[T any](rows []T) *DataFrame {
	at := callsite.Here()
	encoder, err := govalue.NewEncoder[T]()
	local := &spec.Local{At: at, Schema: encoder.Schema()}
	if err == nil {
		local.Rows, err = encoder.EncodeRows(new(vector.Vector), rows)
	}
	return bind(r.engine, local, sqlerr.Place(err, at))
}

// Records makes a DataFrame of a copy of some Arrow records, at least one, that have one schema.
func (r Reader) Records(records ...arrow.Record) *DataFrame {
	if len(records) == 0 || slices.ContainsFunc(records, func(record arrow.Record) bool { return !record.Schema().Equal(records[0].Schema()) }) {
		return bind(r.engine, nil, term.Misuse("Records takes at least one record, and all must have one schema."))
	}
	schema, err := arrowconv.ImportSchema(records[0].Schema().Fields())
	local := &spec.Local{At: callsite.Here(), Schema: schema, Rows: vector.NewBatch(schema.Types())}
	for i := 0; err == nil && i < len(records); i++ {
		err = arrowconv.AppendRecord(local.Rows, records[i])
	}
	return bind(r.engine, local, sqlerr.Place(err, local.At))
}

// Range makes a DataFrame whose column "id" counts from start up to end, which it leaves out.
func (r Reader) Range(start, end int64) *DataFrame {
	args, err := term.Exprs([]term.Term{term.Operand(start), term.Operand(end)})
	return bind(r.engine, &spec.TableFunction{At: callsite.Here(), Name: "range", Args: args}, err)
}

// RDD makes a DataFrame of an RDD's elements, with the columns that Slice gives. Each action computes them.
func (r Reader) RDD[T any](rows *rdd.RDD[T]) *DataFrame {
	encoder, err := govalue.NewEncoder[T]()
	return bind(r.engine, analyzer.NewComputed(encoder.Schema(), &encoded[T]{rows: rows, context: r.engine.Context()}), sqlerr.Place(err, callsite.Here()))
}

// encoded is the batches of an RDD of Go values.
type encoded[T any] struct {
	rows    *rdd.RDD[T]
	context *rdd.Context `codec:"-"`
}

func (*encoded[T]) String() string { return "RDD" }

// Rows takes an RDD for large: nothing is known of it before it runs.
func (*encoded[T]) Rows() float64 { return 1e7 }

func (e *encoded[T]) Acquire(context.Context) (*rdd.RDD[*vector.Batch], func(), error) {
	return rdd.New(e.context, e), func() {}, nil
}

func (e *encoded[T]) NumPartitions() int             { return e.rows.NumPartitions() }
func (e *encoded[T]) Dependencies() []rdd.Dependency { return []rdd.Dependency{e.rows.Narrow()} }

func (e *encoded[T]) Open(task *rdd.Task) (rdd.Reader[*vector.Batch], error) {
	encoder, _ := govalue.NewEncoder[T]() // The driver has checked the type.
	var scratch vector.Vector
	return convertChunks(task, e.rows, func(chunk []T, emit func([]*vector.Batch) error) error {
		for rows := range slices.Chunk(chunk, vector.BatchRows) {
			batch, err := encoder.EncodeRows(&scratch, rows)
			if err == nil {
				err = emit([]*vector.Batch{batch})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// RDD returns the rows as Collect gives them. The query is planned now, which runs
// those stages that its plan depends on, and the rest runs with each action of the RDD.
func (df *DataFrame) RDD[T any](ctx context.Context) (*rdd.RDD[T], error) {
	query, err := df.analyze(ctx)
	if err == nil {
		_, err = govalue.NewDecoder[T](query.Schema())
	}
	if err != nil {
		return nil, public(err)
	}
	batches, release, err := query.Open(ctx)
	if err != nil {
		return nil, public(err)
	}
	source := &decoded[T]{batches: batches, schema: query.Schema()}
	runtime.AddCleanup(source, func(release func()) { release() }, release)
	return rdd.New(df.engine.Context(), source), nil
}

// decoded is the rows of an RDD of batches.
type decoded[T any] struct {
	batches *rdd.RDD[*vector.Batch]
	schema  types.Schema
}

func (d *decoded[T]) NumPartitions() int             { return d.batches.NumPartitions() }
func (d *decoded[T]) Dependencies() []rdd.Dependency { return []rdd.Dependency{d.batches.Narrow()} }

func (d *decoded[T]) Open(task *rdd.Task) (rdd.Reader[T], error) {
	decode, _ := govalue.NewDecoder[T](d.schema) // The driver has checked the type.
	return convertChunks(task, d.batches, func(batches []*vector.Batch, emit func([]T) error) error {
		defer runtime.KeepAlive(d)
		for _, batch := range batches {
			rows, err := decode(batch)
			if err == nil {
				err = emit(rows)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

type converting[From, To any] struct {
	rdd.Reader[From]
	convert func([]From, func([]To) error) error
}

func convertChunks[From, To any](task *rdd.Task, input *rdd.RDD[From], convert func([]From, func([]To) error) error) (rdd.Reader[To], error) {
	reader, err := input.Open(task)
	return converting[From, To]{reader, convert}, err
}

func (c converting[From, To]) Compute(partition int, emit func([]To) error) error {
	return c.Reader.Compute(partition, func(chunk []From) error { return c.convert(chunk, emit) })
}

// Rows is All for columns that the program does not know ahead. A value is nil for NULL, or else a bool, an int64, a float64,
// a string (a decimal too), a []byte, a time.Time, a time.Duration, a []any for an array, or a map[string]any for a map or a struct.
func (df *DataFrame) Rows(ctx context.Context) iter.Seq2[[]any, error] {
	return eachRow(df.stream(ctx, govalue.NewRowDecoder))
}

package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// operator turns each batch into any number of others. It is plain data.
type operator interface {
	// start gets where its task keeps the number of the partition at hand.
	start(partition *int) (processor, error)
}

// processor is an operator at work in one task.
type processor func(batch *vector.Batch, emit emitter) error

func (q *Query) transform(input Rows, op operator, output []*expr.Column) Rows {
	return q.rows(&transformed{input: input.RDD, op: op}, output)
}

type transformed struct {
	input *batches
	op    operator
}

func (t *transformed) NumPartitions() int             { return t.input.NumPartitions() }
func (t *transformed) Dependencies() []rdd.Dependency { return []rdd.Dependency{t.input.Narrow()} }

func (t *transformed) Open(task *rdd.Task) (reader, error) {
	r := &transformReader{task: task}
	var err error
	if r.process, err = t.op.start(&r.partition); err == nil {
		r.reader, err = t.input.Open(task)
	}
	return r, err
}

type transformReader struct {
	reader
	task      *rdd.Task
	process   processor
	partition int
}

func (r *transformReader) Compute(partition int, emit func([]*vector.Batch) error) error {
	r.partition = partition
	next, ctx := one(emit), r.task.Context()
	return r.reader.Compute(partition, each(func(batch *vector.Batch) error {
		// A filter may keep a task from its sink for long.
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.process(batch, next)
	}))
}

// Filter keeps the rows for which the condition is true, and of them the output columns.
func (q *Query) Filter(input Rows, condition expr.Expr, output []*expr.Column) Rows {
	return q.transform(input, &filter{input: input.Columns, output: output, condition: condition}, output)
}

type filter struct {
	input, output []*expr.Column
	condition     expr.Expr
}

func (f *filter) start(partition *int) (processor, error) {
	predicate, err := expr.CompilePredicate(f.input, f.condition)
	output := newAssembler(f.output, f.input, nil)
	return func(batch *vector.Batch, emit emitter) error {
		predicate.Partition = *partition
		rows, err := predicate.Select(batch)
		if err != nil || len(rows) == 0 {
			return err
		}
		return emit(output.subset(batch, rows))
	}, err
}

// Project gives, for each input row, a row for each list of expressions.
func (q *Query) Project(input Rows, output []*expr.Column, lists ...[]expr.Expr) Rows {
	return q.transform(input, &project{input: input.Columns, lists: lists}, output)
}

// Select returns the given columns, in their order.
func (q *Query) Select(input Rows, columns []*expr.Column) Rows {
	for i, column := range columns {
		if len(columns) != len(input.Columns) || column.ID != input.Columns[i].ID {
			return q.Project(input, columns, expr.List(columns))
		}
	}
	if len(columns) < len(input.Columns) {
		return q.Project(input, nil, nil)
	}
	return Rows{RDD: input.RDD, Columns: columns}
}

// prepend returns the values of the keys, and after them the given columns.
func (q *Query) prepend(input Rows, keys []expr.Expr, columns []*expr.Column) Rows {
	var output []*expr.Column
	for _, key := range keys {
		output = append(output, expr.NewColumn("key", key.Type()))
	}
	return q.Project(input, append(output, columns...), append(slices.Clip(keys), expr.List(columns)...))
}

// prependOnce is prepend, but does not repeat a column that is a key. It also returns where each column is.
func (q *Query) prependOnce(input Rows, keys []expr.Expr, columns []*expr.Column) (Rows, []int) {
	known, positions := map[expr.ID]int{}, make([]int, len(columns))
	for i, key := range keys {
		if column, ok := key.(*expr.Column); ok {
			known[column.ID] = i
		}
	}
	var rest []*expr.Column
	for i, column := range columns {
		position, ok := known[column.ID]
		if positions[i] = position; !ok {
			positions[i], rest = len(keys)+len(rest), append(rest, column)
		}
	}
	return q.prepend(input, keys, rest), positions
}

type project struct {
	input []*expr.Column
	lists [][]expr.Expr
}

func (p *project) start(partition *int) (_ processor, err error) {
	projections := make([]*expr.Projection, len(p.lists))
	for i, list := range p.lists {
		if projections[i], err = expr.Compile(p.input, list); err != nil {
			return nil, err
		}
	}
	return func(batch *vector.Batch, emit emitter) error {
		for _, projection := range projections {
			projection.Partition = *partition
			projected, err := projection.Eval(batch)
			if err == nil {
				err = emit(projected)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// Union returns the partitions of all branches, whose columns have the types of the output.
func (q *Query) Union(branches []Rows, output []*expr.Column) Rows {
	rest := make([]*batches, len(branches)-1)
	for i, branch := range branches[1:] {
		rest[i] = branch.RDD
	}
	return Rows{RDD: rdd.Union(branches[0].RDD, rest...), Columns: output}
}

package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
)

// Chain computes some columns in turn, each from those of the input and those before it, and gives the output among them all.
func (q *Query) Chain(input Rows, columns []*expr.Column, values []expr.Expr, output []*expr.Column) Rows {
	return q.transform(input, &chain{all: slices.Concat(input.Columns, columns), values: values, output: output}, output)
}

type chain struct {
	all, output []*expr.Column
	values      []expr.Expr
}

func (c *chain) start(*int) (_ processor, err error) {
	known, output := expr.Positions(c.all), positionsOf(c.output, c.all)
	steps, reads := make([]*expr.Projection, len(c.values)), make([][]int, len(c.values))
	for i, value := range c.values {
		columns := expr.ColumnsOf(value).Sorted()
		for _, column := range columns {
			reads[i] = append(reads[i], known[column.ID])
		}
		if steps[i], err = expr.Compile(columns, []expr.Expr{value}); err != nil {
			return nil, err
		}
	}
	var all vector.Batch
	return func(batch *vector.Batch, emit emitter) error {
		all.Len, all.Columns = batch.Len, append(all.Columns[:0], batch.Columns...)
		for i, step := range steps {
			result, err := step.Eval(pick(&all, reads[i]))
			if err != nil {
				return err
			}
			all.Columns = append(all.Columns, result.Columns[0])
		}
		return emit(pick(&all, output))
	}, nil
}

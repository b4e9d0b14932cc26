package exec

import (
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// partitionsFor returns into how many partitions to shuffle rows that are hashed or sorted next.
func (q *Query) partitionsFor(rows float64) int {
	return max(int(min(rows/groupsPerPartition, mostPartitions)), 4*q.context.DefaultParallelism())
}

// Spread deals rows out if they lie in fewer partitions than there are cores.
func (q *Query) Spread(input Rows) Rows {
	if cores := q.context.DefaultParallelism(); input.RDD.NumPartitions() < cores {
		return q.Repartition(input, nil, 4*cores, input.Columns, 0)
	}
	return input
}

// shuffleByKey partitions rows by their leading columns.
func (q *Query) shuffleByKey(input Rows, keys, partitions int) *blockShuffle {
	return q.shuffle(input, partitions, hashing{columns: input.types(), keys: keys, partitions: partitions})
}

// Repartition puts rows with equal keys in one partition, or without keys deals them out evenly.
// A count of 0 leaves the number of partitions to the size of the rows.
func (q *Query) Repartition(input Rows, keys []expr.Expr, count int, output []*expr.Column, estimatedRows float64) Rows {
	if count == 0 {
		const rowsPerPartition = 1 << 22
		count = int(min(estimatedRows/rowsPerPartition, mostPartitions)) + 1
	}
	if input = q.prepend(input, keys, output); len(keys) > 0 {
		return q.Select(q.read(q.shuffleByKey(input, len(keys), count), input.Columns), output)
	}
	return q.read(q.shuffle(input, count, dealing{columns: input.types(), partitions: count}), output)
}

type dealing struct {
	columns    []types.Type
	partitions int
}

func (d dealing) open(task *rdd.Task, out *spool) (filling, error) {
	next := 0
	return newScatterer(task.Budget(), d.columns, d.partitions, out, func(_ *vector.Batch, partitions []int32) {
		for i := range partitions {
			partitions[i], next = int32(next), (next+1)%d.partitions
		}
	}), nil
}

// Coalesce joins neighbouring partitions until there are at most count.
func (q *Query) Coalesce(input Rows, count int) Rows {
	if count >= input.RDD.NumPartitions() {
		return input
	}
	return q.rows(coalesced{input: q.Materialize(input).RDD, count: count}, input.Columns)
}

type coalesced struct {
	input *batches
	count int
}

func (c coalesced) NumPartitions() int             { return c.count }
func (c coalesced) Dependencies() []rdd.Dependency { return []rdd.Dependency{c.input.Reads()} }

func (c coalesced) Open(task *rdd.Task) (reader, error) {
	input, err := c.input.Open(task)
	return coalescedReader{input, c}, err
}

type coalescedReader struct {
	reader
	spec coalesced
}

func (r coalescedReader) Compute(partition int, emit func([]*vector.Batch) error) (err error) {
	total := r.spec.input.NumPartitions()
	for next := partition * total / r.spec.count; err == nil && next < (partition+1)*total/r.spec.count; next++ {
		err = r.reader.Compute(next, emit)
	}
	return err
}

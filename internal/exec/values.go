package exec

import (
	"cmp"
	"math/bits"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// partitionRows is the size of a partition of rows that are in memory or made up.
const partitionRows = 32 * vector.BatchRows

// Local returns the rows of a flat batch of any length.
func (q *Query) Local(rows *vector.Batch, columns []*expr.Column) Rows {
	return q.rows(local{rows}, columns)
}

type local struct{ rows *vector.Batch }

func (l local) NumPartitions() int           { return l.rows.Len/partitionRows + 1 }
func (local) Dependencies() []rdd.Dependency { return nil }

func (l local) Open(*rdd.Task) (reader, error) {
	var slice vector.Batch
	return computeFunc(func(partition int, emit emitter) error {
		start := partition * partitionRows
		return slice.Slice(l.rows, start, min(start+partitionRows, l.rows.Len)).Chunks(emit)
	}), nil
}

// Range returns count numbers, step apart.
func (q *Query) Range(start, step int64, count uint64, partitions int, column *expr.Column) Rows {
	const mostPartitions = 1 << 12
	partitions = cmp.Or(partitions, int(min(count/partitionRows+1, mostPartitions)))
	return q.rows(numbers{start: start, step: step, count: count, partitions: partitions}, []*expr.Column{column})
}

type numbers struct {
	start, step int64
	count       uint64
	partitions  int
}

// first returns how many rows come before a partition. It cuts where Spark does.
func (n numbers) first(partition int) uint64 {
	high, low := bits.Mul64(uint64(partition), n.count)
	rows, _ := bits.Div64(high, low, uint64(n.partitions))
	return rows
}

func (n numbers) NumPartitions() int           { return n.partitions }
func (numbers) Dependencies() []rdd.Dependency { return nil }

func (n numbers) Open(*rdd.Task) (reader, error) {
	batch := vector.BatchOf(vector.New(types.Long, 0))
	return computeFunc(func(partition int, emit emitter) error {
		first := n.first(partition)
		next := n.start + int64(first)*n.step
		for left := n.first(partition+1) - first; left > 0; left -= uint64(batch.Len) {
			batch.Len = int(min(left, vector.BatchRows))
			values := batch.Columns[0].Reset(types.Long, batch.Len).Values[int64]()
			for i := range values {
				values[i] = next
				next += n.step
			}
			if err := emit(batch); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

package exec

import (
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// marking is a join that gives rows of a shared table by themselves, which it can
// only once all tasks have probed. So they probe in a map stage, and shuffle their
// output, followed by a bitmap of the rows they matched, cut into ranges of partitionRows.
type marking struct {
	broadcastJoin
	outputs int // the partitions before the first bitmap
}

func (q *Query) markingJoin(join broadcastJoin, input Rows) Rows {
	m := marking{broadcastJoin: join}
	if join.join.Pairs {
		m.outputs = input.RDD.NumPartitions()
	}
	ranges := join.table.Value().rows.Len/partitionRows + 1
	return q.rows(&closing{shuffled{q.shuffle(input, m.outputs+ranges, m)}, m}, join.join.Output)
}

func (m marking) open(task *rdd.Task, out *spool) (filling, error) {
	p, err := m.newProber()
	return &marker{staging: newStaging(task.Budget(), expr.Types(m.join.Output)), out: out, prober: p, outputs: m.outputs}, err
}

type marker struct {
	copier
	prober  *prober
	outputs int
}

func (m *marker) write(partition int, batch *vector.Batch) error {
	return m.prober.probe(batch, func(joined *vector.Batch) error { return m.copier.write(partition, joined) })
}

func (m *marker) flush() error {
	err := m.copier.flush()
	marks := m.prober.matchedBuild
	for start := 0; err == nil && start < m.prober.table.rows.Len; start += partitionRows {
		words := marks[start/64 : min((start+partitionRows)/64, len(marks))]
		block := vector.New(types.Long, len(words))
		for i, word := range words {
			block.Values[int64]()[i] = int64(word)
		}
		err = m.out.add(m.outputs+start/partitionRows, vector.BatchOf(block))
	}
	return err
}

// closing reads the shuffle of a marking join.
type closing struct {
	shuffled
	marking marking
}

func (c *closing) Open(task *rdd.Task) (reader, error) {
	p, err := c.marking.newProber()
	return computeFunc(func(partition int, emit emitter) error {
		if partition < c.marking.outputs {
			return c.shuffle.Read(task, partition, inChunks(emit))
		}
		start := (partition - c.marking.outputs) * partitionRows
		if err := c.shuffle.Read(task, partition, each(func(block *vector.Batch) error {
			for i, word := range block.Columns[0].Values[int64]() {
				p.matchedBuild[start/64+i] |= uint64(word)
			}
			return nil
		})); err != nil {
			return err
		}
		return p.emitBuildRows(start, min(start+partitionRows, p.table.rows.Len), emit)
	}), err
}

package exec

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// partitionedJoin shuffles both sides by key, for a build side that one table cannot hold.
func (q *Query) partitionedJoin(j *hashJoin, probe, build Rows, buildBytes int64) Rows {
	partitions := 1
	if len(j.NullSafe) > 0 {
		const mostTableBytes = 256 << 20
		partitions = int(min(tableBytes(buildBytes)/min(q.taskShare(), mostTableBytes), mostPartitions)) + q.context.DefaultParallelism()
	}
	byKey := func(side Rows) *blockShuffle { return q.shuffleByKey(side, len(j.NullSafe), partitions) }
	return q.rows(&partitioned{join: j, probe: byKey(probe), build: byKey(build), leastBytes: q.taskShare()}, j.Output)
}

type partitioned struct {
	join         *hashJoin
	probe, build *blockShuffle
	leastBytes   int64 // what a table may take whatever the budget says
}

func (p *partitioned) NumPartitions() int { return p.build.NumPartitions() }

func (p *partitioned) Dependencies() []rdd.Dependency {
	return []rdd.Dependency{p.probe.Dependency(), p.build.Dependency()}
}

func (p *partitioned) Open(task *rdd.Task) (reader, error) {
	prober, err := p.join.newProber()
	return &partitionJoiner{partitioned: p, task: task, prober: prober, reservation: task.Budget().Reserve()}, err
}

// partitionJoiner makes a table of as much of a partition's build side as
// fits, at worst several times over, and reads the probe side once for each.
// So it finishes also when one key has most of the rows.
type partitionJoiner struct {
	*partitioned
	task        *rdd.Task
	prober      *prober
	reservation *memory.Reservation
	matched     vector.Bitmap // the probe rows that earlier tables matched, in order of reading
}

func (j *partitionJoiner) Compute(partition int, emit func([]*vector.Batch) error) error {
	defer j.reservation.Release()
	var blocks []*vector.Batch
	var bytes int64
	j.matched = j.matched[:0]
	err := j.build.Read(j.task, partition, each(func(block *vector.Batch) (err error) {
		const mostBytes = 1 << 30
		size := tableBytes(max(block.Size(), int64(block.Len)))
		if bytes += size; len(blocks) > 0 && bytes > j.leastBytes && (bytes > mostBytes || !j.reservation.TryResize(bytes)) {
			err = j.pass(partition, blocks, false, one(emit))
			blocks, bytes = nil, size
		}
		j.reservation.Resize(bytes)
		blocks = append(blocks, block)
		return err
	}))
	if err != nil {
		return err
	}
	return j.pass(partition, blocks, true, one(emit))
}

func (j *partitionJoiner) pass(partition int, blocks []*vector.Batch, last bool, emit emitter) error {
	p, read := j.prober, 0
	table, _ := j.join.newTable(blocks, 0)
	p.use(table)
	err := j.probe.Read(j.task, partition, inChunks(func(batch *vector.Batch) error {
		p.matched = memory.Extend(p.matched[:0], batch.Len)
		first := read
		read += batch.Len
		for row := first; row < min(read, 64*len(j.matched)); row++ {
			p.matched[row-first] = j.matched.Has(row)
		}
		if err := p.match(batch, p.matched, emit); err != nil {
			return err
		}
		if last {
			return p.emitProbeRows(batch, p.matched, emit)
		}
		j.matched = memory.Extend(j.matched, vector.Words(read))
		for i, matched := range p.matched {
			if matched {
				j.matched.Set(first + i)
			}
		}
		return nil
	}))
	if err != nil {
		return err
	}
	return p.emitBuildRows(0, table.rows.Len, emit)
}

func (*partitionJoiner) Close() error { return nil }

package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// partitionedJoin shuffles both sides by key, for a build side that one table cannot hold.
func (q *Query) partitionedJoin(j *hashJoin, probe, build Rows, buildBytes int64) (Rows, error) {
	partitions := 1
	if len(j.NullSafe) > 0 {
		const mostTableBytes = 256 << 20
		partitions = int(min(tableBytes(buildBytes)/min(q.taskShare(), mostTableBytes), mostPartitions)) + q.context.DefaultParallelism()
	}
	byKey := func(side Rows) *blockShuffle { return q.shuffleByKey(side, len(j.NullSafe), partitions) }
	p := &partitioned{join: j, probe: byKey(probe), build: byKey(build), buildBytes: buildBytes / int64(partitions), leastBytes: q.taskShare()}
	sizes, err := p.probe.Run(q.ctx)
	if err != nil {
		return Rows{}, err
	}
	slots := q.context.DefaultParallelism()
	if j.Build != None { // Only a task that has seen all probe rows knows which build rows have no match.
		slots = 1
	}
	if p.pieces = splitSkewed(sizes, slots); len(p.pieces) > partitions {
		p.probe.Split()
	}
	return q.rows(p, j.Output), nil
}

// piece is one of some parts of a partition's probe side.
type piece struct{ partition, index, of int }

// splitSkewed cuts up the partitions that are far larger than the others, and would keep one slot busy while the rest idle.
func splitSkewed(sizes []int64, slots int) (pieces []piece) {
	const skew = 4
	var total int64
	for _, size := range sizes {
		total += size
	}
	median, fair := slices.Sorted(slices.Values(sizes))[(len(sizes)-1)/2], total/int64(2*slots)+1
	for partition, size := range sizes {
		count := 1
		if size > skew*median || len(sizes) == 1 {
			count = min(int(size/fair)+1, slots)
		}
		for i := range count {
			pieces = append(pieces, piece{partition, i, count})
		}
	}
	return pieces
}

type partitioned struct {
	join         *hashJoin
	probe, build *blockShuffle
	buildBytes   int64 // of an average partition
	pieces       []piece
	leastBytes   int64 // what a table may take whatever the budget says
}

func (p *partitioned) NumPartitions() int { return len(p.pieces) }

func (p *partitioned) Dependencies() []rdd.Dependency {
	return []rdd.Dependency{p.probe.Dependency(), p.build.Dependency()}
}

func (p *partitioned) Open(task *rdd.Task) (reader, error) {
	prober, err := p.join.newProber()
	return &partitionJoiner{partitioned: p, task: task, prober: prober, reservation: task.Budget().Reserve()}, err
}

// partitionJoiner cuts a partition again while that makes it smaller. Then it makes a table
// of as much of the build side as fits, at worst several times over, and reads the probe
// side once for each. So it finishes also when one key has most of the rows.
type partitionJoiner struct {
	*partitioned
	task        *rdd.Task
	prober      *prober
	reservation *memory.Reservation
	matched     vector.Bitmap // the probe rows that earlier tables matched, in order of reading
}

func (j *partitionJoiner) Compute(index int, emit func([]*vector.Batch) error) error {
	part := j.pieces[index]
	probe := func(blocks func([]*vector.Batch) error) error {
		return j.probe.ReadPiece(j.task, part.partition, part.index, part.of, blocks)
	}
	build := func(blocks func([]*vector.Batch) error) error { return j.build.Read(j.task, part.partition, blocks) }
	return j.joinSides(probe, build, j.buildBytes, 1, one(emit))
}

// joinSides takes the size that the build side is expected to have.
func (j *partitionJoiner) joinSides(probe, build blockSource, buildBytes int64, level int, emit emitter) error {
	const mostPasses, leastBytes = 4, 64 << 10
	if len(j.join.NullSafe) == 0 || tableBytes(buildBytes) <= mostPasses*max(j.leastBytes, leastBytes) {
		return j.joinInPasses(probe, build, emit)
	}
	var parts [2]*spool
	for i, side := range []blockSource{probe, build} {
		parts[i] = newSpool(j.task.Budget())
		defer parts[i].Release()
		columns := expr.Types([2][]*expr.Column{j.join.probe, j.join.build}[i])
		cut := hashing{columns: columns, keys: len(j.join.NullSafe), partitions: spillPartitions, level: level}
		if err := cut.newScatterer(j.task.Budget(), parts[i]).scatterAll(side); err != nil {
			return err
		}
	}
	for part := range spillPartitions {
		// Cutting does not help a key that has most of the rows.
		bytes := parts[1].Bytes(part)
		if bytes > buildBytes/2 {
			bytes = 0
		}
		if err := j.joinSides(parts[0].source(part), parts[1].source(part), bytes, level+1, emit); err != nil {
			return err
		}
	}
	return nil
}

func (j *partitionJoiner) joinInPasses(probe, build blockSource, emit emitter) error {
	defer j.reservation.Release()
	var blocks []*vector.Batch
	var bytes int64
	j.matched = j.matched[:0]
	err := build(each(func(block *vector.Batch) (err error) {
		const mostBytes = 1 << 30
		size := tableBytes(max(block.Size(), int64(block.Len)))
		if bytes += size; len(blocks) > 0 && bytes > j.leastBytes && (bytes > mostBytes || !j.reservation.TryResize(bytes)) {
			err = j.pass(probe, blocks, false, emit)
			blocks, bytes = nil, size
		}
		j.reservation.Insist(bytes)
		blocks = append(blocks, block)
		return err
	}))
	if err != nil {
		return err
	}
	return j.pass(probe, blocks, true, emit)
}

func (j *partitionJoiner) pass(probe blockSource, blocks []*vector.Batch, last bool, emit emitter) error {
	p, read := j.prober, 0
	table, _ := j.join.newTable(blocks, 0, 1)
	p.use(table)
	err := probe(inChunks(func(batch *vector.Batch) error {
		if err := j.task.Context().Err(); err != nil {
			return err
		}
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

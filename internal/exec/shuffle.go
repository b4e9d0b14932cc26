package exec

import (
	"context"
	"io"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/parallel"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// blockShuffle is a shuffle whose elements are a spool's blocks.
type blockShuffle = rdd.Shuffle[*vector.Batch]

// filler is what a map task does with its batches. It is plain data.
type filler interface {
	open(task *rdd.Task, out *spool) (filling, error)
}

// filling is a filler at work.
type filling interface {
	write(partition int, batch *vector.Batch) error
	// flush adds all that is left to the spool.
	flush() error
	release()
}

func (q *Query) shuffle(input Rows, partitions int, f filler) *blockShuffle {
	s := rdd.NewShuffle(input.RDD, shuffler{partitions: partitions, filler: f})
	q.releases = append(q.releases, s.Release)
	return s
}

type shuffler struct {
	partitions int
	filler     filler
}

func (s shuffler) NumPartitions() int { return s.partitions }

func (s shuffler) Start(task *rdd.Task) (rdd.Sink[*vector.Batch, rdd.MapOutput[*vector.Batch]], error) {
	out := newSpool(task.Budget())
	work, err := s.filler.open(task, out)
	return &spoolSink{filling: work, out: out}, err
}

func (shuffler) Decode(r io.Reader, emit func([]*vector.Batch) error) error {
	return decodeBlocks(r, emit)
}

type spoolSink struct {
	filling
	out *spool
}

func (s *spoolSink) Write(partition int, chunk []*vector.Batch) error {
	return each(func(batch *vector.Batch) error { return s.write(partition, batch) })(chunk)
}

func (s *spoolSink) Finish() (rdd.MapOutput[*vector.Batch], error) {
	if err := s.flush(); err != nil {
		return nil, err
	}
	s.release()
	return s.out.seal(), nil
}

func (s *spoolSink) Abort() {
	s.release()
	s.out.Release()
}

// inChunks hands the rows of blocks to emit as batches.
func inChunks(emit emitter) func([]*vector.Batch) error {
	return each(func(block *vector.Batch) error { return block.Chunks(emit) })
}

// read returns the rows of a shuffle as they are.
func (q *Query) read(s *blockShuffle, columns []*expr.Column) Rows {
	return q.rows(asStored{shuffled: shuffled{s}}, columns)
}

// readStored is read for a shuffle that store has made.
func (q *Query) readStored(s *blockShuffle, columns []*expr.Column) Rows {
	return q.rows(asStored{shuffled: shuffled{s}, inPlace: true}, columns)
}

type asStored struct {
	shuffled
	inPlace bool // each partition is in the output of the task that computed it
}

func (s asStored) PreferredLocations(partition int) []string {
	if s.inPlace {
		return s.shuffle.Holder(partition)
	}
	return nil
}

// shuffled is the base of the sources that read one shuffle.
type shuffled struct{ shuffle *blockShuffle }

func (s shuffled) NumPartitions() int             { return s.shuffle.NumPartitions() }
func (s shuffled) Dependencies() []rdd.Dependency { return []rdd.Dependency{s.shuffle.Dependency()} }

func (s shuffled) Open(task *rdd.Task) (reader, error) {
	return computeFunc(func(partition int, emit emitter) error {
		return s.shuffle.Read(task, partition, inChunks(emit))
	}), nil
}

// Materialize returns rows that are computed once, however often they are read. It keeps their order.
func (q *Query) Materialize(input Rows) Rows { return q.readStored(q.store(input), input.Columns) }

// Keep is Materialize that runs at once, and whose rows outlast the query until release is called.
func (q *Query) Keep(input Rows) (rows *rdd.RDD[*vector.Batch], bytes int64, release func(), err error) {
	s := rdd.NewShuffle(input.RDD, shuffler{partitions: input.RDD.NumPartitions(), filler: storing{input.types()}})
	if bytes, err = q.run(s); err != nil {
		s.Release()
		return nil, 0, nil, err
	}
	kept := &Query{releases: []func(){s.Release}}
	if !q.context.Shape().InProcess { // What an executor loses is computed again from the query's tables.
		kept.releases, q.releases = slices.Concat(q.releases, kept.releases), nil
	}
	return q.readStored(s, input.Columns).RDD, bytes, kept.Close, nil
}

// Borrow returns rows from elsewhere, which it holds until the query is closed.
func (q *Query) Borrow(acquire func(context.Context) (*rdd.RDD[*vector.Batch], func(), error), columns []*expr.Column) (Rows, error) {
	rows, release, err := acquire(q.ctx)
	if err == nil {
		q.releases = append(q.releases, release)
	}
	return Rows{RDD: rows, Columns: columns}, err
}

// store shuffles each partition to itself.
func (q *Query) store(input Rows) *blockShuffle {
	return q.shuffle(input, input.RDD.NumPartitions(), storing{input.types()})
}

// run runs a shuffle's map stage, and returns the size of its output.
func (q *Query) run(s *blockShuffle) (bytes int64, err error) {
	sizes, err := s.Run(q.ctx)
	for _, size := range sizes {
		bytes += size
	}
	return bytes, err
}

type storing struct{ columns []types.Type }

func (s storing) open(task *rdd.Task, out *spool) (filling, error) {
	return &copier{staging: newStaging(task.Budget(), s.columns), out: out}, nil
}

// staging collects small batches until they are worth making blocks of.
type staging struct {
	rows        *vector.Batch
	reservation *memory.Reservation
	limit       int64
}

func newStaging(budget *memory.Budget, columns []types.Type) staging {
	const mostBytes = 4 << 20
	return staging{rows: vector.NewBatch(columns), reservation: budget.Reserve(), limit: min(mostBytes, budget.Limit()/64)}
}

// stage copies a batch, and reports whether it is time to flush.
func (s *staging) stage(batch *vector.Batch) (full bool) {
	const mostRows = 1 << 20
	s.rows.Append(batch, nil)
	s.reservation.Resize(s.rows.Size())
	return s.rows.Filled() >= s.limit || s.rows.Len >= mostRows
}

func (s *staging) release() { s.reservation.Release() }

// copier keeps batches in the partition that they come from.
type copier struct {
	staging
	out       *spool
	partition int
}

func (c *copier) write(partition int, batch *vector.Batch) error {
	if partition != c.partition {
		if err := c.flush(); err != nil {
			return err
		}
		c.partition = partition
	}
	if c.rows.Len == 0 && batch.Len >= vector.BatchRows/2 {
		return c.out.add(partition, batch.Clone(nil))
	}
	if c.stage(batch) || c.rows.Len >= vector.BatchRows {
		return c.flush()
	}
	return nil
}

func (c *copier) flush() error {
	if c.rows.Len == 0 {
		return nil
	}
	defer c.rows.Clear()
	return c.out.add(c.partition, c.rows.Clone(nil))
}

// router sets the partition of each row of a flat batch.
type router func(batch *vector.Batch, partitions []int32)

// hashing partitions rows by their leading columns.
type hashing struct {
	columns          []types.Type
	keys, partitions int
	// level is how often the rows have been partitioned before. Each time takes other hashes.
	level int
}

func (h hashing) open(task *rdd.Task, out *spool) (filling, error) {
	return h.newScatterer(task.Budget(), out), nil
}

func (h hashing) newScatterer(budget *memory.Budget, out *spool) *scatterer {
	// Without it a partition's keys, followed by a small number, would crowd one part of a hash table.
	const salt = 0xa0761d6478bd642f
	var hashes []uint64
	return newScatterer(budget, h.columns, h.partitions, out, func(batch *vector.Batch, partitions []int32) {
		hashes = memory.Resize(hashes, batch.Len)
		vector.Hash(batch.Columns[:h.keys], hashes)
		for i, hash := range hashes {
			partitions[i] = int32(vector.Mix(hash, salt+uint64(h.level)) >> 32 * uint64(h.partitions) >> 32)
		}
	})
}

// scatterer sends each row to the partition that a router chooses.
type scatterer struct {
	staging
	out                    *spool
	route                  router
	targets, ends, ordered []int32
}

func newScatterer(budget *memory.Budget, columns []types.Type, partitions int, out *spool, route router) *scatterer {
	return &scatterer{staging: newStaging(budget, columns), out: out, route: route, ends: make([]int32, partitions+1)}
}

func (s *scatterer) write(_ int, batch *vector.Batch) error {
	// Few enough rows to stay in the CPU's cache, if that leaves the blocks long enough.
	const cachedRows, blockRows = 1 << 14, 512
	if s.stage(batch) || s.rows.Len >= max(cachedRows, blockRows*len(s.ends)) {
		return s.flush()
	}
	return nil
}

func (s *scatterer) flush() error {
	defer s.rows.Clear()
	s.targets, s.ordered = memory.Resize(s.targets, s.rows.Len), memory.Resize(s.ordered, s.rows.Len)
	rest, ends, ordered := s.targets, s.ends, s.ordered
	_ = s.rows.Chunks(func(chunk *vector.Batch) error {
		s.route(chunk, rest[:chunk.Len])
		rest = rest[chunk.Len:]
		return nil
	})
	clear(ends)
	for _, target := range s.targets {
		ends[target+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	for row, target := range s.targets {
		ordered[ends[target]] = int32(row)
		ends[target]++
	}
	return s.cut(ordered, ends[:len(ends)-1])
}

// cut makes a block of each range of the ordered rows. It takes a column at a time, which then stays in the CPU's cache.
func (s *scatterer) cut(ordered, ends []int32) error {
	type part struct {
		partition int
		rows      []int32
		block     *vector.Batch
	}
	var parts []part
	start := int32(0)
	for partition, end := range ends {
		if end > start {
			parts = append(parts, part{partition, ordered[start:end], &vector.Batch{Len: int(end - start), Columns: make([]*vector.Vector, len(s.rows.Columns))}})
		}
		start = end
	}
	for i, column := range s.rows.Columns {
		for _, p := range parts {
			p.block.Columns[i] = column.Clone(p.rows)
		}
	}
	for _, p := range parts {
		if err := s.out.add(p.partition, p.block); err != nil {
			return err
		}
	}
	return nil
}

// concat returns blocks end to end.
func concat(columns []types.Type, blocks []*vector.Batch, crew parallel.Crew) *vector.Batch {
	all := vector.NewBatch(columns)
	for _, block := range blocks {
		all.Len += block.Len
	}
	for i, empty := range all.Columns {
		parts := slices.Grow([]*vector.Vector{empty}, len(blocks))
		for _, block := range blocks {
			parts = append(parts, block.Columns[i])
		}
		all.Columns[i] = vector.Concat(parts, crew)
	}
	return all
}

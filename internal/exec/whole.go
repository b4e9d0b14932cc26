package exec

import (
	"errors"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// blockSource gives the same blocks each time that it is called.
type blockSource func(emit func([]*vector.Batch) error) error

func (s *spool) source(partition int) blockSource {
	return func(emit func([]*vector.Batch) error) error { return s.Read(partition, emit) }
}

// scatterAll sends some rows to their partitions, and seals the spool.
func (s *scatterer) scatterAll(read blockSource) error {
	defer s.release()
	err := read(inChunks(func(batch *vector.Batch) error { return s.write(0, batch) }))
	if err == nil {
		err = s.flush()
	}
	s.out.seal()
	return err
}

// piecing gives an operator some rows as one flat batch or, if they are too many, a range of their keys at a time.
// It is plain data.
type piecing struct {
	columns []types.Type
	op      operator // it is not told the partition
	keys    ordering
	// wholeTies names rows with equal keys, if the operator cannot take them a block at a time.
	wholeTies string
	share     int64
}

// wholePartitions pieces each partition of some blocks.
type wholePartitions struct {
	piecing
	blocks *batches
	// oddAreTies says that the keys within each odd partition are equal.
	oddAreTies bool
}

func (q *Query) sorted(blocks *batches, columns []types.Type, op sorting) *wholePartitions {
	return &wholePartitions{blocks: blocks, columns: columns, op: op, keys: op.ordering, share: q.taskShare()}
}

func (w *wholePartitions) NumPartitions() int { return w.blocks.NumPartitions() }

func (w *wholePartitions) Dependencies() []rdd.Dependency { return []rdd.Dependency{w.blocks.Narrow()} }

func (w *wholePartitions) Open(task *rdd.Task) (reader, error) {
	p, err := w.newPiecer(task)
	if err != nil {
		return nil, err
	}
	blocks, err := w.blocks.Open(task)
	return &wholeReader{reader: blocks, piecer: p, oddAreTies: w.oddAreTies}, err
}

type wholeReader struct {
	reader
	piecer     *piecer
	oddAreTies bool
}

func (r *wholeReader) Compute(partition int, emit func([]*vector.Batch) error) error {
	read := func(blocks func([]*vector.Batch) error) error { return r.reader.Compute(partition, blocks) }
	return r.piecer.run(read, r.oddAreTies && partition%2 == 1, one(emit))
}

// piecer is a piecing at work in one task.
type piecer struct {
	piecing
	task        *rdd.Task
	process     processor
	reservation *memory.Reservation
}

func (p piecing) newPiecer(task *rdd.Task) (*piecer, error) {
	const leastShare = 512 << 10 // Smaller pieces would cost more than they save.
	p.share = max(p.share, leastShare)
	process, err := p.op.start(nil)
	return &piecer{piecing: p, task: task, process: process, reservation: task.Budget().Reserve()}, err
}

var errTooMany = errors.New("the rows are too many for one piece")

// run takes rows whose keys may be known to tie.
func (p *piecer) run(read blockSource, ties bool, emit emitter) error {
	if ties && p.wholeTies == "" {
		return read(each(func(block *vector.Batch) error { return p.process(block, emit) }))
	}
	defer p.reservation.Release()
	all, err := p.load(read, func(need int64) error {
		if need > 2*p.share {
			return errTooMany
		}
		p.reservation.Insist(need)
		return nil
	})
	if errors.Is(err, errTooMany) {
		if p.reservation.Release(); ties || len(p.keys) == 0 {
			return p.runWhole(read, emit)
		}
		return p.cut(read, emit)
	}
	if err != nil || all.Len == 0 {
		return err
	}
	return p.process(all, emit)
}

// load returns all blocks as one, unless reserve refuses the bytes that the operator then needs.
func (p *piecer) load(read blockSource, reserve func(bytes int64) error) (*vector.Batch, error) {
	var blocks []*vector.Batch
	var need int64
	if err := read(func(more []*vector.Batch) error {
		for _, block := range more {
			need += workingBytes(block)
		}
		blocks = append(blocks, more...)
		return reserve(need)
	}); err != nil {
		return nil, err
	}
	return concat(p.columns, blocks, 1), nil
}

// workingBytes is about what it takes to sort a block, and to compute a window on a sorted copy.
func workingBytes(block *vector.Batch) int64 {
	return 2*block.Size() + workingRowBytes*int64(block.Len)
}

const workingRowBytes = 48

func (p *piecer) runWhole(read blockSource, emit emitter) error {
	whole, err := p.task.Budget().HoldWhole(p.task.Context(), p.task, p.wholeTies)
	if err != nil {
		return err
	}
	defer whole.Release()
	all, err := p.load(read, whole.Resize)
	if err != nil {
		return err
	}
	process, err := p.op.start(nil) // Its buffers are too large to keep.
	if err != nil {
		return err
	}
	return process(all, emit)
}

// cut spools the rows by ranges of their keys, and runs each. Ties with a bound are set apart, so each range is smaller.
func (p *piecer) cut(read blockSource, emit emitter) error {
	const mostParts = 256
	var need int64
	sample := newReservoir(p.columns[:len(p.keys)], mostParts*samplesPerRange)
	if err := read(each(func(block *vector.Batch) error {
		need += workingBytes(block)
		sample.add(block)
		return nil
	})); err != nil {
		return err
	}
	ranges := ranging{columns: p.columns, ordering: p.keys, bounds: p.keys.bounds(sample.keys, int(min(2*need/p.share, mostParts)))}
	parts := newSpool(p.task.Budget())
	defer parts.Release()
	err := ranges.newScatterer(p.task.Budget(), parts).scatterAll(read)
	for _, part := range parts.partitions() {
		if err == nil {
			err = p.task.Context().Err()
		}
		if err == nil {
			err = p.run(parts.source(part), part%2 == 1, emit)
		}
	}
	return err
}

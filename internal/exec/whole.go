package exec

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// wholePartitions gives an operator each partition of blocks as one flat batch, unless it is empty.
type wholePartitions struct {
	blocks  *batches
	columns []types.Type
	op      operator // it is not told the partition
	// oddAsTheyCome spares memory for the odd partitions, which the operator can take a block at a time.
	oddAsTheyCome bool
}

func (w *wholePartitions) NumPartitions() int { return w.blocks.NumPartitions() }

func (w *wholePartitions) Dependencies() []rdd.Dependency { return []rdd.Dependency{w.blocks.Narrow()} }

func (w *wholePartitions) Open(task *rdd.Task) (reader, error) {
	process, err := w.op.start(nil)
	if err != nil {
		return nil, err
	}
	blocks, err := w.blocks.Open(task)
	return &wholeReader{reader: blocks, spec: w, process: process, reservation: task.Budget().Reserve()}, err
}

type wholeReader struct {
	reader
	spec        *wholePartitions
	process     processor
	reservation *memory.Reservation
}

func (r *wholeReader) Compute(partition int, emit func([]*vector.Batch) error) error {
	if r.spec.oddAsTheyCome && partition%2 == 1 {
		return r.reader.Compute(partition, each(func(block *vector.Batch) error { return r.process(block, one(emit)) }))
	}
	var blocks []*vector.Batch
	err := r.reader.Compute(partition, func(more []*vector.Batch) error {
		blocks = append(blocks, more...)
		return nil
	})
	if err != nil || len(blocks) == 0 {
		return err
	}
	all := concat(r.spec.columns, blocks)
	const sortingBytesPerRow = 36
	r.reservation.Resize(all.Size() + sortingBytesPerRow*int64(all.Len))
	defer r.reservation.Release()
	return r.process(all, one(emit))
}

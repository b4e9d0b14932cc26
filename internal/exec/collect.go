package exec

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// waveBytes is about how much of a result is computed before its reader gets any.
const waveBytes = 64 << 20

// errEnough stops a partition, or a stream, that has given all the rows that are wanted.
type errEnough struct{ of *limit }

func (errEnough) Error() string { return "the limit is reached" }

// Stream gives emit all rows in order. It runs the partitions in waves, so a
// large result never lies in memory whole, and an error of emit spares the rest.
func (q *Query) Stream(input Rows, emit func(*vector.Batch) error) error {
	return q.stream(input, 4*q.context.DefaultParallelism(), emit)
}

func (q *Query) stream(input Rows, wave int, emit emitter) error {
	if input.RDD.NumPartitions() > wave {
		input.RDD = rdd.Pinned(input.RDD, &rdd.Pin{})
	}
	for next, count := 0, input.RDD.NumPartitions(); next < count; {
		var partitions []int
		for ; next < count && len(partitions) < wave; next++ {
			partitions = append(partitions, next)
		}
		bytes, err := q.streamWave(input, partitions, emit)
		if err != nil {
			return err
		}
		wave = max(int(min(4, waveBytes/float64(bytes+1))*float64(wave)), q.context.DefaultParallelism())
	}
	return nil
}

// runWave runs some partitions. It may give emit the first rows meanwhile, and then returns how many.
func (q *Query) runWave(input Rows, partitions []int, emit emitter) (outputs []rdd.MapOutput[*vector.Batch], given int64, err error) {
	store := storing{input.types()}
	if partitions[0] > 0 {
		outputs, err = input.RDD.Consume(q.ctx, partitions, shuffler{filler: store})
		return outputs, 0, err
	}
	ctx, cancel := context.WithCancel(q.ctx)
	first, ended := &preview{ready: make(chan []*vector.Batch, 1)}, make(chan struct{})
	var results []rdd.MapOutput[*vector.Batch]
	var failure error
	go func() {
		defer close(ended)
		results, failure = input.RDD.Consume(ctx, partitions, shuffler{filler: previewing{store, first}})
	}()
	defer func() {
		cancel()
		<-ended
		outputs, err = results, cmp.Or(err, failure)
	}()
	select {
	case <-ended:
	case blocks := <-first.ready:
		for _, block := range blocks {
			if err := emit(block); err != nil {
				return nil, 0, err
			}
			given += int64(block.Len)
		}
		<-ended
	}
	return nil, given, nil
}

func (q *Query) streamWave(input Rows, partitions []int, emit emitter) (bytes int64, err error) {
	outputs, given, err := q.runWave(input, partitions, emit)
	if given > 0 {
		emit = (&limit{offset: given, count: math.MaxInt64}).limited(emit)
	}
	holders := map[int]*spool{}
	for _, output := range outputs {
		defer output.Release()
		for _, partition := range output.(*spool).partitions() {
			holders[partition] = output.(*spool)
		}
	}
	for _, partition := range slices.Sorted(maps.Keys(holders)) {
		if err == nil {
			bytes, err = bytes+holders[partition].Bytes(partition), holders[partition].Read(partition, inChunks(emit))
		}
	}
	return bytes, err
}

// Head returns the first rows, at most count, and computes few more.
func (q *Query) Head(input Rows, count int64) (*vector.Batch, error) {
	return q.head(input, count, math.MaxInt64)
}

// head fails with errTooMany once the rows take more than some bytes.
func (q *Query) head(input Rows, count, mostBytes int64) (*vector.Batch, error) {
	head, first := vector.NewBatch(input.types()), &limit{input: input.RDD, count: count, eachPartition: true}
	err := q.stream(q.rows(first, input.Columns), q.context.DefaultParallelism(), first.limited(func(batch *vector.Batch) error {
		if head.Append(batch, nil); head.Size() > mostBytes {
			return errTooMany
		}
		return nil
	}))
	return head, first.unlessEnough(err)
}

// Limit skips offset rows and keeps the next count, or all the rest if count is negative.
func (q *Query) Limit(input Rows, count, offset int64) (Rows, error) {
	if count < 0 || count > math.MaxInt64-offset {
		count = math.MaxInt64 - offset
	}
	// A few rows are sought on all cores. Many stream through one task, which holds none of them.
	if count+offset <= partitionRows && input.RDD.NumPartitions() > 1 {
		switch head, err := q.head(input, count+offset, q.context.Budget().MostWhole()/4); {
		case err == nil:
			input = q.Local(head, input.Columns)
		case !errors.Is(err, errTooMany):
			return Rows{}, err
		}
	}
	return q.rows(&limit{input: input.RDD, count: count, offset: offset}, input.Columns), nil
}

// limit applies to each partition of its input, or to all of them as one.
type limit struct {
	input         *batches
	count, offset int64
	eachPartition bool
}

func (l *limit) NumPartitions() int {
	if l.eachPartition {
		return l.input.NumPartitions()
	}
	return 1
}

func (l *limit) Dependencies() []rdd.Dependency {
	if l.eachPartition {
		return []rdd.Dependency{l.input.Narrow()}
	}
	return []rdd.Dependency{l.input.Reads()}
}

func (l *limit) Open(task *rdd.Task) (reader, error) {
	input, err := l.input.Open(task)
	return &limitReader{reader: input, limit: l}, err
}

// limited returns an emit that passes on the wanted rows, and then fails with errEnough.
func (l *limit) limited(emit emitter) emitter {
	var part vector.Batch
	skip, left := l.offset, l.count
	return func(batch *vector.Batch) (err error) {
		start := min(skip, int64(batch.Len))
		n := min(left, int64(batch.Len)-start)
		if skip, left = skip-start, left-n; n == int64(batch.Len) {
			err = emit(batch)
		} else if n > 0 {
			err = emit(part.Gather(batch, vector.AllRows(batch.Len)[start:start+n]))
		}
		if err == nil && left == 0 {
			return errEnough{l}
		}
		return err
	}
}

func (l *limit) unlessEnough(err error) error {
	if errors.Is(err, errEnough{l}) {
		return nil
	}
	return err
}

type limitReader struct {
	reader
	limit *limit
}

func (r *limitReader) Compute(partition int, emit func([]*vector.Batch) error) (err error) {
	end := partition + 1
	if !r.limit.eachPartition {
		end = r.limit.input.NumPartitions()
	}
	for limited := each(r.limit.limited(one(emit))); err == nil && partition < end; partition++ {
		err = r.reader.Compute(partition, limited)
	}
	return r.limit.unlessEnough(err)
}

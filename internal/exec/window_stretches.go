package exec

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/internal/window"
	"github.com/gosql/gosql/rdd"
)

// stretching cuts sorted rows into stretches of one length, each with a margin on both sides.
type stretching struct{ total, length, margin int64 }

func (s stretching) count() int { return int((s.total + s.length - 1) / s.length) }

// bounds returns the positions of a stretch's first row and of the one after its last, with some margin.
func (s stretching) bounds(stretch int, margin int64) (start, end int64) {
	return max(int64(stretch)*s.length-margin, 0), min(int64(stretch+1)*s.length+margin, s.total)
}

// windowInStretches computes windows whose partitions are large. It sorts all rows, and cuts them into stretches.
// A first pass sums up each stretch for its neighbors, so that the second can compute each by itself.
func (q *Query) windowInStretches(stored *blockShuffle, columns []*expr.Column, w *windowing, reach int64, output []*expr.Column) (Rows, error) {
	sorted, blocks := q.read(stored, columns), stored.RDD()
	bytes, err := q.run(stored)
	if len(w.ordering) > 0 && err == nil {
		var ranges *wholePartitions
		all := sorting{ordering: w.ordering, limit: unlimited, output: positionsOf(columns, columns)}
		if ranges, err = q.sortStored(stored, columns, all); err == nil {
			sorted.RDD, blocks = rdd.New(q.context, ranges), ranges.blocks
		}
	}
	if err != nil {
		return Rows{}, err
	}
	counts, err := q.context.RunJob(q.ctx, blocks, nil, countRows)
	if err != nil {
		return Rows{}, err
	}
	cutter := stretchCutter{}
	for _, count := range counts {
		cutter.starts, cutter.total = append(cutter.starts, cutter.total), cutter.total+count
	}
	cutter.margin = reach + 1
	cutter.length = max(int64(float64(q.sortedBytes())/float64(bytes)*float64(cutter.total)), 4*cutter.margin, cutter.total/mostRanges)
	source := &stretches{shuffled: shuffled{q.shuffle(sorted, cutter.count(), cutter)}, stretching: cutter.stretching, windowing: w, columns: sorted.types()}
	summaries, err := q.context.RunJob(q.ctx, rdd.New(q.context, &stretchSummaries{source}), nil, onlyElement)
	if err != nil {
		return Rows{}, err
	}
	beyond := make([][2]window.Beyond, len(summaries))
	for i := 1; i < len(beyond); i++ {
		back := len(beyond) - 1 - i
		beyond[i][0], beyond[back][1] = summaries[i-1][0], summaries[back+1][1]
		beyond[i][0].Extend(beyond[i-1][0], w.calls)
		beyond[back][1].Extend(beyond[back+1][1], w.calls)
	}
	return q.rows(&stretchResults{source, q.broadcast(beyond)}, output), nil
}

func countRows(blocks *rdd.Partition[*vector.Batch]) (rows int64, _ error) {
	for block := range blocks.All() {
		rows += int64(block.Len)
	}
	return rows, nil
}

func onlyElement(p *rdd.Partition[[2]window.Beyond]) ([2]window.Beyond, error) {
	return slices.Collect(p.All())[0], nil
}

// stretchCutter sends rows to each stretch that has them, in blocks whose extra last column holds their position.
type stretchCutter struct {
	stretching
	starts []int64 // of each partition
}

func (c stretchCutter) open(_ *rdd.Task, out *spool) (filling, error) {
	return &stretchCutting{stretchCutter: c, out: out, partition: -1}, nil
}

type stretchCutting struct {
	stretchCutter
	out       *spool
	partition int
	position  int64
}

func (c *stretchCutting) write(partition int, batch *vector.Batch) error {
	if partition != c.partition {
		c.partition, c.position = partition, c.starts[partition]
	}
	first := c.position
	c.position += int64(batch.Len)
	for stretch := int(max(first-c.margin, 0) / c.length); stretch < c.count(); stretch++ {
		start, end := c.bounds(stretch, c.margin)
		if start, end = max(start, first), min(end, c.position); start >= end {
			break
		}
		block := batch.Clone(vector.AllRows(batch.Len)[start-first : end-first])
		block.Columns = append(block.Columns, vector.Of(types.Long, start))
		if err := c.out.add(stretch, block); err != nil {
			return err
		}
	}
	return nil
}

func (*stretchCutting) flush() error { return nil }
func (*stretchCutting) release()     {}

type stretches struct {
	shuffled
	stretching
	*windowing
	columns []types.Type
}

// load returns a stretch with its margins, and the position of the first of those rows.
func (s *stretches) load(task *rdd.Task, stretch int) (*vector.Batch, int64, error) {
	var blocks []*vector.Batch
	err := s.shuffle.Read(task, stretch, func(more []*vector.Batch) error {
		blocks = append(blocks, more...)
		return nil
	})
	position := func(block *vector.Batch) int64 { return block.Columns[len(s.columns)].Int(0) }
	slices.SortFunc(blocks, func(a, b *vector.Batch) int { return cmp.Compare(position(a), position(b)) })
	start, _ := s.bounds(stretch, s.margin)
	return concat(s.columns, blocks), start, err
}

// stretchSummaries has, for each stretch, what lies before the next one and after the one before.
type stretchSummaries struct{ *stretches }

func (s *stretchSummaries) Open(task *rdd.Task) (rdd.Reader[[2]window.Beyond], error) {
	return rdd.ComputeFunc[[2]window.Beyond](func(stretch int, emit func([][2]window.Beyond) error) error {
		all, start, err := s.load(task, stretch)
		if err != nil {
			return err
		}
		var beyond [2]window.Beyond
		rows, inputs := s.rowsOf(all)
		rows.Place(start, beyond)
		if next, _ := s.bounds(stretch+1, s.margin); stretch+1 < s.count() {
			beyond[0] = rows.Summarize(s.calls, inputs, int32(next-start), 0)
		}
		if _, end := s.bounds(stretch-1, s.margin); stretch > 0 {
			beyond[1] = rows.Summarize(s.calls, inputs, int32(end-1-start), 1)
		}
		return emit([][2]window.Beyond{beyond})
	}), nil
}

type stretchResults struct {
	*stretches
	beyond *rdd.Broadcast[[][2]window.Beyond]
}

func (s *stretchResults) Open(task *rdd.Task) (reader, error) {
	var own vector.Batch
	return computeFunc(func(stretch int, emit emitter) error {
		all, first, err := s.load(task, stretch)
		if err != nil {
			return err
		}
		rows, inputs := s.rowsOf(all)
		rows.Place(first, s.beyond.Value()[stretch])
		results, err := s.results(all, rows, inputs)
		start, end := s.bounds(stretch, 0)
		for some := range slices.Chunk(vector.AllRows(all.Len)[start-first:end-first], vector.BatchRows) {
			if err == nil {
				err = emit(own.Gather(results, some))
			}
		}
		return err
	}), nil
}

package exec

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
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
func (q *Query) windowInStretches(stored *blockShuffle, columns []*expr.Column, w *windowing, output []*expr.Column) (Rows, error) {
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
	// Positions and summaries come from jobs of their own, so they fit only the very same rows.
	var counted, summarized rdd.Pin
	sorted.RDD = rdd.Pinned(sorted.RDD, &counted)
	counts, err := q.context.RunJob(q.ctx, rdd.Pinned(blocks, &counted), nil, countRows)
	if err != nil {
		return Rows{}, err
	}
	cutter := stretchCutter{}
	for _, count := range counts {
		cutter.starts, cutter.total = append(cutter.starts, cutter.total), cutter.total+count
	}
	cutter.margin = min(w.reach(), cutter.total) + 1
	rowBytes := bytes/cutter.total + workingRowBytes/4
	cutter.length = max(q.stretchBytes(w, bytes)/rowBytes, min(4*cutter.margin, max(cutter.margin, 1<<16)))
	cut := q.shuffle(sorted, cutter.count(), cutter)
	source := &stretches{shuffled: shuffled{cut}, stretching: cutter.stretching, windowing: w, columns: sorted.types(), share: q.taskShare()}
	summaries, err := q.context.RunJob(q.ctx, rdd.Pinned(rdd.New(q.context, &stretchSummaries{source}), &summarized), nil, onlyElement)
	if err != nil {
		return Rows{}, err
	}
	beyond := make([][2]window.Beyond, len(summaries))
	var held int64
	for i := 1; i < len(beyond); i++ {
		back := len(beyond) - 1 - i
		beyond[i][0], beyond[back][1] = summaries[i-1][0], summaries[back+1][1]
		beyond[i][0].Extend(beyond[i-1][0], w.calls, 0)
		beyond[back][1].Extend(beyond[back+1][1], w.calls, 1)
		if held += beyond[i][0].Size() + beyond[back][1].Size(); held > q.context.Budget().MostWhole()/2 {
			return Rows{}, q.context.Budget().ErrTooLarge(collectedValues)
		}
	}
	return Rows{RDD: rdd.Pinned(rdd.New(q.context, &stretchResults{source, q.broadcast(beyond)}), &summarized), Columns: output}, nil
}

const collectedValues = "the values that a function collects from a window partition"

// stretchBytes keeps stretches in the CPU's cache, unless they would be very many or each needs much of the others.
func (q *Query) stretchBytes(w *windowing, total int64) int64 {
	const manyStretches, leastBytes = 4096, 16 << 10
	most := max(q.taskShare()/4, leastBytes)
	if w.seeks() || slices.ContainsFunc(w.calls, (*window.Call).SummarizesInLists) {
		return min(most, 256<<20)
	}
	return min(max(mostSortedBytes, total/manyStretches), most)
}

func countRows(blocks *rdd.Partition[*vector.Batch]) (rows int64, _ error) {
	for block := range blocks.All() {
		rows += int64(block.Len)
	}
	return rows, nil
}

// onlyElement gets none from a partition that fails, whose error the job reports.
func onlyElement(p *rdd.Partition[[2]window.Beyond]) (only [2]window.Beyond, _ error) {
	for only = range p.All() {
		continue
	}
	return only, nil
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
	share   int64
}

// loader holds neighboring stretches for one task.
type loader struct {
	*stretches
	task        *rdd.Task
	reservation *memory.Reservation
	whole       *memory.Whole // set once they are more than the task's share
}

func (s *stretches) newLoader(task *rdd.Task) *loader {
	return &loader{stretches: s, task: task, reservation: task.Budget().Reserve()}
}

func (l *loader) reserve(bytes int64) (err error) {
	if l.whole == nil && bytes > 2*l.share {
		l.reservation.Release()
		l.whole, err = l.task.Budget().HoldWhole(l.task.Context(), l.task, "the rows of one window frame")
	}
	if l.whole != nil {
		return l.whole.Resize(bytes)
	}
	l.reservation.Insist(bytes)
	return err
}

func (l *loader) release() {
	if l.reservation.Release(); l.whole != nil {
		l.whole.Release()
	}
}

// load returns the stretches from first to last with their outer margins, and the position of the first of those rows.
func (l *loader) load(first, last int) (all *vector.Batch, start int64, err error) {
	var blocks []*vector.Batch
	var need int64
	for stretch := first; stretch <= last; stretch++ {
		if err := l.shuffle.Read(l.task, stretch, each(func(block *vector.Batch) error {
			blocks, need = append(blocks, block), need+workingBytes(block)
			return l.reserve(need)
		})); err != nil {
			return nil, 0, err
		}
	}
	position := func(block *vector.Batch) int64 { return block.Columns[len(l.columns)].Int(0) }
	slices.SortFunc(blocks, func(a, b *vector.Batch) int { return cmp.Compare(position(a), position(b)) })
	start, _ = l.bounds(first, l.margin)
	next := start
	for i, block := range blocks {
		// Inner margins bring some rows twice.
		if known := min(next-position(block), int64(block.Len)); known > 0 {
			blocks[i] = leading(block, len(l.columns)).Clone(vector.AllRows(block.Len)[known:])
		}
		next += int64(blocks[i].Len)
	}
	return concat(l.columns, blocks, 1), start, nil
}

// stretchSummaries has, for each stretch, what lies before the next one and after the one before.
type stretchSummaries struct{ *stretches }

func (s *stretchSummaries) Open(task *rdd.Task) (rdd.Reader[[2]window.Beyond], error) {
	return rdd.ComputeFunc[[2]window.Beyond](func(stretch int, emit func([][2]window.Beyond) error) error {
		held := s.newLoader(task)
		defer held.release()
		all, start, err := held.load(stretch, stretch)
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
		if (beyond[0].Size()+beyond[1].Size())*int64(s.count()) > task.Budget().MostWhole()/2 {
			return task.Budget().ErrTooLarge(collectedValues)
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
		held := s.newLoader(task)
		defer held.release()
		results, first, err := s.compute(held, stretch)
		if err != nil {
			return err
		}
		start, end := s.bounds(stretch, 0)
		for some := range slices.Chunk(vector.AllRows(results.Len)[start-first:end-first], vector.BatchRows) {
			if err == nil {
				err = emit(own.Gather(results, some))
			}
		}
		return err
	}), nil
}

// compute loads ever more of a stretch's neighbors, until they enclose its frames.
// It returns results for all of them, of which only its own count, and the position of the first.
func (s *stretchResults) compute(held *loader, stretch int) (*vector.Batch, int64, error) {
	start, end := s.bounds(stretch, 0)
	for low, high := stretch, stretch; ; {
		all, first, err := held.load(low, high)
		if err != nil {
			return nil, 0, err
		}
		rows, inputs := s.rowsOf(all)
		rows.Place(first, [2]window.Beyond{s.beyond.Value()[low][0], s.beyond.Value()[high][1]})
		var back, on bool
		for i, call := range s.calls {
			if call.Seeks() {
				sides := rows.Escapes(call, inputs[i], int(start-first), int(end-first))
				back, on = back || sides[0], on || sides[1]
			}
		}
		if !back && !on {
			results, err := s.results(all, rows, inputs)
			return results, first, err
		}
		low, high = max(low-vector.Bit(back)*((stretch-low)/2+1), 0), min(high+vector.Bit(on)*((high-stretch)/2+1), s.count()-1)
	}
}

package exec

import (
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// MostTopRows is the largest count that Top takes.
const MostTopRows = 1 << 16

// Top returns the first count rows in order, at least 1, and perhaps more after them. Each task keeps only its own best.
func (q *Query) Top(input Rows, keys []expr.SortKey, count int, output []*expr.Column) Rows {
	input, op := q.withSortKeys(input, keys, output)
	op.limit = count
	best := q.shuffle(input, 1, top{columns: input.types(), ordering: op.ordering, count: count, mostBytes: max(q.taskShare(), 1<<20)})
	return q.rows(q.sorted(best.RDD(), input.types(), op), output)
}

type top struct {
	columns  []types.Type
	ordering ordering
	count    int
	// mostBytes of rows are all that a task holds. It passes on the best of them, and begins anew.
	mostBytes int64
}

func (t top) open(task *rdd.Task, out *spool) (filling, error) {
	return &topRows{top: t, out: out, best: vector.NewBatch(t.columns), sorter: sorter{ordering: t.ordering}, reservation: task.Budget().Reserve()}, nil
}

type topRows struct {
	top
	out         *spool
	best        *vector.Batch
	full        bool // best begins with count rows in order, so no row after the last of them can win
	sorter      sorter
	reservation *memory.Reservation
	flattener   vector.Flattener
	rows        []int32
	entries     []radix.Entry
}

func (t *topRows) write(_ int, batch *vector.Batch) (err error) {
	var rows []int32
	if t.full {
		keys := &vector.Batch{Len: batch.Len, Columns: t.flattener.Flatten(batch.Columns[:len(t.ordering)])}
		worst := []radix.Entry{{Row: int32(t.count - 1)}}
		t.ordering[0].fillWords(worst, t.best.Columns[0], 0)
		t.rows = memory.Resize(t.rows, batch.Len)
		rows = t.rows[:0]
		for row, entry := range t.ordering[0].firstWords(&t.entries, keys.Columns[0]) {
			if entry.Word < worst[0].Word || entry.Word == worst[0].Word && t.ordering.compare(0, keys, row, t.best, t.count-1) < 0 {
				rows = append(rows, int32(row))
			}
		}
	}
	if t.best.Append(batch, rows); t.best.Len >= 2*t.count+64 {
		t.trim()
	}
	if t.reservation.Insist(t.best.Size()); t.reservation.Bytes() > t.mostBytes {
		if t.trim(); t.best.Size() > t.mostBytes/2 {
			err = t.out.add(0, t.best)
			t.best, t.full = vector.NewBatch(t.columns), false
		}
	}
	return err
}

func (t *topRows) trim() {
	t.full = t.best.Len >= t.count
	t.best = t.best.Clone(t.sorter.sort(t.best)[:min(t.count, t.best.Len)])
}

func (t *topRows) flush() error {
	if t.best.Len == 0 {
		return nil
	}
	t.trim()
	return t.out.add(0, t.best)
}

func (t *topRows) release() { t.reservation.Release() }

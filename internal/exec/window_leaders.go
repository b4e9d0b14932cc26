package exec

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/vector"
)

// MostLeaders is the greatest rank that Leaders takes.
const MostLeaders = 1000

// Leaders says that only the first rows of each window partition are wanted. The zero value wants all.
type Leaders struct {
	Rank  int  // the last that is wanted
	Dense bool // rows that tie count once
}

// contenders drops, before the shuffle, rows that cannot be leaders: enough others have come that precede them.
// It takes the partition keys and then the first sort key.
type contenders struct {
	Leaders
	columns   []*expr.Column
	keys      int
	direction direction
	mostBytes int64
	// alone keeps a partition's rows from depending on what else its task reads, since it may be computed again.
	alone bool
}

func (q *Query) keepContenders(input Rows, w *windowing, wanted Leaders) Rows {
	const cachedBytes = 8 << 20
	return q.transform(input, &contenders{
		Leaders: wanted, columns: input.Columns, keys: w.partitionKeys, direction: w.ordering[w.partitionKeys],
		mostBytes: min(q.taskShare()/2, cachedBytes), alone: !q.context.Shape().InProcess,
	}, input.Columns)
}

func (c *contenders) start(partition *int) (processor, error) {
	output, board, last := newAssembler(c.columns, c.columns, nil), c.newBoard(), *partition
	return func(batch *vector.Batch, emit emitter) error {
		if c.alone && *partition != last {
			board, last = c.newBoard(), *partition
		}
		if board == nil {
			return emit(batch)
		}
		rows, pays := board.admit(batch)
		if !pays {
			board = nil
		}
		if len(rows) == 0 {
			return nil
		}
		return emit(output.subset(batch, rows))
	}, nil
}

// leaderboard has the least sort words so far of each window partition.
type leaderboard struct {
	*contenders
	grouper        *hashtable.Grouper // nil without keys
	best           []uint64           // Rank of them for each, ascending
	seen, admitted int

	flat      vector.Vector
	entries   []radix.Entry
	ids, rows []int32
}

func (c *contenders) newBoard() *leaderboard {
	b := &leaderboard{contenders: c}
	if c.keys > 0 {
		b.grouper = hashtable.NewGrouper(expr.Types(c.columns[:c.keys]))
	} else {
		b.ids = make([]int32, vector.BatchRows)
	}
	return b
}

// admit returns the rows that may be leaders, and whether the board is worth keeping.
func (b *leaderboard) admit(batch *vector.Batch) (rows []int32, pays bool) {
	const trialRows = 1 << 20
	words := b.Rank
	if b.grouper != nil {
		b.ids = b.grouper.Assign(batch.Columns[:b.keys])
		if words *= b.grouper.Keys().Len; 8*int64(words)+b.grouper.Size() > b.mostBytes {
			return vector.AllRows(batch.Len), false
		}
	}
	for len(b.best) < words {
		b.best = append(b.best, math.MaxUint64)
	}
	b.rows = memory.Resize(b.rows, batch.Len)
	rows = b.rows[:0]
	for _, entry := range b.direction.firstWords(&b.entries, batch.Columns[b.keys].Flat(&b.flat)) {
		best := b.best[int(b.ids[entry.Row])*b.Rank:][:b.Rank]
		if entry.Word > best[len(best)-1] {
			continue
		}
		rows = append(rows, entry.Row)
		if entry.Word == best[len(best)-1] {
			continue
		}
		if at, ties := slices.BinarySearch(best, entry.Word); !ties || !b.Dense {
			copy(best[at+1:], best[at:])
			best[at] = entry.Word
		}
	}
	b.seen, b.admitted = b.seen+batch.Len, b.admitted+len(rows)
	return rows, b.seen < trialRows || 4*b.admitted < 3*b.seen
}

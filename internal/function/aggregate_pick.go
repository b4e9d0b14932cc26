package function

import (
	"math"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func pickingAggregates() []Aggregate {
	const pairs = " FROM VALUES ('a', 10), ('b', 30), ('c', 20) AS t(x, y)"
	return []Aggregate{
		byPosition("first", "The value of the first row or, if the second argument is true, the first that is not NULL.", Example{"first(x, true)" + overSample, "1"}, -1, "first_value"),
		byPosition("last", "The value of the last row or, if the second argument is true, the last that is not NULL.", Example{"last(x)" + overSample, "2"}, 1, "last_value"),
		byPosition("any_value", "Like `first`.", Example{"any_value(x, true)" + overSample, "1"}, -1),
		byKey("min_by", "The first argument in the row where the second is least.", Example{"min_by(x, y)" + pairs, "a"}, -1),
		byKey("max_by", "The first argument in the row where the second is greatest.", Example{"max_by(x, y)" + pairs, "b"}, 1),
	}
}

func byPosition(name, doc string, example Example, prefer int, aliases ...string) Aggregate {
	return Aggregate{
		Name: name, Aliases: aliases, Doc: doc, Examples: []Example{example},
		Resolve: checked(1, 2, givesFirst, exactly(1, types.Boolean), constant(1)), Prepare: keepConstants(1),
		OrderSensitive: true, SeesNulls: true, IgnoresDuplicates: true,
		New: func(c *Call) Accumulator {
			p := newPicker([]types.Type{c.Result, types.Long}, []int{0, len(c.Args)}, rank{1, prefer})
			if c.flag(0) {
				p.required = 0
			}
			return p
		},
	}
}

func byKey(name, doc string, example Example, prefer int) Aggregate {
	return Aggregate{
		Name: name, Doc: doc, Examples: []Example{example},
		Resolve:        checked(2, 2, givesFirst, func(s Site) error { return s.orderable(s.Args[1]) }),
		OrderSensitive: true, SeesNulls: true, IgnoresDuplicates: true,
		New: func(c *Call) Accumulator { // Of rows that tie, Spark keeps the last.
			return newPicker([]types.Type{c.Result, c.Args[1], types.Long}, []int{0, 1, 2}, rank{1, prefer}, rank{2, 1})
		},
	}
}

// rank says that a row is better if one of its columns compares so to another's.
type rank struct{ column, prefer int }

// picker keeps the best row of each group, whose first column is the result.
type picker struct {
	sources    []int // the argument behind each column
	ranks      []rank
	required   int // a row in which this column is NULL does not count
	contending vector.Bitmap
	pool       *vector.Batch // NULLs, then every row that was kept
	// kept holds rows of the pool. Within a merge, it holds the complement of a row that has yet to be copied.
	kept, changed, winners []int32
	// scores has the score of each group's best row, which spares most rows a comparison.
	scores, incoming []int64
	columns          []*vector.Vector
	out              vector.Batch
}

func newPicker(columns []types.Type, sources []int, ranks ...rank) *picker {
	return &picker{sources: sources, ranks: ranks, required: ranks[0].column, pool: nullRow(columns)}
}

func nullRow(columns []types.Type) *vector.Batch {
	row := &vector.Batch{Len: 1}
	for _, t := range columns {
		row.Columns = append(row.Columns, vector.Nulls(t, 1))
	}
	return row
}

func (p *picker) Resize(n int) {
	p.kept, p.scores = resized(p.kept, n), resized(p.scores, n)
	p.dropReplaced(n == 0)
}

func (p *picker) dropReplaced(always bool) {
	if !always && p.pool.Len <= 2*len(p.kept)+vector.BatchRows {
		return
	}
	pool := p.pool.Clone([]int32{0})
	pool.Append(p.pool, memory.Resize(p.kept, len(p.kept)))
	for group, row := range p.kept {
		p.kept[group] = min(row, 1) * int32(group+1)
	}
	p.pool = pool
}

func (p *picker) Size() int64 { return 4*int64(cap(p.kept)) + 8*int64(cap(p.scores)) + p.pool.Size() }

func (p *picker) Update(groups []int32, args []*vector.Vector) {
	p.columns = p.columns[:0]
	for _, source := range p.sources {
		p.columns = append(p.columns, args[source])
	}
	p.Merge(groups, p.columns)
}

func (p *picker) Merge(groups []int32, rows []*vector.Vector) {
	p.changed, p.winners = p.changed[:0], p.winners[:0]
	valid := rows[p.required].Valid
	if len(p.ranks) == 1 && p.ranks[0].column == p.required && rows[p.required].Layout == vector.Views {
		valid = p.contenders(groups, rows[p.required])
	}
	scores := p.score(rows[p.ranks[0].column])
	for i, group := range groups {
		if !valid.Allows(int32(i)) {
			continue
		}
		kept, score := p.kept[group], scores[i]
		if kept != 0 && (score < p.scores[group] || score == p.scores[group] && !p.beatsKept(rows, i, kept)) {
			continue
		}
		if p.kept[group], p.scores[group] = ^int32(i), score; kept >= 0 {
			p.changed = append(p.changed, group)
		}
	}
	if len(p.changed) == 0 {
		return
	}
	for i, group := range p.changed {
		p.winners, p.kept[group] = append(p.winners, ^p.kept[group]), int32(p.pool.Len+i)
	}
	p.pool.Append(&vector.Batch{Len: len(groups), Columns: rows}, p.winners)
	p.dropReplaced(false)
}

// contenders marks the strings that beat what their groups kept before this batch. Once a group has seen some rows, few do.
func (p *picker) contenders(groups []int32, texts *vector.Vector) vector.Bitmap {
	pool, prefer := p.pool.Columns[p.required], p.ranks[0].prefer
	views, keptViews := texts.Values[vector.View](), pool.Values[vector.View]()
	p.contending = memory.Extend(p.contending[:0], vector.Words(len(groups)))
	for i, group := range groups {
		if kept := p.kept[group]; texts.Valid.Allows(int32(i)) && (kept == 0 || prefer*vector.CompareViews(&views[i], texts.Buffers, &keptViews[kept], pool.Buffers) > 0) {
			p.contending.Set(i)
		}
	}
	return p.contending
}

// score returns numbers that never fall as values of the first rank get better. Values that are no numbers all get the same.
func (p *picker) score(values *vector.Vector) []int64 {
	p.incoming = memory.Resize(p.incoming, values.Len)
	scores := p.incoming
	switch values.Layout {
	case vector.Int8s, vector.Int16s, vector.Int32s, vector.Int64s:
		copy(scores, values.Int64s(&scores))
	case vector.Float64s:
		for i, value := range values.Values[float64]() {
			scores[i] = int64(vector.OrderedBits(value)) ^ math.MinInt64
		}
	case vector.Int128s:
		for i, value := range values.Values[decimal.Int128]() {
			if narrow, fits := value.Int64(); fits {
				scores[i] = narrow
			} else {
				scores[i] = value.Hi>>63 ^ math.MaxInt64
			}
		}
	default:
		clear(scores)
		return scores
	}
	for i := 0; p.ranks[0].prefer < 0 && i < len(scores); i++ {
		scores[i] = ^scores[i]
	}
	return scores
}

func (p *picker) beatsKept(rows []*vector.Vector, i int, kept int32) bool {
	others, j := p.pool.Columns, int(kept)
	if kept < 0 {
		others, j = rows, int(^kept)
	}
	for _, r := range p.ranks {
		if order := vector.Compare(rows[r.column], i, others[r.column], j); order != 0 {
			return order*r.prefer > 0
		}
	}
	return false
}

func (p *picker) State(start, end int) []*vector.Vector {
	return p.out.Gather(p.pool, p.kept[start:end]).Columns
}

func (p *picker) Result(start, end int) (*vector.Vector, error) { return p.State(start, end)[0], nil }

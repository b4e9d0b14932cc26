package function

import (
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// finisher sets one row of a result from the rows of a pool that its group has. It may reorder those.
type finisher func(out *vector.Vector, row int, pool []*vector.Vector, members []int32) error

// collector holds every row of each group, for a function that needs them all at once.
type collector struct {
	result  types.Type
	sources []int // the argument behind each column
	finish  finisher
	pool    *vector.Batch
	// tally, if set, keeps the pool to one row a value, whose second column counts it.
	tally   *hashtable.Grouper
	numbers *vector.Vector // of groups, as a dictionary for the tally

	groups int
	owners []int32 // the group of each row of the pool
	// sorted lists the rows by group, and ends says where each group's end. Both are made when they are needed.
	sorted, ends []int32

	members, taken, arrived []int32
	incoming, fresh         vector.Batch
	keys                    vector.Vector
	out                     vector.Vector
}

// newCollector keeps the given arguments. The one after the last is the row's position.
func newCollector(c *Call, finish finisher, sources ...int) *collector {
	columns := make([]types.Type, len(sources))
	for i, source := range sources {
		if columns[i] = types.Long; source < len(c.Args) {
			columns[i] = c.Args[source]
		}
	}
	return &collector{result: c.Result, sources: sources, finish: finish, pool: vector.NewBatch(columns)}
}

// newTally keeps each value of the first argument once, with its count.
func newTally(c *Call, finish finisher) *collector {
	tally := newCollector(c, finish, 0, len(c.Args))
	tally.sources, tally.tally = tally.sources[:1], hashtable.NewGrouper([]types.Type{types.Int, c.Args[0]})
	return tally
}

func (c *collector) Resize(n int) {
	if c.groups, c.ends = n, c.ends[:0]; n > 0 {
		return
	}
	c.pool.Clear()
	if c.owners = c.owners[:0]; c.tally != nil {
		c.tally.Clear()
	}
}

func (c *collector) Size() int64 {
	size := 4*int64(c.groups) + 8*int64(cap(c.owners)) + c.pool.Size()
	if c.tally != nil {
		size += c.tally.Size() + 8*int64(c.groups)
	}
	return size
}

func (c *collector) Update(groups []int32, args []*vector.Vector) {
	c.incoming.Len, c.incoming.Columns = len(groups), c.incoming.Columns[:0]
	for _, source := range c.sources {
		c.incoming.Columns = append(c.incoming.Columns, args[source])
	}
	c.add(groups, &c.incoming)
}

func (c *collector) add(groups []int32, rows *vector.Batch) {
	if c.tally != nil {
		groups = c.count(groups, rows)
	} else {
		c.pool.Append(rows, nil)
	}
	first := len(c.owners)
	c.owners, c.ends = memory.Extend(c.owners, first+len(groups)), c.ends[:0]
	copy(c.owners[first:], groups)
}

// count returns the groups of the values that are new to the pool.
func (c *collector) count(groups []int32, rows *vector.Batch) []int32 {
	if c.numbers == nil || c.numbers.Len < c.groups {
		c.numbers = vector.Of(types.Int, vector.AllRows(2*c.groups-1)...)
		c.numbers.ID = vector.NewID()
	}
	entries, keys := c.tally.Assign([]*vector.Vector{c.keys.SetDictionary(c.numbers, groups), rows.Columns[0]}), c.tally.Keys()
	known, counts := c.pool.Len, c.pool.Columns[1]
	if c.members = appendSpan(c.members[:0], vector.Span{Start: int32(known), Len: int32(keys.Len - known)}); len(c.members) > 0 {
		c.pool.Columns[0].Append(keys.Columns[1], c.members)
		counts.Grow(len(c.members))
		clear(counts.Values[int64]()[known:])
		c.pool.Len = keys.Len
	}
	for i, entry := range entries {
		if len(rows.Columns) > 1 {
			counts.Values[int64]()[entry] += rows.Columns[1].Values[int64]()[i]
		} else {
			counts.Values[int64]()[entry]++
		}
	}
	return keys.Columns[0].Values[int32]()[known:]
}

func (c *collector) Merge(groups []int32, state []*vector.Vector) {
	entries := state[0].Children[0]
	rows, arrived := memory.Resize(c.taken, vector.BatchRows), memory.Resize(c.arrived, vector.BatchRows)
	c.taken, c.arrived = rows, arrived
	n := 0
	flush := func() {
		if n > 0 {
			c.add(arrived[:n], c.fresh.Gather(&vector.Batch{Len: entries.Len, Columns: entries.Children}, rows[:n]))
		}
		n = 0
	}
	for i, span := range state[0].Values[vector.Span]() {
		for at, group := span.Start, groups[i]; at < span.Start+span.Len; at++ {
			rows[n], arrived[n] = at, group
			if n++; n == len(rows) {
				flush()
			}
		}
	}
	flush()
}

// rowsOf returns the rows of some groups: by group, and then in the order in which they came.
func (c *collector) rowsOf(start, end int) []int32 {
	if len(c.ends) == 0 {
		c.sorted, c.ends = memory.Resize(c.sorted, len(c.owners)), memory.Extend(c.ends, c.groups+2)
		for _, group := range c.owners {
			c.ends[group+2]++
		}
		for group := range c.groups {
			c.ends[group+2] += c.ends[group+1]
		}
		for row, group := range c.owners {
			c.sorted[c.ends[group+1]] = int32(row)
			c.ends[group+1]++
		}
	}
	return c.sorted[c.ends[start]:c.ends[end]]
}

func (c *collector) State(start, end int) []*vector.Vector {
	fields := make([]types.Field, len(c.pool.Columns))
	for i, column := range c.pool.Columns {
		fields[i].Type = column.Type
	}
	spans := c.out.Reset(types.Array(types.Struct(fields...)), end-start).Values[vector.Span]()
	rows, entries := c.rowsOf(start, end), c.out.Children[0]
	for i := range spans {
		spans[i] = vector.Span{Start: c.ends[start+i] - c.ends[start], Len: c.ends[start+i+1] - c.ends[start+i]}
	}
	if entries.Len = len(rows); entries.Len > 0 {
		for i, column := range c.pool.Columns {
			entries.Children[i].Gather(column, rows)
		}
	}
	return []*vector.Vector{&c.out}
}

func (c *collector) Result(start, end int) (*vector.Vector, error) {
	c.out.Reset(c.result, end-start)
	for i := range end - start {
		c.members = append(c.members[:0], c.rowsOf(start+i, start+i+1)...)
		if err := c.finish(&c.out, i, c.pool.Columns, c.members); err != nil {
			return nil, err
		}
	}
	return &c.out, nil
}

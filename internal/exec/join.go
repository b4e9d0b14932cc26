package exec

import (
	"math"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/parallel"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// Lone says which rows of one side a join gives by themselves, with NULLs for the other side.
type Lone uint8

// The choices. Only the probe side can be Marked: every row, and whether it has a match.
const (
	None Lone = iota
	Matched
	Unmatched
	Marked
)

// JoinSpec describes a join. Without keys, every pair of rows is a candidate.
type JoinSpec struct {
	ProbeKeys, BuildKeys []expr.Expr
	NullSafe             []bool    // for each key, whether NULL equals NULL
	Residual             expr.Expr // the rest of the condition, or nil
	Band                 Band

	Pairs        bool // it gives the matching pairs
	Probe, Build Lone
	Single       bool // a second match for a probe row is an error
	Mark         *expr.Column
	Output       []*expr.Column
}

// hashJoin is a JoinSpec with the columns of its sides. It is plain data.
type hashJoin struct {
	JoinSpec
	probe   []*expr.Column // the keys, and then what the output and the residual need
	build   []*expr.Column // likewise
	payload []*expr.Column // build without its keys
}

// joinTable is some or all of a build side.
type joinTable struct {
	rows  *vector.Batch
	index *hashtable.Index
	band  *bandIndex // nil unless it narrows the candidates
}

func (t *joinTable) size() int64 { return t.rows.Size() + t.index.Size() + t.band.size() }

// tableBytes estimates what it takes at most to make a table of blocks of the given size.
func tableBytes(blockBytes int64) int64 { return 5 * blockBytes }

// newTable also returns the keys.
func (j *hashJoin) newTable(blocks []*vector.Batch, lookups float64, crew parallel.Crew) (table *joinTable, keys *vector.Batch) {
	keyCount := len(j.NullSafe)
	table = &joinTable{}
	// Each has steps for one goroutine alone, which the other fills.
	parts := []func(){func() {
		keys = concat(expr.Types(j.build[:keyCount]), blocks, crew)
		if j.onlyFindsKeys() {
			table.index = hashtable.NewIndexOfKeys(keys, j.NullSafe, lookups, crew)
		} else {
			table.index = hashtable.NewIndex(keys, j.NullSafe, lookups, crew)
		}
	}, func() {
		rest := make([]*vector.Batch, len(blocks))
		for i, block := range blocks {
			rest[i] = &vector.Batch{Len: block.Len, Columns: block.Columns[keyCount:]}
		}
		table.rows = concat(expr.Types(j.payload), rest, crew)
	}}
	if crew.Each(len(parts), func(i int) { parts[i]() }); j.Band != (Band{}) {
		table.band = newBandIndex(j.Band, j.payload, table.rows)
	} else if j.Pairs && j.Build == None {
		if order := table.index.Cluster(lookups); order != nil {
			table.rows.Len = len(order)
			crew.Each(len(j.payload), func(i int) { table.rows.Columns[i] = new(vector.Vector).Gather(table.rows.Columns[i], order) })
		}
	}
	for _, column := range table.rows.Columns {
		column.ID = vector.NewID()
	}
	return table, keys
}

// Build is a join whose build side has been computed.
type Build struct {
	query      *Query
	join       *hashJoin
	stored     *blockShuffle
	bytes      int64
	table      *rdd.Broadcast[*joinTable] // nil if it is replicated, or the budget cannot hold it
	replicated *replicated

	// KeySets has, for each key, the values that a probe row needs for a match, or nil if they are not known.
	KeySets []*rdd.Broadcast[*hashtable.KeySet]
}

// Empty reports whether the build side has no rows.
func (b *Build) Empty() bool { return b.bytes == 0 }

// Build runs a join's build side, and makes one table of it for all tasks if the budget allows.
func (q *Query) Build(input Rows, spec JoinSpec, estimatedProbes float64) (*Build, error) {
	j := &hashJoin{JoinSpec: spec, payload: spec.needs().Keep(input.Columns)}
	input = q.prepend(input, spec.BuildKeys, j.payload)
	j.build = input.Columns
	b := &Build{query: q, join: j, stored: q.store(input), KeySets: make([]*rdd.Broadcast[*hashtable.KeySet], len(spec.BuildKeys))}
	var err error
	if b.bytes, err = q.run(b.stored); err != nil {
		return nil, err
	}
	reservation := q.context.Budget().Reserve()
	q.releases = append(q.releases, reservation.Release)
	if !q.worthSharing(b.bytes, spec, estimatedProbes) || !reservation.TryResize(tableBytes(b.bytes)) {
		return b, nil
	}
	var size int64
	var keySets []*hashtable.KeySet
	if maker := (tableMaker{join: j, lookups: estimatedProbes, crew: parallel.Crew(q.context.Shape().Slots)}); q.mayReplicate(b) {
		keySets, err = q.replicate(b, maker)
	} else if keySets, err = q.share(b, maker); err == nil {
		size = b.table.Value().size()
	}
	for i, set := range keySets {
		if set != nil {
			b.KeySets[i], size = q.broadcast(set), size+set.Size()
		}
	}
	reservation.Resize(size)
	return b, err
}

// share has one task make the table, and broadcasts it.
func (q *Query) share(b *Build, maker tableMaker) ([]*hashtable.KeySet, error) {
	built, err := rdd.New(q.context, allBlocks{shuffled{b.stored}}).Consume(q.ctx, nil, maker)
	if err != nil {
		return nil, err
	}
	b.stored.Release()
	b.table = q.broadcast(built[0].table)
	return built[0].keySets, nil
}

// worthSharing reports whether blocks of some size should become one table, of which each process has a copy.
func (q *Query) worthSharing(bytes int64, spec JoinSpec, probes float64) bool {
	const mostBytes = 4 * math.MaxInt32 // Its rows are numbered by int32.
	shape := q.context.Shape()
	if tableBytes(bytes) > min(q.context.Budget().Limit()/2, shape.Memory/2, mostBytes) {
		return false
	}
	// Every executor gets a copy, where a shuffle would move each probe row once.
	const cheapBytes, probeRowBytes = 256 << 20, 16
	return shape.InProcess || len(spec.BuildKeys) == 0 || float64(bytes)*float64(shape.Executors) <= max(cheapBytes, probes*probeRowBytes)
}

// onlyFindsKeys reports whether the join never asks which build rows have a key.
func (s *JoinSpec) onlyFindsKeys() bool { return s.Residual == nil && !s.Pairs && s.Build == None }

func (s *JoinSpec) needs() expr.ColumnSet {
	needs := expr.SetOf(s.Output)
	if s.Residual != nil {
		needs.Add(s.Residual)
	}
	return needs
}

// Probe returns the join's rows.
func (b *Build) Probe(input Rows) (Rows, error) {
	q, j := b.query, *b.join
	input = q.prepend(input, j.ProbeKeys, j.needs().Keep(input.Columns))
	j.probe = input.Columns
	switch {
	case b.replicated != nil:
		return q.rows(&replicatedJoin{b.replicated, input.RDD, &j}, j.Output), nil
	case b.table == nil:
		return q.partitionedJoin(&j, input, q.readStored(b.stored, j.build), b.bytes)
	case j.Build != None:
		return q.markingJoin(broadcastJoin{&j, b.table}, input), nil
	}
	return q.transform(input, broadcastJoin{&j, b.table}, j.Output), nil
}

type broadcastJoin struct {
	join  *hashJoin
	table *rdd.Broadcast[*joinTable]
}

func (b broadcastJoin) newProber() (*prober, error) {
	p, err := b.join.newProber()
	p.use(b.table.Value())
	return p, err
}

func (b broadcastJoin) start(*int) (processor, error) {
	p, err := b.newProber()
	return p.probe, err
}

// allBlocks is one partition of all the blocks of a shuffle.
type allBlocks struct{ shuffled }

func (allBlocks) NumPartitions() int { return 1 }

func (a allBlocks) Open(task *rdd.Task) (reader, error) {
	return rdd.ComputeFunc[*vector.Batch](func(_ int, emit func([]*vector.Batch) error) error { return a.readAll(task, emit) }), nil
}

func (s shuffled) readAll(task *rdd.Task, emit func([]*vector.Batch) error) (err error) {
	for partition := 0; err == nil && partition < s.shuffle.NumPartitions(); partition++ {
		err = s.shuffle.Read(task, partition, emit)
	}
	return err
}

// tableMaker is both the consumer that makes a join's table, and its one sink.
type tableMaker struct {
	join    *hashJoin
	lookups float64
	crew    parallel.Crew
	blocks  []*vector.Batch
}

type madeTable struct {
	table   *joinTable
	keySets []*hashtable.KeySet
}

func (m tableMaker) Start(*rdd.Task) (rdd.Sink[*vector.Batch, madeTable], error) { return &m, nil }

func (m *tableMaker) Write(_ int, blocks []*vector.Batch) error {
	m.blocks = append(m.blocks, blocks...)
	return nil
}

func (m *tableMaker) Finish() (madeTable, error) {
	table, keys := m.join.newTable(m.blocks, m.lookups, m.crew)
	made := madeTable{table: table, keySets: make([]*hashtable.KeySet, len(keys.Columns))}
	m.crew.Each(len(keys.Columns), func(i int) {
		switch key := keys.Columns[i]; {
		case m.join.Probe == Unmatched || m.join.Probe == Marked || m.join.NullSafe[i] && key.Valid != nil:
		case table.index.Exact() != nil:
			made.keySets[i] = table.index.Exact()
		case float64(key.Len) < m.lookups/2 && key.Type.Kind != types.KindBoolean:
			made.keySets[i] = hashtable.NewKeySet(key, m.lookups)
		}
	})
	return made, nil
}

func (*tableMaker) Abort() {}

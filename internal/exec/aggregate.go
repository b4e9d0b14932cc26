package exec

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

const (
	// groupsPerPartition keeps the tables that merge partial results in the CPU's cache.
	groupsPerPartition = 1 << 15
	mostPartitions     = 512
	// A partial aggregation that has hashed trialGroups groups and does not reduce much passes bypassFactor
	// times as many rows on as they are. If the plan expects that, the first trial is short.
	trialGroups       = 1 << 17
	shortTrialGroups  = 1 << 14
	bypassFactor      = 32
	mostPartialGroups = 1 << 22
	// Groups that keep each row gain nothing by growing, and leave while listedRows are in the CPU's cache.
	listedRows = 1 << 16
	// Nor do groups that a sorted key has left behind.
	ascendingGroups = 1 << 14
	// So many groups show how wide their keys range, and how densely.
	presetTrialGroups = 1 << 14
)

// Estimate is the expected size of an aggregation's input and output.
type Estimate struct {
	Rows, Groups float64
	KeySpan      float64 // how many integers lie within the range of the only key; 0 if unknown
}

// Aggregate returns the keys and the results of the calls, none of them DISTINCT, for each group.
// Each task aggregates what it reads, and a shuffle by key brings the partial results together.
func (q *Query) Aggregate(input Rows, keys []expr.Expr, calls []*expr.Aggregation, output []*expr.Column, size Estimate) Rows {
	return q.rows(q.combine(input, newPartial(input, keys, calls), size), output)
}

// AggregateInline is Aggregate for one batch of rows that the plan holds. Spark cuts those into a slice
// for each core and merges the slices' states, which decides the last digit of a floating-point result.
func (q *Query) AggregateInline(input Rows, keys []expr.Expr, calls []*expr.Aggregation, output []*expr.Column) Rows {
	partial := newPartial(input, keys, calls)
	partial.slices = q.context.DefaultParallelism()
	return q.rows(q.combine(input, partial, Estimate{}), output)
}

func newPartial(input Rows, keys []expr.Expr, calls []*expr.Aggregation) *partialAggregate {
	partial := &partialAggregate{input: input.Columns, values: slices.Clone(keys)}
	partial.keys = expr.Types(keys)
	for _, call := range calls {
		partial.calls = append(partial.calls, call.Function)
		declaration := call.Function.Aggregate()
		partial.inputs = append(partial.inputs, callInputs{
			args: len(call.Args), filtered: call.Filter != nil, seesNulls: declaration.SeesNulls, positioned: declaration.OrderSensitive,
			takesCodes: declaration.Keeps == function.KeepsValues,
		})
		for _, arg := range call.Args {
			if call.Filter != nil && expr.CanFail(arg) {
				arg = expr.Apply("case", call.Filter, arg)
			}
			partial.values = append(partial.values, arg)
		}
		if call.Filter != nil {
			partial.values = append(partial.values, call.Filter)
		}
	}
	return partial
}

func (q *Query) combine(input Rows, partial *partialAggregate, size Estimate) *finalAggregate {
	return q.combineFrom(input, partial, partial, size)
}

// combineFrom takes the partial results from a filler that stands in for partial.
func (q *Query) combineFrom(input Rows, from filler, partial *partialAggregate, size Estimate) *finalAggregate {
	const leastListBytes = 256 << 10
	partial.mostListBytes = min(max(q.taskShare(), leastListBytes), 256<<20)
	partial.taskRows = size.Rows / float64(q.context.DefaultParallelism())
	if partial.firstTrial = trialGroups; 2*size.Groups >= size.Rows {
		partial.firstTrial = shortTrialGroups
	}
	if partial.partitions = 1; len(partial.keys) > 0 && (input.RDD.NumPartitions() > 1 || size.Groups > groupsPerPartition) {
		if partial.keepsRows() {
			size = Estimate{Groups: max(size.Groups, size.Rows/4)}
		}
		partial.partitions = q.partitionsFor(size.Groups)
		if partial.ranges = newKeyRanges(partial.keys, size, partial.partitions); partial.ranges != nil {
			partial.partitions = partial.ranges.partitions
		}
	}
	return &finalAggregate{shuffled: shuffled{q.shuffle(input, partial.partitions, from)}, aggregation: partial.aggregation}
}

type partialAggregate struct {
	aggregation
	input []*expr.Column
	// values are the keys, and then each call's arguments and filter.
	values     []expr.Expr
	inputs     []callInputs
	merges     bool // the values after the keys are states instead
	partitions int
	ranges     *keyRanges // nil if the keys are hashed
	taskRows   float64    // estimated
	firstTrial int        // in groups
	slices     int        // if set, each batch makes so many partial results
}

type callInputs struct {
	args                                        int
	filtered, seesNulls, positioned, takesCodes bool
}

func (p *partialAggregate) open(task *rdd.Task, out *spool) (filling, error) {
	return p.start(task.Budget(), p.newScatterer(task.Budget(), out))
}

func (p *partialAggregate) newScatterer(budget *memory.Budget, out *spool) filling {
	columns := p.newGroups(budget).stateTypes
	if p.ranges != nil {
		return p.ranges.newScatterer(budget, columns, out)
	}
	return hashing{columns: columns, keys: len(p.keys), partitions: p.partitions}.newScatterer(budget, out)
}

func (p *partialAggregate) start(budget *memory.Budget, out filling) (*partialGroups, error) {
	values, err := expr.Compile(p.input, p.values)
	return &partialGroups{spec: p, budget: budget, values: values, groups: p.newGroups(budget), out: out, trial: p.firstTrial}, err
}

type partialGroups struct {
	*groups
	spec   *partialAggregate
	budget *memory.Budget
	values *expr.Projection
	out    filling

	rows, bypass  int // since the groups were drained; still to pass on as they are
	trial         int
	progress      progress
	triedPreset   bool
	kept, keptIDs []int32
	args          vector.Batch
	flattener     vector.Flattener
	positions     vector.Vector
	numbered      int64 // rows that were given a position
}

func (p *partialGroups) write(partition int, batch *vector.Batch) error {
	count := min(p.spec.slices, batch.Len)
	if count <= 1 {
		return p.add(partition, batch)
	}
	for i := range count {
		if err := cmp.Or(p.add(partition, batch.Clone(vector.AllRows(batch.Len)[i*batch.Len/count:(i+1)*batch.Len/count])), p.drain()); err != nil {
			return err
		}
	}
	return nil
}

func (p *partialGroups) add(partition int, batch *vector.Batch) error {
	p.values.Partition = partition
	values, err := p.values.Eval(batch)
	if err != nil {
		return err
	}
	keys := values.Columns[:p.keys]
	if p.bypass > 0 {
		p.bypass -= batch.Len
		p.resize(batch.Len)
		p.update(vector.AllRows(batch.Len), values)
		defer p.resize(0)
		return p.emitRange(keys, 0, batch.Len, true, func(state *vector.Batch) error { return p.out.write(0, state) })
	}
	var ids []int32
	if p.grouper != nil {
		if ids = p.grouper.AssignCheaply(keys); ids != nil {
			p.resize(p.count())
		} else if err := p.drain(); err != nil {
			return err
		}
	}
	if ids == nil {
		ids = p.assign(values)
	}
	p.update(ids, values)
	p.rows += batch.Len
	return p.makeRoom(p.progress.advances(keys))
}

func (p *partialGroups) makeRoom(advanced bool) error {
	switch {
	case !p.fits():
		err := p.drain()
		p.reservation.Release()
		p.groups = p.spec.newGroups(p.budget)
		return err
	case p.grouper != nil && p.grouper.Hashed() >= p.trial && !p.reduces():
		p.bypass, p.trial = bypassFactor*p.trial, trialGroups
		return p.drain()
	case p.count() >= mostPartialGroups, p.keepsRows && p.rows >= max(listedRows, 64*p.count()), advanced && p.count() >= ascendingGroups:
		return p.drain()
	case p.count() >= presetTrialGroups && !p.triedPreset:
		p.triedPreset = true
		return p.presetIfDense()
	}
	return nil
}

// allGroups judges, by how often keys have come again so far, how many groups there are.
func (p *partialGroups) allGroups() float64 {
	rows, groups := float64(p.rows), float64(p.count())
	return rows * groups / (2 * max(rows-groups, 1))
}

// presetIfDense starts again with a group for each key of a range, if most of those will have several rows.
func (p *partialGroups) presetIfDense() error {
	const sparsest, leastReduction = 3, 2
	keys, ok := p.grouper.Range(int(min(sparsest*p.allGroups(), p.spec.taskRows/leastReduction, mostPartialGroups*7/8)))
	if !ok || len(p.lists) > 0 || len(p.progress.ascending) > 0 {
		return nil
	}
	const keyBytes = 8
	if !p.reservation.TryResize(p.size() + int64(keys.Count)*(keyBytes+sizeOf(p.accumulators)/int64(p.count()))) {
		return nil
	}
	err := p.drain()
	p.grouper.Preset(keys)
	p.resize(p.count())
	return err
}

// reduces reports whether a task's rows are many times their groups.
func (p *partialGroups) reduces() bool {
	const leastReduction = 6
	rows, groups, allGroups := float64(p.rows), float64(p.count()), p.allGroups()
	taskRows := max(p.spec.taskRows, 4*rows) // The estimate may be far too low.
	if p.grouper.Hashed() < trialGroups {    // A short trial shows only whether there is next to no gain.
		return allGroups < taskRows
	}
	return allGroups < mostPartialGroups/2 && (leastReduction*allGroups < taskRows || 2*groups < rows)
}

func (p *partialGroups) drain() error {
	p.rows = 0
	return p.groups.drain(p.out)
}

func (p *partialGroups) update(ids []int32, values *vector.Batch) {
	columns := p.flattener.Flatten(values.Columns[p.keys:])
	if p.spec.merges {
		p.mergeInto(ids, columns)
		return
	}
	for i, accumulator := range p.accumulators {
		inputs := p.spec.inputs[i]
		own := columns[:inputs.args+vector.Bit(inputs.filtered)]
		args := own[:inputs.args]
		if inputs.takesCodes {
			args = values.Columns[len(values.Columns)-len(columns):][:inputs.args]
		}
		if columns = columns[len(own):]; inputs.seesNulls {
			own = own[inputs.args:]
		}
		if inputs.positioned {
			args = append(slices.Clip(args), p.position(len(ids)))
		}
		if rows := p.counted(own, inputs.filtered, len(ids)); len(rows) == len(ids) {
			accumulator.Update(ids, args)
		} else if len(rows) > 0 {
			accumulator.Update(vector.Compose(&p.keptIDs, ids, rows), p.args.Gather(&vector.Batch{Len: len(ids), Columns: args}, rows).Columns)
		}
	}
}

// position numbers the next rows, by partition first, so that no order of tasks can change a result.
func (p *partialGroups) position(n int) *vector.Vector {
	const rowBits = 40
	positions := p.positions.Reset(types.Long, n).Values[int64]()
	for i := range positions {
		positions[i] = int64(p.values.Partition)<<rowBits + p.numbered + int64(i)
	}
	p.numbered += int64(n)
	return &p.positions
}

// counted returns the rows without a NULL in the flat columns, and with the last of them true if that is a filter.
func (p *partialGroups) counted(columns []*vector.Vector, filtered bool, n int) []int32 {
	p.kept = memory.Resize(p.kept, n)
	rows := p.kept
	switch {
	case filtered:
		rows = simd.SelectTrue(rows, columns[len(columns)-1].Values[bool]())
	case slices.ContainsFunc(columns, func(v *vector.Vector) bool { return v.Valid != nil }):
		copy(rows, vector.AllRows(n))
	default:
		return vector.AllRows(n)
	}
	for _, column := range columns {
		rows = vector.SelectValid(rows, column)
	}
	return rows
}

func (p *partialGroups) flush() error {
	if err := p.drain(); err != nil {
		return err
	}
	return p.out.flush()
}

func (p *partialGroups) release() {
	p.reservation.Release()
	p.out.release()
}

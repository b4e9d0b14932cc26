package frame

import (
	"context"
	"math"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// DropDuplicates keeps the first of the rows that are equal in some columns, or in all if none is named.
func (f Of) DropDuplicates(names []string) spec.Relation {
	return f.derive(func(input analyzer.Input) (spec.Relation, error) {
		keys, err := choose(input.Columns, names, notAmongColumns)
		aggregate := &spec.Aggregate{At: f.At, Input: input.Relation, Exprs: exprsOf(input.Columns)}
		for i, key := range keys {
			if column := input.Columns[i]; key {
				aggregate.GroupBy = append(aggregate.GroupBy, column.Expr)
			} else {
				aggregate.Exprs[i] = column.StandIn(f.call("first", column.Expr))
			}
		}
		return &spec.Sealed{At: f.At, Input: aggregate}, err
	})
}

// drawName is the column of each row's random number, from 0 up to 1.
const drawName = "(draw)"

// drawn applies an operation to the rows while each has its random number.
func (f Of) drawn(seed int64, operation func(drawn Of) spec.Relation) spec.Relation {
	draw := as(f.call("rand", &spec.Literal{At: f.At, Type: types.Long, Int: seed}), drawName)
	return f.then(operation(f.then(f.WithColumns(draw)))).Drop([]string{drawName})
}

// Sample keeps the rows whose random numbers lie from low up to high. A seed gives the same numbers to the same partitions.
func (f Of) Sample(low, high float64, seed int64) (spec.Relation, error) {
	const roundingError = 1e-6
	if !(-roundingError <= low && low <= high && high <= 1+roundingError) {
		return nil, errValue("A sample takes a fraction from 0 to 1, not %v.", high-low)
	}
	return f.drawn(seed, func(drawn Of) spec.Relation {
		return drawn.filter(f.call("and", f.call(">=", f.column(drawName), f.double(low)), f.call("<", f.column(drawName), f.double(high))))
	}), nil
}

// InFixedOrder sorts each partition, so that rows which are computed again meet the same random numbers.
func (f Of) InFixedOrder() spec.Relation {
	return f.derive(func(input analyzer.Input) (spec.Relation, error) {
		sort := &spec.Sort{At: f.At, Input: input.Relation, Within: true}
		for _, column := range input.Columns {
			if !column.Type.Contains(types.KindMap) {
				sort.Keys = append(sort.Keys, spec.SortKey{Expr: column.Expr, NullsFirst: true})
			}
		}
		return sort, nil
	})
}

// Resample samples with replacement: each row is repeated a number of times that is Poisson distributed around a mean.
func (f Of) Resample(mean float64, seed int64) (spec.Relation, error) {
	const greatestMean, copyName = 1000, "(copy)"
	if !(0 <= mean && mean <= greatestMean) {
		return nil, errValue("A sample with replacement takes a fraction from 0 to %d, not %v.", greatestMean, mean)
	}
	// A row has one copy for each count whose cumulative probability its number reaches.
	cumulative, steps := math.Exp(-mean), []spec.Expr{f.double(math.Exp(-mean))}
	for count := 1.0; cumulative < 1-1e-10; count++ {
		logFactorial, _ := math.Lgamma(count + 1)
		cumulative += math.Exp(count*math.Log(mean) - mean - logFactorial)
		steps = append(steps, f.double(cumulative))
	}
	reached := &spec.Lambda{At: f.At, Parameters: []string{"step"}, Body: f.call("<=", f.column("step"), f.column(drawName))}
	return f.drawn(seed, func(drawn Of) spec.Relation {
		copies := drawn.WithColumns(as(f.call("explode", f.call("filter", f.call("array", steps...), reached)), copyName))
		return f.then(copies).Drop([]string{copyName})
	}), nil
}

// Stratum is a value of a key, and the share of its rows to keep.
type Stratum struct {
	Value    spec.Expr
	Fraction float64
}

// SampleBy is Sample with a fraction for each of some values of a key. It drops the rows that have another.
func (f Of) SampleBy(key spec.Expr, strata []Stratum, seed int64) (spec.Relation, error) {
	kept := []spec.Expr{spec.NewBool(f.At, false)}
	for _, s := range strata {
		if !(0 <= s.Fraction && s.Fraction <= 1) {
			return nil, errValue("A sample takes fractions from 0 to 1, not %v.", s.Fraction)
		}
		kept = append(kept, f.call("and", f.call("<=>", key, s.Value), f.call("<", f.column(drawName), f.double(s.Fraction))))
	}
	return f.drawn(seed, func(drawn Of) spec.Relation { return drawn.filter(spec.Balanced("or", kept)) }), nil
}

// CheckPartitions refuses a number of partitions that is out of range.
func CheckPartitions(partitions, fewest int) error {
	if partitions < fewest || partitions > spec.MaxPartitions {
		return errValue("The number of partitions must be from %d to %d, not %d.", fewest, spec.MaxPartitions, partitions)
	}
	return nil
}

// Tail runs the query, and returns its last rows.
func (f Of) Tail(ctx context.Context, e *engine.Engine, count int) (spec.Relation, error) {
	if count < 0 {
		return nil, errValue("The number of last rows cannot be %d.", count)
	}
	query, err := e.Analyze(ctx, f.Input)
	if err != nil {
		return nil, err
	}
	rows := vector.NewBatch(query.Schema().Types())
	last := func() *vector.Batch {
		return rows.Clone(vector.AllRows(rows.Len)[max(rows.Len-count, 0):])
	}
	err = query.Run(ctx, func(batch *vector.Batch) error {
		if rows.Append(batch, nil); rows.Len > 2*count+vector.BatchRows {
			rows = last()
		}
		return nil
	})
	return &spec.Local{At: f.At, Schema: query.StrictSchema(), Rows: last()}, err
}

package dataframe

import (
	"cmp"
	"math"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// DropDuplicates keeps the first of the rows that are equal in some columns, or in all if none is named.
func (df *DataFrame) DropDuplicates(names ...string) *DataFrame {
	names = slices.Clone(names)
	return df.withInput(func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error) {
		keys, err := choose(input.Columns, names)
		aggregate := &spec.Aggregate{At: at, Input: input.Relation, Exprs: exprsOf(input.Columns)}
		for i, key := range keys {
			if column := input.Columns[i]; key {
				aggregate.GroupBy = append(aggregate.GroupBy, column.Expr)
			} else {
				aggregate.Exprs[i] = as(spec.NewCall(at, "first", column.Expr), column.Name)
			}
		}
		return aggregate, err
	})
}

func draw(seed int64) Column { return Column(term.Call("rand", term.Operand(seed))) }

// Sample keeps each row with a probability. A seed gives the same sample of the same partitions.
func (df *DataFrame) Sample(fraction float64, seed int64) *DataFrame {
	if !(0 <= fraction && fraction <= 1) {
		return df.derive(nil, term.Misuse("Sample takes a fraction from 0 to 1, not %v.", fraction))
	}
	return df.Filter(draw(seed).Lt(fraction))
}

// RandomSplit deals each row to one of several DataFrames, with chances in proportion to their weights.
func (df *DataFrame) RandomSplit(seed int64, weights ...float64) []*DataFrame {
	var total, dealt float64
	var err error
	for _, weight := range weights {
		if total += weight; weight < 0 {
			total = math.NaN()
		}
	}
	if !(0 < total && total < math.Inf(1)) {
		err = term.Misuse("RandomSplit takes weights that are not negative, and not all 0.")
	}
	// Each part computes the rows again, and they must meet the same numbers.
	const name = "(draw)"
	drawn := df.withInput(func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error) {
		sort := &spec.Sort{At: at, Input: input.Relation, Within: true}
		for _, column := range input.Columns {
			if !column.Type.Contains(types.KindMap) {
				sort.Keys = append(sort.Keys, spec.SortKey{Expr: column.Expr})
			}
		}
		return sort, nil
	}, err).WithColumn(name, draw(seed))
	parts := make([]*DataFrame, len(weights))
	for i, weight := range weights {
		number := Column(term.Of(name))
		parts[i] = drawn.Filter(number.Ge(dealt / total).And(number.Lt((dealt + weight) / total))).Drop(name)
		dealt += weight
	}
	return parts
}

// Repartition makes some number of partitions, or as many as suit the rows for 0.
// Rows with equal keys share one. Without keys they are dealt out evenly.
func (df *DataFrame) Repartition(partitions int, keys ...Refs) *DataFrame {
	exprs, err := term.Exprs(term.List(keys))
	return df.derive(&spec.Repartition{At: callsite.Here(), Input: df.relation, Count: partitions, Keys: exprs}, cmp.Or(err, checkPartitions(partitions, 0)))
}

// Coalesce joins neighbouring partitions, without a shuffle, until there are at most so many.
func (df *DataFrame) Coalesce(partitions int) *DataFrame {
	return df.derive(&spec.Repartition{At: callsite.Here(), Input: df.relation, Count: partitions, Coalesce: true}, checkPartitions(partitions, 1))
}

func checkPartitions(partitions, fewest int) error {
	if partitions < fewest || partitions > spec.MaxPartitions {
		return term.Misuse("The number of partitions must be from %d to %d, not %d.", fewest, spec.MaxPartitions, partitions)
	}
	return nil
}

package dataframe

import (
	"cmp"
	"math"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/planner/spec"
)

// DropDuplicates keeps the first of the rows that are equal in some columns, or in all if none is named.
func (df *DataFrame) DropDuplicates(names ...string) *DataFrame {
	return df.derive(df.here().DropDuplicates(slices.Clone(names)))
}

// Sample keeps each row with a probability. A seed gives the same sample of the same partitions.
func (df *DataFrame) Sample(fraction float64, seed int64) *DataFrame {
	return df.placed(df.here().Sample(0, fraction, seed))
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
	ordered := df.derive(df.here().InFixedOrder(), err)
	parts := make([]*DataFrame, len(weights))
	for i, weight := range weights {
		parts[i] = ordered.placed(ordered.here().Sample(dealt/total, (dealt+weight)/total, seed))
		dealt += weight
	}
	return parts
}

// Repartition makes some number of partitions, or as many as suit the rows for 0.
// Rows with equal keys share one. Without keys they are dealt out evenly.
func (df *DataFrame) Repartition(partitions int, keys ...Refs) *DataFrame {
	exprs, err := term.Exprs(term.List(keys))
	return df.placed(&spec.Repartition{At: callsite.Here(), Input: df.relation, Count: partitions, Keys: exprs}, cmp.Or(err, frame.CheckPartitions(partitions, 0)))
}

// Coalesce joins neighbouring partitions, without a shuffle, until there are at most so many.
func (df *DataFrame) Coalesce(partitions int) *DataFrame {
	return df.placed(&spec.Repartition{At: callsite.Here(), Input: df.relation, Count: partitions, Coalesce: true}, frame.CheckPartitions(partitions, 1))
}

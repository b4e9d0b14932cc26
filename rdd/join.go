package rdd

import (
	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/keyed"
)

// Both is what a key has in two RDDs. Its text is (left,right).
type Both[L, R any] struct {
	Left  L
	Right R
}

// Optional is a value that an outer join may not have found. Its text is Some(value) or None.
type Optional[T any] struct {
	Value   T
	Present bool
}

// Or returns the value, or otherwise if there is none.
func (o Optional[T]) Or(otherwise T) T {
	if o.Present {
		return o.Value
	}
	return otherwise
}

func (o Optional[T]) String() string {
	if !o.Present {
		return "None"
	}
	return string(javatext.For[T]().Append([]byte("Some("), &o.Value)) + ")"
}

// GroupByKey returns each key with all its values, in no set order. Those of one key must fit in memory.
func (p Pairs[K, V]) GroupByKey(numPartitions ...int) *RDD[Pair[K, []V]] {
	by := newExchange[K]("GroupByKey", numPartitions, p)
	return by.merge(p.context, grouping[K, V]{}, by.side(p.RDD, pairWriter[K, V]{})).partitionedBy(by.partitioner)
}

// CoGroup returns each key of either RDD with all its values in both.
func (p Pairs[K, V]) CoGroup[W any](other Pairs[K, W], numPartitions ...int) *RDD[Pair[K, Both[[]V, []W]]] {
	return mergePairs(p, other, "CoGroup", numPartitions, coGrouping[K, V, W]{})
}

// Join returns a pair for each two values of a key, one from each RDD. It is fastest
// if other is the smaller.
func (p Pairs[K, V]) Join[W any](other Pairs[K, W], numPartitions ...int) *RDD[Pair[K, Both[V, W]]] {
	return mergePairs(p, other, "Join", numPartitions, innerJoin[K, V, W]{})
}

// LeftOuterJoin is Join that also keeps the pairs of p that have no match.
func (p Pairs[K, V]) LeftOuterJoin[W any](other Pairs[K, W], numPartitions ...int) *RDD[Pair[K, Both[V, Optional[W]]]] {
	return mergePairs(p, other, "LeftOuterJoin", numPartitions, leftJoin[K, V, W]{})
}

// RightOuterJoin is Join that also keeps the pairs of other that have no match.
func (p Pairs[K, V]) RightOuterJoin[W any](other Pairs[K, W], numPartitions ...int) *RDD[Pair[K, Both[Optional[V], W]]] {
	return mergePairs(p, other, "RightOuterJoin", numPartitions, rightJoin[K, V, W]{})
}

// FullOuterJoin is Join that also keeps all pairs that have no match.
func (p Pairs[K, V]) FullOuterJoin[W any](other Pairs[K, W], numPartitions ...int) *RDD[Pair[K, Both[Optional[V], Optional[W]]]] {
	return mergePairs(p, other, "FullOuterJoin", numPartitions, fullJoin[K, V, W]{})
}

func mergePairs[K comparable, V, W, T any](left Pairs[K, V], right Pairs[K, W], operation string, numPartitions []int, m merger[T]) *RDD[T] {
	by := newExchange[K](operation, numPartitions, left, right)
	return by.merge(left.context, m, by.side(left.RDD, pairWriter[K, V]{}), by.side(right.RDD, pairWriter[K, W]{})).partitionedBy(by.partitioner)
}

type grouping[K, V any] struct{}

func (grouping[K, V]) merge(p keyed.Partition, emit func([]Pair[K, []V]) error) error {
	return keyed.Group(p, converting(emit, func(g *keyed.Grouped[K, V, none]) Pair[K, []V] { return Pair[K, []V]{g.Key, g.Left} }))
}

type coGrouping[K, V, W any] struct{}

func both[K, L, R any](key K, left L, right R) Pair[K, Both[L, R]] {
	return Pair[K, Both[L, R]]{key, Both[L, R]{left, right}}
}

func (coGrouping[K, V, W]) merge(p keyed.Partition, emit func([]Pair[K, Both[[]V, []W]]) error) error {
	return keyed.Group(p, converting(emit, func(g *keyed.Grouped[K, V, W]) Pair[K, Both[[]V, []W]] { return both(g.Key, g.Left, g.Right) }))
}

type innerJoin[K, V, W any] struct{}

func (innerJoin[K, V, W]) merge(p keyed.Partition, emit func([]Pair[K, Both[V, W]]) error) error {
	row := func(m *keyed.Match[K, V, W]) Pair[K, Both[V, W]] { return both(m.Key, m.Left, m.Right) }
	return keyed.Join(p, keyed.Rows{Matches: true}, converting(emit, row))
}

type leftJoin[K, V, W any] struct{}

func (leftJoin[K, V, W]) merge(p keyed.Partition, emit func([]Pair[K, Both[V, Optional[W]]]) error) error {
	row := func(m *keyed.Match[K, V, W]) Pair[K, Both[V, Optional[W]]] {
		return both(m.Key, m.Left, Optional[W]{m.Right, m.HasRight})
	}
	return keyed.Join(p, keyed.Rows{Matches: true, LeftOnly: true}, converting(emit, row))
}

type rightJoin[K, V, W any] struct{}

func (rightJoin[K, V, W]) merge(p keyed.Partition, emit func([]Pair[K, Both[Optional[V], W]]) error) error {
	row := func(m *keyed.Match[K, V, W]) Pair[K, Both[Optional[V], W]] {
		return both(m.Key, Optional[V]{m.Left, m.HasLeft}, m.Right)
	}
	return keyed.Join(p, keyed.Rows{Matches: true, RightOnly: true}, converting(emit, row))
}

type fullJoin[K, V, W any] struct{}

func (fullJoin[K, V, W]) merge(p keyed.Partition, emit func([]Pair[K, Both[Optional[V], Optional[W]]]) error) error {
	row := func(m *keyed.Match[K, V, W]) Pair[K, Both[Optional[V], Optional[W]]] {
		return both(m.Key, Optional[V]{m.Left, m.HasLeft}, Optional[W]{m.Right, m.HasRight})
	}
	return keyed.Join(p, keyed.Rows{Matches: true, LeftOnly: true, RightOnly: true}, converting(emit, row))
}

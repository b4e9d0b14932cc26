package function

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Accumulator holds one aggregate function's state for many groups, numbered from 0.
// The vectors that it takes are flat, and those that it gives last until its next call.
type Accumulator interface {
	// Resize adds empty groups until there are n. Resize(0) forgets all, and keeps the storage.
	Resize(n int)
	// Update adds row i of args, at most vector.BatchRows, to group groups[i]. No argument is NULL, unless the function SeesNulls.
	Update(groups []int32, args []*vector.Vector)
	// State gives the groups from start up to end in a form that Merge takes, perhaps in another process.
	State(start, end int) []*vector.Vector
	Merge(groups []int32, state []*vector.Vector)
	Result(start, end int) (*vector.Vector, error)
	// Size returns the bytes held.
	Size() int64
}

func aggregates() []Aggregate {
	const over = " FROM VALUES (NULL), (1), (2) AS t(x)"
	return []Aggregate{
		{
			Name: "count", Doc: "Counts the rows in which no argument is NULL.", Examples: []Example{{"count(x)" + over, "2"}},
			Resolve: func(s Site) error {
				s.Result = types.Long
				return nil
			},
			New: func(*Call) Accumulator { return &counter{} },
		},
		{Name: "sum", Doc: "Adds numbers or intervals.", Examples: []Example{{"sum(x)" + over, "3"}}, Resolve: resolveSum, New: newSum},
		{
			Name: "avg", Aliases: []string{"mean"}, Doc: "The mean of numbers or intervals.", Examples: []Example{{"avg(x)" + over, "1.5"}},
			Resolve: resolveSum, New: newSum,
		},
		{Name: "min", Doc: "The least value.", Examples: []Example{{"min(x)" + over, "1"}}, Resolve: resolveExtreme, New: newExtreme},
		{Name: "max", Doc: "The greatest value.", Examples: []Example{{"max(x)" + over, "2"}}, Resolve: resolveExtreme, New: newExtreme},
		{
			Name: "any_value", Doc: "Some value of the group that is not NULL, if there is one.",
			Examples: []Example{{"any_value(x, true)" + over, "1"}}, Resolve: resolveAnyValue, OrderSensitive: true,
			New: func(c *Call) Accumulator { return newKeeper(c.Result, 0) },
		},
	}
}

func resolveExtreme(s Site) error {
	if err := s.arity(1, 1); err != nil {
		return err
	}
	s.Result = s.Args[0]
	return s.orderable(s.Result)
}

// resolveAnyValue has nothing to do for the second argument: skipping NULLs is right whether it is true or false.
func resolveAnyValue(s Site) error {
	if err := s.arity(1, 2); err != nil {
		return err
	}
	if s.Result = s.Args[0]; len(s.Args) == 2 && s.Args[1].Kind != types.KindBoolean {
		return s.errArgument(1, `"BOOLEAN"`)
	}
	return nil
}

// resized returns one state a group, zero for the new ones.
func resized[T any](states []T, n int) []T { return memory.Extend(states[:min(n, len(states))], n) }

var noValues [vector.BatchRows]int64

type counter struct {
	counts []int64
	out    vector.Vector
}

func (c *counter) Resize(n int) { c.counts = resized(c.counts, n) }
func (c *counter) Size() int64  { return 8 * int64(cap(c.counts)) }

func (c *counter) Update(groups []int32, _ []*vector.Vector) {
	counts := c.counts
	if len(counts) == 1 {
		counts[0] += int64(len(groups))
		return
	}
	if few, ok := sumFewGroups(len(counts), groups, noValues[:]); ok {
		for group := range counts {
			counts[group] += few[group/simd.FewGroups].Counts[group%simd.FewGroups]
		}
		return
	}
	for _, group := range groups {
		counts[group]++
	}
}

func (c *counter) Merge(groups []int32, state []*vector.Vector) {
	for i, count := range state[0].Values[int64]() {
		c.counts[groups[i]] += count
	}
}

func (c *counter) State(start, end int) []*vector.Vector {
	copy(c.out.Reset(types.Long, end-start).Values[int64](), c.counts[start:end])
	return []*vector.Vector{&c.out}
}

func (c *counter) Result(start, end int) (*vector.Vector, error) { return c.State(start, end)[0], nil }

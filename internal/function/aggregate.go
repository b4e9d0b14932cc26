package function

import (
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Accumulator holds one aggregate function's state for many groups, numbered from 0.
// The vectors that it takes are flat, unless it KeepsValues, and those that it gives last until its next call.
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

// KeepsList reports whether the state of an empty accumulator is a list, which may grow with the rows of a group.
func KeepsList(a Accumulator) bool {
	return slices.ContainsFunc(a.State(0, 0), func(state *vector.Vector) bool { return state.Layout == vector.Spans })
}

// overSample is the input of many examples.
const overSample = " FROM VALUES (NULL), (1), (2) AS t(x)"

func aggregates() []Aggregate {
	sum := Aggregate{Name: "sum", Doc: "Adds numbers or intervals.", Examples: []Example{{"sum(x)" + overSample, "3"}}, Resolve: resolveSum, New: newSum}
	avg := Aggregate{
		Name: "avg", Aliases: []string{"mean"}, Doc: "The mean of numbers or intervals.", Examples: []Example{{"avg(x)" + overSample, "1.5"}},
		Resolve: resolveSum, New: newSum,
	}
	extremum := func(name, doc, example string) Aggregate {
		return Aggregate{Name: name, Doc: doc, Examples: []Example{{name + "(x)" + overSample, example}}, Resolve: resolveExtreme, New: newExtreme, IgnoresDuplicates: true}
	}
	return slices.Concat([]Aggregate{
		{
			Name: "count", Doc: "Counts the rows in which no argument is NULL.", Examples: []Example{{"count(x)" + overSample, "2"}},
			Resolve: gives(types.Long), New: func(*Call) Accumulator { return &counter{} },
		},
		sum, sum.tryVersion(), avg, avg.tryVersion(),
		extremum("min", "The least value.", "1"), extremum("max", "The greatest value.", "2"),
	}, pickingAggregates(), logicalAggregates(), statistics(), listingAggregates(), percentiles(), summaries())
}

func (f Aggregate) tryVersion() Aggregate {
	under := func(c *Call) *Call {
		call := *c
		call.Name, call.try, call.Env.ANSI = f.Name, true, true
		return &call
	}
	return Aggregate{
		Name: "try_" + f.Name, Doc: "Like `" + f.Name + "`, but gives NULL if the sum overflows.",
		Examples: []Example{{"try_" + f.Examples[0].SQL, f.Examples[0].Result}},
		Resolve: func(s Site) error {
			inner := under(s.Call)
			err := f.Resolve(Site{Call: inner})
			s.Result = inner.Result
			return err
		},
		New: func(c *Call) Accumulator { return f.New(under(c)) },
	}
}

// Ordering is the direction of a key in WITHIN GROUP.
type Ordering struct{ Descending, NullsFirst bool }

func (o Ordering) compare(key *vector.Vector, i, j int) int {
	order := vector.Compare(key, i, key, j)
	if hasNull := key.IsNull(i) || key.IsNull(j); hasNull && !o.NullsFirst || !hasNull && o.Descending {
		return -order
	}
	return order
}

// written returns the number of arguments before the keys of WITHIN GROUP.
func (c *Call) written() int { return len(c.Args) - len(c.Order) }

func (c *Call) writtenArity(fewest, most int) error {
	return (&Call{Name: c.Name, Args: c.Args[:c.written()]}).arity(fewest, most)
}

// keepConstants is the rule that keeps the values of the arguments from first on.
func keepConstants(first int) resolver {
	return func(s Site) error {
		for i := first; i < s.written(); i++ {
			value := s.Constant(i)
			if value == nil {
				return constant(i)(s)
			}
			s.Constants = append(s.Constants, value)
		}
		return nil
	}
}

// flag reports whether there is a constant i, and it is true.
func (c *Call) flag(i int) bool {
	return i < len(c.Constants) && !c.Constants[i].IsNull(0) && c.Constants[i].Values[bool]()[0]
}

// EmptyResult returns the one row that an aggregate function gives for no rows. If that is not NULL, it never gives NULL.
func EmptyResult(c *Call) *vector.Vector {
	accumulator := c.Aggregate().New(c)
	accumulator.Resize(1)
	result, _ := accumulator.Result(0, 1) // Only values can make one fail.
	return result
}

func resolveExtreme(s Site) error {
	if err := s.arity(1, 1); err != nil {
		return err
	}
	s.Result = s.Args[0]
	return s.orderable(s.Result)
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

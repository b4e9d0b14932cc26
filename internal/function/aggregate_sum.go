package function

import (
	"math"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func resolveSum(s Site) error {
	if err := s.arity(1, 1); err != nil {
		return err
	}
	t, mean := s.Args[0], s.Name == "avg"
	switch {
	case t.IsInterval() && mean:
		s.Result = finestInterval(t)
	case t.IsInterval():
		s.Result = t
	case t.Kind == types.KindDecimal && mean:
		s.Result = types.Decimal(min(int(t.Precision)+4, types.MaxPrecision), min(int(t.Scale)+4, types.MaxPrecision))
	case t.Kind == types.KindDecimal:
		s.Result = types.Decimal(min(int(t.Precision)+10, types.MaxPrecision), int(t.Scale))
	case t.IsIntegral() && !mean:
		s.Result = types.Long
	case t.IsIntegral():
		s.Result = types.Double
	case t.Kind == types.KindTimestamp: // as seconds
		s.Args[0], s.Result = types.Double, types.Double
	default:
		return takes(types.Double, types.Double)(s)
	}
	return nil
}

// newSum serves sum and avg, whose state is a sum and a count.
func newSum(c *Call) Accumulator {
	if c.Args[0].IsFloating() {
		return &floatSum{call: c}
	}
	return &exactSum{call: c}
}

type total[T int64 | float64] struct {
	sum   T
	count int64
}

// totals is what the sums of both kinds share.
type totals[T int64 | float64] struct {
	groups       []total[T]
	sums, counts vector.Vector
}

func (t *totals[T]) mergeCounts(groups []int32, counts *vector.Vector) {
	for i, count := range counts.Values[int64]() {
		t.groups[groups[i]].count += count
	}
}

func (t *totals[T]) state(sumType types.Type, start, end int) []*vector.Vector {
	sums, counts := t.sums.Reset(sumType, end-start).Values[T](), t.counts.Reset(types.Long, end-start).Values[int64]()
	for i, group := range t.groups[start:end] {
		sums[i], counts[i] = group.sum, group.count
	}
	return []*vector.Vector{&t.sums, &t.counts}
}

type floatSum struct {
	totals[float64]
	call *Call
}

func (s *floatSum) Resize(n int) { s.groups = resized(s.groups, n) }
func (s *floatSum) Size() int64  { return 16 * int64(cap(s.groups)) }

func (s *floatSum) Update(groups []int32, args []*vector.Vector) {
	if len(s.groups) == 1 { // The sum stays in a register.
		sum := s.groups[0].sum
		for _, value := range args[0].Values[float64]() {
			sum += value
		}
		s.groups[0].sum = sum
		s.groups[0].count += int64(len(groups))
		return
	}
	for i, value := range args[0].Values[float64]() {
		group := &s.groups[groups[i]]
		group.sum += value
		group.count++
	}
}

func (s *floatSum) Merge(groups []int32, state []*vector.Vector) {
	for i, sum := range state[0].Values[float64]() {
		s.groups[groups[i]].sum += sum
	}
	s.mergeCounts(groups, state[1])
}

func (s *floatSum) State(start, end int) []*vector.Vector { return s.state(types.Double, start, end) }

func (s *floatSum) Result(start, end int) (*vector.Vector, error) {
	out := s.State(start, end)[0]
	for i, group := range s.groups[start:end] {
		if group.count == 0 {
			out.SetNull(i)
		} else if s.call.Name == "avg" {
			out.Values[float64]()[i] /= float64(group.count)
		}
	}
	return out, nil
}

// exactSum adds integers, intervals or unscaled decimals. Only the final sum
// has to fit its type, so the order of the rows never decides whether it does.
type exactSum struct {
	totals[int64]
	call *Call
	// excess takes what a group's int64 cannot. It is empty until one overflows.
	excess  []decimal.Int128
	widened []int64
	out     vector.Vector
}

// lostSum stands for a sum that went past 128 bits, and fits no type.
var lostSum = decimal.Int128{Hi: math.MinInt64}

func addExact(a, b decimal.Int128) decimal.Int128 {
	if sum, ok := a.AddChecked(b); ok && a != lostSum && b != lostSum {
		return sum
	}
	return lostSum
}

func (s *exactSum) Resize(n int) {
	s.groups, s.excess = resized(s.groups, n), s.excess[:min(n, len(s.excess))]
}

func (s *exactSum) Size() int64 { return 16 * int64(cap(s.groups)+cap(s.excess)) }

func (s *exactSum) addExcess(group int32, value decimal.Int128) {
	s.excess = memory.Extend(s.excess, len(s.groups))
	s.excess[group] = addExact(s.excess[group], value)
}

// add adds each value, and step to the count.
func (s *exactSum) add(groups []int32, values *vector.Vector, step int64) {
	if values.Layout == vector.Int128s {
		s.excess = memory.Extend(s.excess, len(s.groups))
		for i, value := range values.Values[decimal.Int128]() {
			group := groups[i]
			s.excess[group] = addExact(s.excess[group], value)
			s.groups[group].count += step
		}
		return
	}
	narrow := values.Int64s(&s.widened)
	if few, ok := sumFewGroups(len(s.groups), groups, narrow); ok {
		for group := range s.groups {
			totals := &few[group/simd.FewGroups]
			s.addNarrow([]int32{int32(group)}, totals.Sums[group%simd.FewGroups:], step*totals.Counts[group%simd.FewGroups])
		}
		return
	}
	s.addNarrow(groups, narrow, step)
}

// sumFewGroups spares the updates of a few groups from waiting for each other.
func sumFewGroups(count int, groups []int32, values []int64) (few [2]simd.GroupTotals, ok bool) {
	const fewestRows = 64
	ok = count <= len(few)*simd.FewGroups && len(groups) >= fewestRows
	for i := 0; ok && i*simd.FewGroups < count; i++ {
		few[i], ok = simd.SumByGroup(groups, values, int32(i*simd.FewGroups))
	}
	return few, ok
}

func (s *exactSum) addNarrow(groups []int32, narrow []int64, step int64) {
	for {
		done := addTotals(s.groups, groups, narrow, step)
		if done == len(groups) {
			return
		}
		groups, narrow = groups[done:], narrow[done:]
		s.addExcess(groups[0], decimal.FromInt64(s.groups[groups[0]].sum))
		s.groups[groups[0]].sum = 0
	}
}

// addTotals stops before the first value that would overflow its sum, and returns how many it added.
func addTotals(totals []total[int64], groups []int32, values []int64, step int64) int {
	values = values[:len(groups)]
	for i, group := range groups {
		t, value := &totals[group], values[i]
		sum := t.sum + value
		if (sum^value)&(sum^t.sum) < 0 {
			return i
		}
		t.sum, t.count = sum, t.count+step
	}
	return len(groups)
}

func (s *exactSum) Update(groups []int32, args []*vector.Vector) { s.add(groups, args[0], 1) }

func (s *exactSum) Merge(groups []int32, state []*vector.Vector) {
	s.add(groups, state[0], 0)
	s.mergeCounts(groups, state[1])
}

func (s *exactSum) State(start, end int) []*vector.Vector {
	state := s.state(types.Decimal(types.MaxPrecision, 0), start, end)
	for group := start; group < min(end, len(s.excess)); group++ {
		s.sums.SetDecimal(group-start, addExact(s.excess[group], decimal.FromInt64(s.groups[group].sum)))
	}
	return state
}

func (s *exactSum) Result(start, end int) (*vector.Vector, error) {
	c, sums := s.call, s.State(start, end)[0]
	out, mean := s.out.Reset(c.Result, end-start), c.Name == "avg"
	// Any int64 fits a BIGINT, or a decimal of more digits than it has.
	fits := !mean && sums.Layout == out.Layout && (c.Result.Kind != types.KindDecimal || c.Result.Precision > decimal.NarrowDigits)
	if fits {
		copy(out.Data, sums.Data)
	}
	for i, group := range s.groups[start:end] {
		if group.count == 0 {
			out.SetNull(i)
		} else if !fits {
			if err := c.setTotal(out, i, sums.Decimal(i), group.count); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}

func (c *Call) setTotal(out *vector.Vector, row int, sum decimal.Int128, count int64) error {
	ok := sum != lostSum
	switch {
	case c.Result.Kind == types.KindDouble:
		out.Values[float64]()[row] = decimal.Float64(sum, 0) / float64(count)
		return nil
	case c.Name == "avg" && ok:
		if c.Result.IsInterval() { // Spark keeps the sum in the type of the interval.
			if err := c.setChecked(out, row, sum); err != nil || out.IsNull(row) {
				return err
			}
		}
		sum, ok = decimal.Div(sum, decimal.FromInt64(count), int(c.Result.Scale-c.Args[0].Scale), decimal.HalfUp)
	}
	if c.Result.Kind == types.KindDecimal {
		return c.setDecimal(out, row, sum, ok)
	}
	return c.setChecked(out, row, sum)
}

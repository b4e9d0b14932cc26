package function

import (
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Product is the aggregate function that multiplies numbers as DOUBLEs. As in Spark, only DataFrames can call it.
const Product = "(product)"

func productAggregate() Aggregate {
	return Aggregate{Name: Product, Resolve: takes(types.Double, types.Double), New: func(*Call) Accumulator { return &multiplier{} }}
}

type multiplier struct {
	groups []candidate[float64]
	out    vector.Vector
}

func (m *multiplier) Resize(n int) { m.groups = resized(m.groups, n) }
func (m *multiplier) Size() int64  { return 16 * int64(cap(m.groups)) }

func (m *multiplier) Update(groups []int32, args []*vector.Vector) {
	for i, factor := range args[0].Values[float64]() {
		if group := &m.groups[groups[i]]; !args[0].Valid.Allows(int32(i)) {
			continue
		} else if group.found {
			factor *= group.value
		}
		m.groups[groups[i]] = candidate[float64]{factor, true}
	}
}

func (m *multiplier) Merge(groups []int32, state []*vector.Vector) { m.Update(groups, state) }

func (m *multiplier) State(start, end int) []*vector.Vector {
	products := m.out.Reset(types.Double, end-start).Values[float64]()
	for i, group := range m.groups[start:end] {
		if products[i] = group.value; !group.found {
			m.out.SetNull(i)
		}
	}
	return []*vector.Vector{&m.out}
}

func (m *multiplier) Result(start, end int) (*vector.Vector, error) {
	return m.State(start, end)[0], nil
}

package function

import (
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func logicalAggregates() []Aggregate {
	const flags, bits = " FROM VALUES (true), (false), (NULL) AS t(x)", " FROM VALUES (3), (5) AS t(x)"
	logical := func(name, doc, example string, greatest bool, aliases ...string) Aggregate {
		return Aggregate{
			Name: name, Aliases: aliases, Doc: doc, Examples: []Example{{name + "(x)" + flags, example}},
			Resolve: takes(types.Boolean, types.Boolean), IgnoresDuplicates: true,
			New: func(*Call) Accumulator { return &extreme[int8]{result: types.Boolean, greatest: greatest} },
		}
	}
	bitwise := func(name, doc, example string, combine func(a, b int64) int64) Aggregate {
		return Aggregate{
			Name: name, Doc: doc, Examples: []Example{{name + "(x)" + bits, example}}, Resolve: checked(1, 1, integer(0, types.Int), givesFirst),
			New: func(c *Call) Accumulator { return &bitFold{result: c.Result, combine: combine} },
		}
	}
	return []Aggregate{
		logical("bool_and", "Whether all values are true.", "false", false, "every"),
		logical("bool_or", "Whether any value is true.", "true", true, "some", "any"),
		{
			Name: "count_if", Doc: "Counts the true values.", Examples: []Example{{"count_if(x)" + flags, "1"}},
			Resolve: takes(types.Long, types.Boolean), New: func(*Call) Accumulator { return &trueCounter{} },
		},
		bitwise("bit_and", "The bits that all values have.", "1", func(a, b int64) int64 { return a & b }),
		bitwise("bit_or", "The bits that any value has.", "7", func(a, b int64) int64 { return a | b }),
		bitwise("bit_xor", "The bits that an odd number of values have.", "6", func(a, b int64) int64 { return a ^ b }),
	}
}

type trueCounter struct{ counter }

func (c *trueCounter) Update(groups []int32, args []*vector.Vector) {
	for i, value := range args[0].Values[bool]() {
		c.counts[groups[i]] += int64(vector.Bit(value))
	}
}

type bitFold struct {
	result  types.Type
	combine func(a, b int64) int64
	groups  []candidate[int64]
	widened []int64
	out     vector.Vector
}

func (f *bitFold) Resize(n int) { f.groups = resized(f.groups, n) }
func (f *bitFold) Size() int64  { return 16 * int64(cap(f.groups)) }

func (f *bitFold) Update(groups []int32, args []*vector.Vector) {
	for i, value := range args[0].Int64s(&f.widened) {
		if group := &f.groups[groups[i]]; !args[0].Valid.Allows(int32(i)) {
			continue
		} else if group.found {
			value = f.combine(group.value, value)
		}
		f.groups[groups[i]] = candidate[int64]{value, true}
	}
}

func (f *bitFold) Merge(groups []int32, state []*vector.Vector) { f.Update(groups, state) }

func (f *bitFold) State(start, end int) []*vector.Vector {
	f.out.Reset(f.result, end-start)
	for i, group := range f.groups[start:end] {
		if setInt(&f.out, i, group.value); !group.found {
			f.out.SetNull(i)
		}
	}
	return []*vector.Vector{&f.out}
}

func (f *bitFold) Result(start, end int) (*vector.Vector, error) { return f.State(start, end)[0], nil }

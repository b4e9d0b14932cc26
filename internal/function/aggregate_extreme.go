package function

import (
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func newExtreme(c *Call) Accumulator {
	t, greatest := c.Result, c.Name == "max"
	switch layout := vector.LayoutOf(t); {
	case layout == vector.Int8s || layout == vector.Bools:
		return &extreme[int8]{result: t, greatest: greatest}
	case layout == vector.Int16s:
		return &extreme[int16]{result: t, greatest: greatest}
	case layout == vector.Float32s:
		return &extreme[float32]{result: t, greatest: greatest}
	case layout == vector.Int32s:
		return &extreme[int32]{result: t, greatest: greatest}
	case layout == vector.Int64s && t.Precision <= decimal.NarrowDigits:
		return &extreme[int64]{result: t, greatest: greatest}
	case layout == vector.Float64s:
		return &extreme[float64]{result: t, greatest: greatest}
	}
	return newPicker([]types.Type{t}, []int{0}, rank{0, 2*vector.Bit(greatest) - 1})
}

// extreme finds the least or greatest of plain numbers.
type extreme[T vector.Integer | vector.Float] struct {
	result   types.Type
	greatest bool
	groups   []candidate[T]
	out      vector.Vector
}

type candidate[T any] struct {
	value T
	found bool
}

func (e *extreme[T]) Resize(n int) { e.groups = resized(e.groups, n) }
func (e *extreme[T]) Size() int64  { return 16 * int64(cap(e.groups)) }

func (e *extreme[T]) Update(groups []int32, args []*vector.Vector) {
	valid, values := args[0].Valid, args[0].Values[T]()
	if len(e.groups) == 1 && e.groups[0].found && valid == nil {
		values = values[e.leadingLosers(values):]
	}
	for i, value := range values {
		best := &e.groups[groups[i]]
		low, high := value, best.value
		if e.greatest {
			low, high = high, low
		}
		if (low < high || high != high || !best.found) && (valid == nil || valid.Has(i)) { //nolint:gocritic // NaN is the greatest.
			*best = candidate[T]{value, true}
		}
	}
}

// leadingLosers counts the first values that surely leave the only group as it is. Soon those are whole batches.
func (e *extreme[T]) leadingLosers(values []T) (n int) {
	best := e.groups[0].value
	if e.greatest {
		for n < len(values) && values[n] <= best {
			n++
		}
		return n
	}
	for n < len(values) && values[n] >= best {
		n++
	}
	return n
}

func (e *extreme[T]) Merge(groups []int32, state []*vector.Vector) { e.Update(groups, state) }

func (e *extreme[T]) State(start, end int) []*vector.Vector {
	values := e.out.Reset(e.result, end-start).Values[T]()
	for i, best := range e.groups[start:end] {
		if values[i] = best.value; !best.found {
			e.out.SetNull(i)
		}
	}
	return []*vector.Vector{&e.out}
}

func (e *extreme[T]) Result(start, end int) (*vector.Vector, error) {
	return e.State(start, end)[0], nil
}

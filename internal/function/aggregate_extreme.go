package function

import (
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func newExtreme(c *Call) Accumulator {
	t, greatest := c.Result, c.Name == "max"
	switch layout := vector.LayoutOf(t); {
	case layout == vector.Int32s:
		return &extreme[int32]{result: t, greatest: greatest}
	case layout == vector.Int64s && t.Precision <= decimal.NarrowDigits:
		return &extreme[int64]{result: t, greatest: greatest}
	case layout == vector.Float64s:
		return &extreme[float64]{result: t, greatest: greatest}
	}
	return newKeeper(t, 2*vector.Bit(greatest)-1)
}

// extreme finds the least or greatest of plain numbers.
type extreme[T int32 | int64 | float64] struct {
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
	valid := args[0].Valid
	for i, value := range args[0].Values[T]() {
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

// keeper keeps one value of any type for each group.
type keeper struct {
	prefer int            // how a value must compare to the kept one to replace it; 0 never does
	pool   *vector.Vector // NULL, then every value that was kept
	kept   []int32        // rows of pool
	out    vector.Vector
}

func newKeeper(t types.Type, prefer int) *keeper {
	return &keeper{prefer: prefer, pool: vector.Nulls(t, 1)}
}

func (k *keeper) Resize(n int) {
	k.kept = resized(k.kept, n)
	k.dropReplaced(n == 0)
}

func (k *keeper) dropReplaced(always bool) {
	if !always && k.pool.Len <= 2*len(k.kept)+vector.BatchRows {
		return
	}
	pool := vector.Nulls(k.pool.Type, 1)
	pool.Append(k.pool, memory.Resize(k.kept, len(k.kept)))
	for group, row := range k.kept {
		k.kept[group] = min(row, 1) * int32(group+1)
	}
	k.pool = pool
}

func (k *keeper) Size() int64 { return 4*int64(cap(k.kept)) + k.pool.Size() }

func (k *keeper) Update(groups []int32, args []*vector.Vector) {
	values, rows := args[0], vector.AllRows(len(groups))
	for i, group := range groups {
		kept := k.kept[group]
		if !values.IsNull(i) && (kept == 0 || k.prefer != 0 && vector.Compare(values, i, k.pool, int(kept)) == k.prefer) {
			k.kept[group] = int32(k.pool.Len)
			k.pool.Append(values, rows[i:i+1])
		}
	}
	k.dropReplaced(false)
}

func (k *keeper) Merge(groups []int32, state []*vector.Vector) { k.Update(groups, state) }

func (k *keeper) State(start, end int) []*vector.Vector {
	return []*vector.Vector{k.out.Gather(k.pool, k.kept[start:end])}
}

func (k *keeper) Result(start, end int) (*vector.Vector, error) { return k.State(start, end)[0], nil }

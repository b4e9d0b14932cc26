//go:build !purego

package encoding

import (
	"math/bits"
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gosql/gosql/internal/vector"
)

// spreadPlan says, by the validity of the rows in a register, which lane each takes of
// the register that ends with their values. A NULL's lanes are negative.
type spreadPlan [256][8]int8

// spreadPlans are those for values of 4, 8 and 16 bytes.
var spreadPlans = sync.OnceValue(func() *[3]spreadPlan {
	var plans [3]spreadPlan
	for size := range plans {
		for valid := range 1 << (8 >> size) {
			for lane := range 8 {
				row := lane >> size
				plans[size][valid][lane] = -1
				if later := valid >> row; later&1 != 0 {
					plans[size][valid][lane] = int8(8 - bits.OnesCount(uint(later))<<size + lane - row<<size)
				}
			}
		}
	}
	return &plans
})

// spreadAVX2 fills the rows of some words of a bitmap, backwards. It loads a register before the first value.
//
//go:noescape
func spreadAVX2(lastRow, lastValue unsafe.Pointer, valid []uint64, width int, plan *spreadPlan, nulls unsafe.Pointer)

// Spread moves the first count values to the rows that are valid, and gives the others the value null.
func Spread[T vector.Value](values []T, count int, valid vector.Bitmap, null T) {
	width, words := int(unsafe.Sizeof(null)), len(values)/64
	first, before := 0, 0 // the first word with 8 values before it, and their number
	for ; first < words && before < 8; first++ {
		before += bits.OnesCount64(valid[first])
	}
	if width < 4 || first == words || !cpu.X86.HasAVX2 {
		spreadPortable(values, count, valid, null)
		return
	}
	for row := len(values) - 1; row >= 64*words; row-- {
		count -= vector.Bit(valid.Has(row))
		values[row] = [2]T{null, values[count]}[vector.Bit(valid.Has(row))]
	}
	nulls := [8]T{null, null, null, null, null, null, null, null}
	spreadAVX2(unsafe.Pointer(&values[64*words-1]), unsafe.Pointer(&values[count-1]), valid[first:words], width, &spreadPlans()[width/8], unsafe.Pointer(&nulls))
	spreadPortable(values[:64*first], before, valid, null)
}

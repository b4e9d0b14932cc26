// Package radix sorts rows by words that stand for their keys.
package radix

import (
	"math/bits"

	"github.com/gosql/gosql/internal/vector"
)

// Entry is a row, and what it sorts by.
type Entry struct {
	Word uint64
	Row  int32
}

// Sort is stable, and needs as many spare entries. It goes by just enough of the leading bits in which the words differ to part most of them.
func Sort(run, spare []Entry) {
	const fewestForRadix = 48
	if len(run) < fewestForRadix {
		for i, entry := range run {
			for ; i > 0 && run[i-1].Word > entry.Word; i-- {
				run[i] = run[i-1]
			}
			run[i] = entry
		}
		return
	}
	least, greatest, descents := run[0].Word, run[0].Word, 0
	for i, entry := range run[1:] {
		least, greatest, descents = min(least, entry.Word), max(greatest, entry.Word), descents+vector.Bit(run[i].Word > entry.Word)
	}
	if descents == 0 {
		return
	}
	width := bits.Len64(greatest - least)
	ignored := max(width-(bits.Len(uint(len(run)))+8)&^7, 0)
	from, to := run, spare[:len(run)]
	for shift := ignored; shift < width; shift += 8 {
		if scatterByByte(to, from, least, shift) {
			from, to = to, from
		}
	}
	if &from[0] != &run[0] {
		copy(run, from)
	}
	// Only neighbors that agree in those bits can be out of order.
	prefix := func(i int) uint64 { return (run[i].Word - least) >> ignored }
	for i := 1; ignored > 0 && i < len(run); i++ {
		if run[i-1].Word > run[i].Word {
			start, shared := i-1, prefix(i)
			for start > 0 && prefix(start-1) == shared {
				start--
			}
			for i+1 < len(run) && prefix(i+1) == shared {
				i++
			}
			Sort(run[start:i+1], spare)
		}
	}
}

// scatterByByte orders entries by one byte of their words' distance from least, unless they all have the same.
func scatterByByte(to, from []Entry, least uint64, shift int) (moved bool) {
	var starts [256]int32
	for _, entry := range from {
		starts[byte((entry.Word-least)>>(shift&63))]++
	}
	var total int32
	for i, count := range starts {
		if int(count) == len(from) {
			return false
		}
		starts[i], total = total, total+count
	}
	for _, entry := range from {
		at := &starts[byte((entry.Word-least)>>(shift&63))]
		to[*at] = entry
		*at++
	}
	return true
}

//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

const (
	// maxVectorWidth is the widest value that lies within 4 bytes wherever it begins.
	maxVectorWidth = 25
	// overread is the most that the assembly loads past its last value.
	overread = 128
)

// unpackPlan spreads a group of 8 values over the lanes of a register, whose
// upper half is loaded from width/2 bytes into the group.
type unpackPlan struct{ shuffle, shift [8]uint32 }

var unpackPlans = func() (plans [maxVectorWidth + 1]unpackPlan) {
	for width := range uint32(len(plans)) {
		for lane := range uint32(8) {
			bit := lane*width - lane/4*(width/2*8)
			plans[width].shuffle[lane] = bit/8*0x01010101 + 0x03020100
			plans[width].shift[lane] = bit % 8
		}
	}
	return plans
}()

// unpackAVX2 unpacks runs of as many groups each, with a byte between them.
//
//go:noescape
func unpackAVX2(dst *int32, src *byte, runs, groups, width int, plan *unpackPlan) (greatest uint32)

// suitsVectors reports whether the assembly can read values of a width up to a position.
func suitsVectors(data []byte, end, width int) bool {
	return cpu.X86.HasAVX2 && width > 0 && width <= maxVectorWidth && end>>3+overread <= cap(data)
}

// unpack is unpackPortable with vector instructions.
func unpack(dst []int32, data []byte, bit, width int) (greatest uint32) {
	if len(dst) < 8 || !suitsVectors(data, bit+len(dst)*width, width) {
		return unpackPortable(dst, data, bit, width)
	}
	if bit&7 != 0 {
		head := 1
		for head < 8 && (bit+head*width)&7 != 0 {
			head++
		}
		if len(dst) < head+8 || (bit+head*width)&7 != 0 {
			return unpackPortable(dst, data, bit, width)
		}
		greatest = unpackPortable(dst[:head], data, bit, width)
		dst, bit = dst[head:], bit+head*width
	}
	whole := len(dst) &^ 7
	greatest = max(greatest, unpackAVX2(&dst[0], &data[bit>>3], 1, whole>>3, width, &unpackPlans[width]))
	if whole < len(dst) {
		greatest = max(greatest, unpackPortable(dst[whole:], data, bit+whole*width, width))
	}
	return greatest
}

// unpackRuns is unpackRunsPortable with vector instructions.
func (s *series) unpackRuns(dst []int32, bit int) uint32 {
	runs := len(dst) / (8 * s.groups)
	if !suitsVectors(s.data, bit+len(dst)*s.width+8*runs, s.width) {
		return s.unpackRunsPortable(dst, bit)
	}
	return unpackAVX2(&dst[0], &s.data[bit>>3], runs, s.groups, s.width, &unpackPlans[s.width])
}

//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

var hasAVX512 = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI

// denseBits is the greatest mean distance between picks at which 16 of them nearly always lie within 128 bytes.
const denseBits = 44

// gatherPlan is series.position for the assembly: a pick, plus shift, counts from the start of the first run.
type gatherPlan struct{ shift, reciprocal, width, bit, mask int32 }

// gatherAVX2 takes at least 8 picks.
//
//go:noescape
func gatherAVX2(dst, picks *int32, n int, src *byte, plan *gatherPlan) (greatest uint32)

// gatherAVX512 takes at least 16 picks, and is faster if they are dense.
//
//go:noescape
func gatherAVX512(dst, picks *int32, n int, src *byte, plan *gatherPlan) (greatest uint32)

// gather is gatherPortable with vector instructions.
func (s *series) gather(dst, picks []int32, first int) uint32 {
	reciprocal := s.reciprocal()
	end := s.position(int(picks[len(picks)-1])-first, reciprocal)
	if len(picks) < 8 || !suitsVectors(s.data, end, s.width) {
		return s.gatherPortable(dst, picks, first)
	}
	plan := gatherPlan{
		shift: int32(s.before - first), reciprocal: int32(reciprocal),
		width: int32(s.width), bit: int32(s.bit&7 - s.before*s.width), mask: 1<<s.width - 1,
	}
	if hasAVX512 && len(picks) >= 16 && end-s.bit <= denseBits*len(picks) {
		return gatherAVX512(&dst[0], &picks[0], len(picks), &s.data[s.bit>>3], &plan)
	}
	return gatherAVX2(&dst[0], &picks[0], len(picks), &s.data[s.bit>>3], &plan)
}

package simd

import "golang.org/x/sys/cpu"

var hasAssembly = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// In all of these, n is a positive multiple of lanes.

//go:noescape
func add64(dst, a, b *int64, n int) (fits bool)

//go:noescape
func subtract64(dst, a, b *int64, n int) (fits bool)

//go:noescape
func multiplySmall64(dst, a, b *int64, n int) (small bool)

//go:noescape
func multiplyAdd32(dst, a, b *int32, n int, factor int32)

//go:noescape
func anyNegative32(values *int32, n int) bool

//go:noescape
func minMax64(partial *[2 * lanes]int64, values *int64, n int)

//go:noescape
func sumByGroup(partial *[2 * FewGroups][4]int64, groups *int32, values *int64, n int, first, bias int64) (biased uint64)

//go:noescape
func compare32(dst *bool, a, b *int32, n int, flags *[256]uint64, flip int, less bool)

//go:noescape
func compare64(dst *bool, a, b *int64, n int, flags *[256]uint64, flip int, less bool)

//go:noescape
func selectTrue(dst *int32, positions *[256]uint64, flags *bool, n int) int

//go:noescape
func selectByCode(dst *int32, positions *[256]uint64, codes *int32, n int, bitmap *uint64, last int) int

//go:noescape
func selectInBitmap(dst *int32, positions *[256]uint64, keys *int64, n int, bitmap *uint64, last int, low int64) int

//go:noescape
func takeBits(dst *uint64, places *int32, bitmap *uint64, n, last int)

//go:noescape
func findPair(a, b *byte, n int, x, y byte) int

//go:noescape
func add32(dst, a, b *int32, n int) (fits bool)

//go:noescape
func subtract32(dst, a, b *int32, n int) (fits bool)

//go:noescape
func combineDoubles(dst, a, b *float64, n int, operator byte)

//go:noescape
func squareRoots(dst, a *float64, n int)

//go:noescape
func compareDoubles(dst *bool, a, b *float64, n int, flags *[256]uint64, flip int, less bool)

//go:build !amd64

package simd

var hasAssembly = false

const noAssembly = "unreachable without assembly"

func add64(*int64, *int64, *int64, int) bool           { panic(noAssembly) }
func subtract64(*int64, *int64, *int64, int) bool      { panic(noAssembly) }
func multiplySmall64(*int64, *int64, *int64, int) bool { panic(noAssembly) }
func multiplyAdd32(*int32, *int32, *int32, int, int32) { panic(noAssembly) }
func anyNegative32(*int32, int) bool                   { panic(noAssembly) }
func minMax64(*[2 * lanes]int64, *int64, int)          { panic(noAssembly) }
func sumByGroup(*[2 * FewGroups][4]int64, *int32, *int64, int, int64, int64) uint64 {
	panic(noAssembly)
}
func compare32(*bool, *int32, *int32, int, *[256]uint64, int, bool)             { panic(noAssembly) }
func compare64(*bool, *int64, *int64, int, *[256]uint64, int, bool)             { panic(noAssembly) }
func selectTrue(*int32, *[256]uint64, *bool, int) int                           { panic(noAssembly) }
func selectByCode(*int32, *[256]uint64, *int32, int, *uint64, int) int          { panic(noAssembly) }
func selectInBitmap(*int32, *[256]uint64, *int64, int, *uint64, int, int64) int { panic(noAssembly) }
func takeBits(*uint64, *int32, *uint64, int, int)                               { panic(noAssembly) }
func findPair(*byte, *byte, int, byte, byte) int                                { panic(noAssembly) }
func add32(*int32, *int32, *int32, int) bool                                    { panic(noAssembly) }
func subtract32(*int32, *int32, *int32, int) bool                               { panic(noAssembly) }
func combineDoubles(*float64, *float64, *float64, int, byte)                    { panic(noAssembly) }
func squareRoots(*float64, *float64, int)                                       { panic(noAssembly) }
func compareDoubles(*bool, *float64, *float64, int, *[256]uint64, int, bool)    { panic(noAssembly) }

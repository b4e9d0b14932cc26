package simd

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// bothWays runs a check on random lengths, with the assembly if there is any, and without.
func bothWays(t *testing.T, check func(t *testing.T, r *rand.Rand, n int)) {
	defer func(had bool) { hasAssembly = had }(hasAssembly)
	for _, hasAssembly = range []bool{hasAssembly, false} {
		r := rand.New(rand.NewPCG(1, 2))
		for range 2000 {
			if check(t, r, 1+r.IntN(100)); t.Failed() {
				t.Fatalf("with assembly: %v", hasAssembly)
			}
		}
	}
}

// numbers are of a random size, with now and then an outlier.
func numbers[T Integer](r *rand.Rand, n int) []T {
	values, shift := make([]T, n), r.IntN(64)
	for i := range values {
		values[i] = T(int64(r.Uint64()) >> shift)
	}
	if edges := []int64{math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, math.MaxInt32 + 1}; r.IntN(4) == 0 {
		values[r.IntN(n)] = T(edges[r.IntN(len(edges))])
	}
	return values
}

func checkArithmetic[T Integer](t *testing.T, r *rand.Rand, n int) {
	a, b, got := numbers[T](r, n), numbers[T](r, n), make([]T, n)
	for name, op := range map[string]struct {
		loop  func(dst, a, b []T) bool
		exact func(z, x, y *big.Int) *big.Int
	}{"add": {Add[T], (*big.Int).Add}, "subtract": {Subtract[T], (*big.Int).Sub}, "multiply": {Multiply[T], (*big.Int).Mul}} {
		fits, allRight := op.loop(got, a, b), true
		for i := range got {
			allRight = allRight && op.exact(new(big.Int), big.NewInt(int64(a[i])), big.NewInt(int64(b[i]))).Cmp(big.NewInt(int64(got[i]))) == 0
		}
		if fits && !allRight || !fits && allRight && name != "multiply" {
			t.Errorf("%s(%v, %v) = %v, %v", name, a, b, got, fits)
		}
	}
}

func TestArithmetic(t *testing.T) {
	bothWays(t, checkArithmetic[int64])
	bothWays(t, checkArithmetic[int32])
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		a, b, factor := numbers[int32](r, n), numbers[int32](r, n), r.Int32()
		got := slices.Clone(a)
		MultiplyAdd(got, got, factor, b)
		for i := range got {
			if got[i] != a[i]*factor+b[i] {
				t.Errorf("%d*%d+%d = %d", a[i], factor, b[i], got[i])
			}
		}
	})
}

func checkComparisons[T Integer](t *testing.T, r *rand.Rand, n int) {
	a, b, negate := numbers[T](r, n), numbers[T](r, n), r.IntN(2) == 0
	equal, less := make([]bool, n), make([]bool, n)
	Equal(equal, a, b, negate)
	Less(less, a, b, negate)
	for i := range a {
		if equal[i] != ((a[i] == b[i]) != negate) || less[i] != ((a[i] < b[i]) != negate) {
			t.Errorf("%d and %d, negated %v: equal %v, less %v", a[i], b[i], negate, equal[i], less[i])
		}
	}
}

func TestComparisons(t *testing.T) {
	bothWays(t, checkComparisons[int16])
	bothWays(t, checkComparisons[int32])
	bothWays(t, checkComparisons[int64])
}

func TestReductions(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		values, groups := numbers[int64](r, n), make([]int32, n)
		if least, greatest := MinMax(values); least != slices.Min(values) || greatest != slices.Max(values) {
			t.Errorf("MinMax(%v) = %d, %d", values, least, greatest)
		}
		var want GroupTotals
		first := r.Int32N(3)
		for i := range groups {
			if groups[i] = r.Int32N(8); groups[i] >= first && groups[i] < first+FewGroups {
				want.Sums[groups[i]-first] += values[i]
				want.Counts[groups[i]-first]++
			}
		}
		small := slices.Min(values) >= -1<<49 && slices.Max(values) < 1<<49
		if got, ok := SumByGroup(groups, values, first); ok != (small && vectorized(n) > 0) || ok && got != want {
			t.Errorf("SumByGroup(%v, %v, %d) = %v, %v", groups, values, first, got, ok)
		}
		groups[r.IntN(n)] -= 4
		if AnyNegative(groups) != (slices.Min(groups) < 0) {
			t.Errorf("AnyNegative(%v) is wrong", groups)
		}
	})
}

func TestSelections(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		bitmap, low := make([]uint64, 1+r.IntN(6)), numbers[int64](r, 1)[0]
		for i := range bitmap {
			bitmap[i] = r.Uint64() >> bit(i == len(bitmap)-1)
		}
		flags, codes, keys, want := make([]bool, n), make([]int32, n), make([]int64, n), []int32{}
		for i := range codes {
			codes[i] = r.Int32N(int32(64 * len(bitmap)))
			keys[i], flags[i] = low+int64(codes[i]), bitmap[codes[i]/64]>>(codes[i]%64)&1 != 0
			if flags[i] {
				want = append(want, int32(i))
			} else if r.IntN(2) == 0 {
				keys[i] = low + []int64{-1, 1 << 32, 1 << 31, int64(64 * len(bitmap)), math.MinInt64}[r.IntN(5)]
			}
		}
		for _, got := range [][]int32{
			SelectTrue(make([]int32, n), flags), SelectByCode(make([]int32, n), bitmap, codes), SelectInBitmap(make([]int32, n), bitmap, low, keys),
		} {
			if !slices.Equal(got, want) {
				t.Errorf("selected %v, want %v", got, want)
			}
		}
		taken := slices.Repeat([]uint64{r.Uint64()}, n/64+1)
		TakeBits(taken, bitmap, codes)
		for i, flag := range flags {
			if taken[i/64]>>(i%64)&1 != 0 != flag {
				t.Fatalf("bit %d of %d is not %v", i, n, flag)
			}
		}
	})
}

func TestIndex(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		letters := make([]byte, 3*n+r.IntN(6))
		for i := range letters {
			letters[i] = byte('a' + r.IntN(3))
		}
		text, needle := letters[:3*n], letters[3*n:]
		if got, want := Index(text, needle), bytes.Index(text, needle); got != want {
			t.Errorf("Index(%s, %s) = %d, want %d", text, needle, got, want)
		}
	})
}

func TestConnect(t *testing.T) {
	for n := range 20 {
		a, b := bytes.Repeat([]byte{0b0110}, n), bytes.Repeat([]byte{0b0011}, n)
		for or, want := range map[bool]byte{false: 0b0010, true: 0b0111} {
			got := make([]byte, n)
			if Connect(got, a, b, or); !bytes.Equal(got, bytes.Repeat([]byte{want}, n)) {
				t.Errorf("%d bytes with or=%v give %v", n, or, got)
			}
		}
	}
}

func TestFloats(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		a, b, got := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range a {
			a[i], b[i] = r.ExpFloat64(), r.NormFloat64()
		}
		for k, operator := range []byte("+-*/r") {
			if Combine(got, a, b, operator); operator == 'r' {
				SquareRoots(got, a)
			}
			for i, x := range a {
				if want := []float64{x + b[i], x - b[i], x * b[i], x / b[i], math.Sqrt(x)}[k]; got[i] != want {
					t.Errorf("%v %c %v = %v", x, operator, b[i], got[i])
				}
			}
		}
	})
}

func TestFloatsCompareWithNaNLast(t *testing.T) {
	ascending := []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 1e-320, math.Inf(1), math.NaN(), -math.NaN()}
	ranks := []int{0, 1, 2, 2, 3, 4, 5, 5}
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		a, b, got, want, less, negate := make([]float64, n), make([]float64, n), make([]bool, n), make([]bool, n), r.IntN(2) == 0, r.IntN(2) == 0
		for i := range a {
			x, y := r.IntN(len(ranks)), r.IntN(len(ranks))
			a[i], b[i], want[i] = ascending[x], ascending[y], (less && ranks[x] < ranks[y] || !less && ranks[x] == ranks[y]) != negate
		}
		if CompareFloats(got, a, b, less, negate); !slices.Equal(got, want) {
			t.Errorf("%v and %v give %v, with less %v and negate %v", a, b, got, less, negate)
		}
	})
}

func TestSpreadBits(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand, n int) {
		got, bitmap, negate := make([]bool, n), []uint64{r.Uint64(), r.Uint64()}, r.IntN(2) == 0
		SpreadBits(got, bitmap[:(n+63)/64], negate)
		for i, flag := range got {
			if flag != (bitmap[i/64]>>(i%64)&1 == 1) != negate {
				t.Errorf("bit %d of %x is %v", i, bitmap, flag)
			}
		}
	})
}

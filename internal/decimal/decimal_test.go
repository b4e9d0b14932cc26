package decimal

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func randomValue(random *rand.Rand) Int128 {
	n := Int128{Lo: random.Uint64(), Hi: random.Int64() >> 1}.Big()
	value, _ := FromBig(n.Rsh(n, random.UintN(126)))
	return value.negatedIf(random.IntN(2) == 0)
}

func TestAgreesWithBigNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		a, b, scale := randomValue(random), randomValue(random), random.IntN(maxDigits+1)
		exact := new(big.Rat).SetFrac(a.Big(), Pow10(scale).Big())
		if want, _ := exact.Float64(); Float64(a, scale) != want {
			t.Fatalf("%v as a double is %v, want %v", exact, Float64(a, scale), want)
		}
		if got, want := string(Append(nil, a, scale)), exact.FloatString(scale); got != want {
			t.Fatalf("%s was written as %s", want, got)
		}
		narrow, dropped, way := []int64{int64(a.Lo) >> random.IntN(64)}, random.IntN(NarrowDigits+1)>>random.IntN(4), Rounding(random.IntN(5))
		want, _ := Shift(FromInt64(narrow[0]), -dropped, way)
		if DropDigits(narrow, narrow, dropped, way); FromInt64(narrow[0]) != want {
			t.Fatalf("dropping %d digits by %d gives %d, want %v", dropped, way, narrow[0], want.Big())
		}
		if b.IsZero() {
			continue
		}
		digits, rounding := random.IntN(100)-50, Rounding(random.IntN(5))
		got, fits := Div(a, b, digits, rounding)
		if want, wantFits := divBig(a.Big(), b.Big(), digits, rounding); fits != wantFits || fits && got != want {
			t.Fatalf("%v * 10^%d / %v rounded by %d = %v, want %v", a.Big(), digits, b.Big(), rounding, got.Big(), want.Big())
		}
		got, fits = Mul(a, b, -scale)
		if want, wantFits := divBig(new(big.Int).Mul(a.Big(), b.Big()), big.NewInt(1), -scale, HalfUp); fits != wantFits || fits && got != want {
			t.Fatalf("%v * %v / 10^%d = %v, want %v", a.Big(), b.Big(), scale, got.Big(), want.Big())
		}
	}
}

func TestScaleAllAgreesWithMulAndDiv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		a, b := int64(random.Uint64())>>random.IntN(64), int64(random.Uint64())>>random.IntN(64)
		digits, precision := (1+random.IntN(NarrowDigits))*(1-2*random.IntN(2)), 1+random.IntN(maxDigits)
		var want Int128
		fits := false
		if digits < 0 {
			want, fits = Mul(FromInt64(a), FromInt64(b), digits)
		} else if b != 0 {
			want, fits = Div(FromInt64(a), FromInt64(b), digits, HalfUp)
		}
		got := make([]Int128, 1)
		if ok := ScaleAll(got, []int64{a}, []int64{b}, digits, precision); ok != (fits && want.Fits(precision)) || ok && got[0] != want {
			t.Fatalf("%d and %d with %d digits give %v, %v, want %v", a, b, digits, got, ok, want)
		}
	}
}

package javamath

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The checksums are those of Java's StrictMath, from testdata/Checksums.java. Two hold that package math needs no replacing there.
func TestEqualsStrictMath(t *testing.T) {
	unary := func(f func(float64) float64) func(x, y float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	for _, c := range []struct {
		name   string
		spread int
		f      func(x, y float64) float64
		want   uint64
	}{
		{"exp", 10, unary(Exp), 0x391b7bab083957b2},
		{"log", 8, unary(Log), 0xb2e58d9ada1d8b92},
		{"log10", 8, unary(Log10), 0x12d6d662e7b15916},
		{"pow", 8, Pow, 0xa0ba9b24ac2181a8},
		{"hypot", 8, Hypot, 0xed948489a16e2ee9},
		{"sinh", 10, unary(Sinh), 0x560582949863f44b},
		{"cosh", 10, unary(Cosh), 0x5e6acc6f77c07453},
		{"tanh", 6, unary(Tanh), 0x5d57464805662d7d},
		{"asin", 1, unary(Asin), 0x10c9f428a2d0cb57},
		{"acos", 1, unary(Acos), 0x883ae83abe1eb053},
		{"atan", 8, unary(Atan), 0x1eee4467338356aa},
		{"atan2", 8, Atan2, 0x19d5ade38ed7d4c2},
		{"expm1", 8, unary(math.Expm1), 0xfecfa503b70ebe39},
		{"log1p", 8, unary(math.Log1p), 0x1945c692367fdadf},
		{"cbrt", 8, unary(Cbrt), 0xb44dd2089a83b65a},
	} {
		var state int64
		next := func() float64 {
			state = state*6364136223846793005 + 1442695040888963407
			return math.Ldexp(float64(state>>11), -52+c.spread-int(state>>32&15))
		}
		var sum uint64
		for range 100_000 {
			result := c.f(next(), next())
			if sum *= 31; math.IsNaN(result) {
				sum += 0x7ff8 << 48
			} else {
				sum += math.Float64bits(result)
			}
		}
		if sum != c.want {
			t.Errorf("%s has the checksum %#x, want %#x", c.name, sum, c.want)
		}
	}
}

func TestTrigonometryIsNearPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x := math.Ldexp(random.NormFloat64(), random.IntN(30)-20)
		for _, pair := range [][2]float64{{Sin(x), math.Sin(x)}, {Cos(x), math.Cos(x)}, {Tan(x), math.Tan(x)}} {
			if math.Abs(pair[0]-pair[1]) > 1e-14*math.Abs(pair[1]) {
				t.Fatalf("a function of %v is %v, want about %v", x, pair[0], pair[1])
			}
		}
	}
}

func TestSlicesAgreeWithSingleValues(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	edges := []float64{0, 0.5, 1, 1.5, 2, math.Sqrt2, 1.38, 1.42, math.Sqrt(1.5), math.Sqrt(3), math.Ln2 / 2, 0x1p-28, 0x1p-1022, 700, 709.8, 745.2, math.MaxFloat64, math.Inf(1), math.NaN()}
	draw := func(kind int) float64 {
		sign, edge := float64(1-2*(random.IntN(5)/4)), edges[random.IntN(len(edges))]
		return sign * [...]float64{edge, edge * (1 + 4e-6*random.NormFloat64()), math.Float64frombits(random.Uint64()), math.Ldexp(random.Float64(), random.IntN(20)-10), 2}[kind]
	}
	for range 3000 {
		n, xKind, yKind := random.IntN(200), random.IntN(4), random.IntN(5)
		x, y, exps, logs, powers := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range x {
			x[i], y[i] = draw(xKind), draw(yKind)
		}
		Exps(exps, x)
		Logs(logs, x)
		Powers(powers, x, y)
		for i := range x {
			for name, pair := range map[string][2]float64{"exp": {exps[i], Exp(x[i])}, "log": {logs[i], Log(x[i])}, "pow": {powers[i], Pow(x[i], y[i])}} {
				if got, want := pair[0], pair[1]; !sameDouble(got, want) {
					t.Fatalf("%s of %v and %v is %v, want %v", name, x[i], y[i], got, want)
				}
			}
		}
	}
}

func TestModAgreesWithPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		b := []float64{random.NormFloat64(), 0.1, -7, 0, 3e-320, math.Inf(1), math.Float64frombits(random.Uint64())}[random.IntN(7)]
		multiple := b * float64(random.Int64N(1<<random.IntN(60)))
		a := []float64{multiple, math.Nextafter(multiple, 0), -multiple, 1000 * random.NormFloat64(), math.Float64frombits(random.Uint64())}[random.IntN(5)]
		if got, want := Mod(a, b), math.Mod(a, b); !sameDouble(got, want) {
			t.Fatalf("%v mod %v is %v, want %v", a, b, got, want)
		}
	}
}

func sameDouble(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

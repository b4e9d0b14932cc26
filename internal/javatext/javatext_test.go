package javatext

import (
	"errors"
	"math"
	"testing"
	"time"
)

func TestFloats(t *testing.T) {
	for want, f := range map[string]float64{
		"1.0": 1, "-0.0": math.Copysign(0, -1), "0.001": 0.001, "9.9E-4": 0.00099, "9999999.5": 9999999.5, "1.0E7": 1e7,
		"-1.2345E100": -1.2345e100, "2.0E23": 2e23, "4.9E-324": math.SmallestNonzeroFloat64, "NaN": math.NaN(), "-Infinity": math.Inf(-1),
	} {
		if got := string(AppendFloat([]byte("x."), f, 64)); got != "x."+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for want, f := range map[string]float32{"0.1": 0.1, "1.4E-45": math.SmallestNonzeroFloat32, "3.4028235E38": math.MaxFloat32} {
		if got := string(AppendFloat(nil, float64(f), 32)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

type pair[K, V any] struct {
	key   K
	value V
}

type list struct{ next *list }

func text[T any](value T) string { return string(For[T]().Append(nil, &value)) }

func TestValues(t *testing.T) {
	for want, got := range map[string]string{
		"(a,(1,1.0))":                  text(pair[string, pair[int8, float64]]{"a", pair[int8, float64]{1, 1}}),
		"(null,1.0E7)":                 text(pair[*string, any]{nil, 1e7}),
		"(-10,18446744073709551615)":   text(pair[int16, uint64]{-10, math.MaxUint64}),
		"(List(true, false),raw)":      text(pair[[]bool, []byte]{[]bool{true, false}, []byte("raw")}),
		"Map(a -> List(1), b -> null)": text(map[string]any{"b": nil, "a": [1]uint8{1}}),
		"(1s,oh)":                      text(pair[time.Duration, error]{time.Second, errors.New("oh")}),
		"((null))":                     text(list{&list{}}),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACycleIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	ring := &list{}
	ring.next = ring
	text(ring)
}

//go:build linux && !race

package inspect

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	limit     int
	small     int8
	untouched int8
	label     = "a"
	weights   []float64
	prices    = map[string]int{}
	verbose   = new(bool)
	settings  struct{ low, high int }
	pattern   = regexp.MustCompile("a+")
	once      sync.Once
	lazy      []int
	counter   atomic.Int64
	hidden    int
)

//go:noinline
func readHidden() int { return hidden }

func entries(functions ...any) (all []uintptr) {
	for _, f := range functions {
		all = append(all, reflect.ValueOf(f).Pointer())
	}
	return all
}

func fillLazily() int {
	once.Do(func() { lazy = []int{1, 2, 3} })
	return len(lazy)
}

func TestOnlyVariablesThatHaveChangedAreRefused(t *testing.T) {
	stale := map[string]any{
		"a number":       func(n int) bool { return n < limit },
		"a byte":         func() int8 { return small },
		"a string":       func(s string) string { return s + label },
		"a slice":        func(i int) float64 { return weights[i] },
		"a map's entry":  func(s string) int { return prices[s] },
		"a flag":         func() bool { return *verbose },
		"a field":        func() int { return settings.high },
		"a callee's":     func() int { return readHidden() + 1 },
		"a literal's":    func(s []int) { slices.SortFunc(s, func(a, b int) int { return a*limit - b }) },
		"an inner one's": func(s string) string { return strings.Map(func(r rune) rune { return r + rune(limit) }, s) },
	}
	fine := entries(
		func() int { return int(untouched) + settings.low },
		func(s string) []string { return pattern.FindAllString(s, -1) },
		func(s []*string, t string) []*string { return append(s, &t) },
		func(s string) { fmt.Fprintln(os.Stderr, s) },
		func() int64 { return counter.Add(1) },
		fillLazily,
	)
	snapshot := TakeSnapshot()
	for name, f := range stale {
		if _, err := Check(entries(f), snapshot); err != nil {
			t.Errorf("%s, before it changes: %v", name, err)
		}
	}
	limit, small, label, weights, prices["tea"], *verbose, settings.high, hidden = 5, 1, "b", []float64{1}, 3, true, 9, 1
	counter.Add(int64(fillLazily() + len(pattern.FindString("aa"))))
	runtime.GC()
	for name, f := range stale {
		if _, err := Check(entries(f), snapshot); err == nil || !strings.Contains(err.Error(), "inspect_test.go:") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Check(fine, snapshot); err != nil {
		t.Error(err)
	}
}

func TestWhatIsErratic(t *testing.T) {
	for name, f := range map[string]any{
		"random":       func(n int) int { return n + rand.IntN(9) },
		"itself so":    rand.Int,
		"the clock":    func() int64 { return time.Now().UnixNano() },
		"a counter":    func() int64 { return counter.Add(1) },
		"a write":      func() int { hidden++; return hidden },
		"a file":       func(name string) ([]byte, error) { return os.ReadFile(name + ".txt") },
		"an interface": func(s fmt.Stringer) string { return s.String() },
		"a channel":    func(c chan int) int { return <-c },
		"a map's order": func(m map[string]int) string {
			for key := range m {
				return key
			}
			return ""
		},
	} {
		if erratic, _ := Check(entries(f), nil); !erratic {
			t.Errorf("%s passes for steady", name)
		}
	}
	for name, f := range map[string]any{
		"a pair":    func(line string) (string, int) { return line, 1 },
		"words":     func(line string) []string { return strings.Fields(strings.ToLower(line)) },
		"a library": strings.ToUpper,
		"a lookup":  func(m map[string]int, s string) string { return fmt.Sprint(m[s+"x"] + readHidden()) },
	} {
		if erratic, _ := Check(entries(f), nil); erratic && runtime.GOARCH == "amd64" && testing.CoverMode() == "" {
			t.Errorf("%s passes for erratic", name)
		}
	}
}

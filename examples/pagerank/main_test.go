package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gosql/gosql/examples/internal/exampletest"
	"github.com/gosql/gosql/internal/rddtest"
)

func TestMain(m *testing.M) { rddtest.Main(m) }

func TestRankPages(t *testing.T) {
	// Nothing links to d, e links to nothing, and one link is given twice.
	got, err := exampletest.Run(t, rankPages, "a b\na c\nb c\nc a\nd c\nd e\na b\n", "2")
	// After one iteration a has 1, b 0.575, c 1.85 and d 0.15.
	want := []float64{.15 + .85*1.85, .15 + .85*.5, .15 + .85*(.5+.575+.075), .15, .15 + .85*.075}
	if err != nil || len(got) != len(want) {
		t.Fatalf("got %q, %v", got, err)
	}
	for i, line := range got {
		var rank float64
		if _, err := fmt.Sscanf(line, "("+"abcde"[i:i+1]+",%g)", &rank); err != nil || math.Abs(rank-want[i]) > 1e-12 {
			t.Errorf("got %s, want %v", line, want[i])
		}
	}
}

func TestABadLineIsNamed(t *testing.T) {
	if _, err := exampletest.Run(t, rankPages, "a b\nalone\n", "1"); err == nil || !strings.Contains(err.Error(), `"alone"`) {
		t.Errorf("got %v", err)
	}
}

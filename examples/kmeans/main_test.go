package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/examples/internal/exampletest"
	"github.com/gosql/gosql/internal/rddtest"
)

func TestMain(m *testing.M) { rddtest.Main(m) }

func TestFindClusters(t *testing.T) {
	got, err := exampletest.Run(t, findClusters, "0 0\n1 0\n50 50\n0 1\n-20 7\n52 54\n1 1\n-22 9\n", "3")
	if want := []string{"List(-21.0, 8.0)", "List(0.5, 0.5)", "List(51.0, 52.0)"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadPointsAreNamed(t *testing.T) {
	for input, want := range map[string]string{"1 2\n3 x\n": `"x"`, "1 2\n3\n": "[3] does not have 2", "": "empty"} {
		if _, err := exampletest.Run(t, findClusters, input, "2"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

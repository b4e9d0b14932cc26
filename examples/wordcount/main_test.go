package main

import (
	"slices"
	"testing"

	"github.com/gosql/gosql/examples/internal/exampletest"
	"github.com/gosql/gosql/internal/rddtest"
)

func TestMain(m *testing.M) { rddtest.Main(m) }

func TestCountWords(t *testing.T) {
	got, err := exampletest.Run(t, countWords, "to be  or\n\n\tnot to be\r\nto")
	if want := []string{"(be,2)", "(not,1)", "(or,1)", "(to,3)"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

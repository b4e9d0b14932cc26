package main

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestSavedTextNoticesOtherAnswers(t *testing.T) {
	for second, agrees := range map[string][2]bool{ // as exact lines, and as ranks
		"(b,2.0)\n(a,1.0)\n":               {true, true},
		"(a,1.0000000000001)\n(b,2.0)\n":   {false, true},
		"(a,1.0001)\n(b,2.0)\n":            {false, false},
		"(a,NaN)\n(b,2.0)\n":               {false, false},
		"(a,1.0)\n(a,1.0)\n":               {false, false},
		"(a,1.0)\n(b,2.0)\n(c,1.0E-300)\n": {false, false},
	} {
		for i, newContents := range []func() contents{newExactLines, func() contents { return ranks{} }} {
			saved := &savedText{dir: t.TempDir(), newContents: newContents}
			check := func(text string) error {
				_, err := saved.check(usage{}, os.CopyFS(saved.dir, fstest.MapFS{"part-00000": {Data: []byte(text)}}))
				return err
			}
			if err := check("(a,1.0)\n(b,2.0)\n"); err != nil {
				t.Fatal(err)
			}
			if err := check(second); (err == nil) != agrees[i] {
				t.Errorf("%q as %T: got %v", second, newContents(), err)
			}
		}
	}
}

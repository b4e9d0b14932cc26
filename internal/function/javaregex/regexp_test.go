package javaregex

import (
	"strings"
	"testing"
	"time"
)

func shortenLimit(t testing.TB) {
	usual := searchLimit
	searchLimit = 50 * time.Millisecond
	t.Cleanup(func() { searchLimit = usual })
}

func TestBacktrackingEnds(t *testing.T) {
	shortenLimit(t)
	r, err := Compile(`^(a+)+\1b$`)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Each([]byte(strings.Repeat("a", 200)+"b!"), func(Match) bool { return true }); err == nil {
		t.Error("a search of 2^200 steps did not fail")
	}
}

func FuzzMatchesAreInOrder(f *testing.F) {
	f.Add(`(?i)(?<n>[a-z&&[^b]]+?)\b|\Q.\E\p{L}{2,}+(?<!é)$`, "Aé .éa b")
	shortenLimit(f)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		r, err := Compile(pattern)
		if err != nil {
			return
		}
		checkShortcuts(t, r, text)
		end := 0
		_ = r.Each([]byte(text), func(m Match) bool { // It may time out.
			if m.Start < end || m.End < m.Start || m.End > len(text) || string(m.Group(0)) != text[m.Start:m.End] {
				t.Fatalf("%q matched %d to %d of %q, after %d", pattern, m.Start, m.End, text, end)
			}
			end = m.End
			return true
		})
	})
}

func TestBadBytesMatchAsTheReplacementCharacter(t *testing.T) {
	for _, pattern := range []string{"\xbe\xef", `\uFFFD\uFFFD`, `\uFFFD{2}`} {
		r, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		if found, err := r.Matches([]byte("\xde\xad\xbe\xef")); !found || err != nil {
			t.Errorf("%q gives %v, %v", pattern, found, err)
		}
	}
}

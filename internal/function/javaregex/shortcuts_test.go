package javaregex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func checkShortcuts(t *testing.T, r *Regexp, text string) {
	places := func(r *Regexp) (all []string, err error) {
		err = r.Each([]byte(text), func(m Match) bool {
			all = append(all, fmt.Sprint(m.Start, m.End))
			for group := range r.Groups() {
				all = append(all, string(m.Group(group+1)))
			}
			return true
		})
		return all, err
	}
	backtracking := *r
	backtracking.chain = nil
	want, err := places(&backtracking)
	if err != nil {
		return
	}
	if got, err := places(r); err == nil && !slices.Equal(got, want) {
		t.Fatalf("%q in %q is at %v, but by backtracking at %v", r.source, text, got, want)
	}
	if got, err := r.Matches([]byte(text)); err == nil && got != (want != nil) {
		t.Fatalf("%q in %q gives %v, but backtracking %v", r.source, text, got, want)
	}
}

func TestShortcutsAgreeWithBacktracking(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(pieces []string, most int) (text string) {
		for range random.IntN(most + 1) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	syntax := strings.Fields(`a b ab é k 世 . \w \S [^a] [a-é] \p{L} \n ( ( ) ) | * + ? *? {2} {1,3} ^ $ \b \B \A \z \Z \x{FFFD} (?i) (?iu) (?s) (?m) (?d) (?U) (?=a) ++ \1 (a|b) (b|) (a+) (.*?) (b)? (?:(a)|ab)?? \w{2,}?`)
	letters := strings.Split("a,a,b,b,A,é,É,k,K,\u212a,世,😀, ,_,\n,\r,\u0085,\u2028,\xff", ",")
	automata, chains := 0, 0
	for range 6000 {
		r, err := Compile(draw(syntax, 6))
		if err != nil {
			continue
		}
		for range 30 {
			checkShortcuts(t, r, draw(letters, 6))
		}
		if r.automaton != nil {
			automata++
		}
		if r.chain != nil {
			chains++
		}
	}
	if automata < 1500 || chains < 1000 {
		t.Errorf("only %d patterns had an automaton, and %d a chain", automata, chains)
	}
}

func TestAutomatonGivesUpPastItsSize(t *testing.T) {
	r, err := Compile("a[ab]{14}c")
	if err != nil {
		t.Fatal(err)
	}
	random, text := rand.New(rand.NewPCG(5, 6)), make([]byte, 5000)
	for i := range text {
		text[i] = "ab"[random.IntN(2)]
	}
	if found, err := r.Matches(append(text, "abbbbbbbbbbbbbbc"...)); !found || err != nil || r.automaton != nil {
		t.Errorf("got %v, %v, and an automaton: %v", found, err, r.automaton != nil)
	}
}

func TestTheEngineGoesOnWhereAChainGivesUp(t *testing.T) {
	r, err := Compile(`(a+)b`)
	if err != nil {
		t.Fatal(err)
	}
	text := "ab " + strings.Repeat("a", 500) + " aab"
	if given, finished := r.chain.each([]byte(text), func(Match) bool { return true }); given != 1 || finished {
		t.Errorf("the chain gave %d matches, and finished: %v", given, finished)
	}
	checkShortcuts(t, r, text)
}

package main

import (
	"strings"
	"testing"
)

func TestCompareAnswers(t *testing.T) {
	for _, c := range []struct {
		got, want string
		same      bool
	}{
		{"a\t1.50|b\t2.00", "a\t1.50|b\t2.00", true},
		{"b\t2.00|a\t1.50", "a\t1.50|b\t2.00", false},
		{"a", "a|b", false},
		{"a|b", "a", false},
		{"a\t1", "a", false},
		{"1.5", "1.50", false},
		{"56586554400.73", "56586554400.74", false},
		{"0.666667", "≈0.6666666666666666", true},
		{"0.666666", "≈0.6666666666666666", false},
		{"0.67", "≈0.6666666666666666", false},
		{"0.66666700", "≈0.6666666666666666", false},
		{"1.20", "≈1.2", true},
		{"1.5E7", "≈15000000", true},
		{"1.2345678E-7", "≈0.00000012", false},
		{"NULL", "≈0", false},
	} {
		if err := compareAnswers(strings.Split(c.got, "|"), strings.Split(c.want, "|")); (err == nil) != c.same {
			t.Errorf("%q beside %q: %v", c.got, c.want, err)
		}
	}
}

func TestRivalsMayRoundOtherwise(t *testing.T) {
	want := []string{"1.50\t≈0.6666666666666666\t7"}
	for got, same := range map[string]bool{"1.5\t0.666666\t7": true, "1.51\t0.666666\t7": false, "1.5\t0.666665\t7": false, "1.5\t0.66\t7": false, "1.5\t0.666667\t8": false} {
		if err := compareAnswers(withDuckDBsDigits([]string{got}, want), want); (err == nil) != same {
			t.Errorf("%q: %v", got, err)
		}
	}
}

func TestDuckDBPrintsAsSparkDoes(t *testing.T) {
	var out strings.Builder
	query := "SELECT 1.50, -0.0500, 0.00, 20::DECIMAL(5,0), 1 / 4, DATE '1995-03-15', NULL, 'a b', sum(7)"
	if err := duckDBShell(strings.NewReader(query), &out); err != nil {
		t.Fatal(err)
	}
	if want := "1.50\t-0.0500\t0.00\t20\t≈0.25\t1995-03-15\tNULL\ta b\t7\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

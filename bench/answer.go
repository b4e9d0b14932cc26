package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// inexact begins a value that DuckDB computed as a double. It does so for
// quotients and averages of decimals, which Spark's types round to a decimal.
const inexact = "≈"

// minRoundedDigits is the fewest digits that Spark keeps after the point of such a decimal.
const minRoundedDigits = 6

// query is a statement whose rows have one right order, but for ties.
type query struct {
	text string
	// sortedBy lists the columns of its ORDER BY, from 0, if rows may tie on them.
	sortedBy []int
}

// settleTies sorts each run of rows that tie, and moves no row out of its run.
func (q query) settleTies(rows []string) {
	key := func(row string) (values []string) {
		for i, value := range strings.Split(row, "\t") {
			if slices.Contains(q.sortedBy, i) {
				values = append(values, value)
			}
		}
		return values
	}
	for start, end := 0, 0; q.sortedBy != nil && start < len(rows); start = end {
		for end < len(rows) && slices.Equal(key(rows[end]), key(rows[start])) {
			end++
		}
		slices.Sort(rows[start:end])
	}
}

// compareAnswers names the first difference between an engine's rows and DuckDB's, order included.
func compareAnswers(got, want []string) error {
	for i := range min(len(got), len(want)) {
		if !slices.EqualFunc(strings.Split(got[i], "\t"), strings.Split(want[i], "\t"), sameValue) {
			return fmt.Errorf("row %d differs (it has %d rows, DuckDB %d)\n   got: %s\nDuckDB: %s", i+1, len(got), len(want), got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("it has %d rows, DuckDB %d", len(got), len(want))
	}
	return nil
}

func sameValue(got, want string) bool {
	double, isDouble := strings.CutPrefix(want, inexact)
	if !isDouble {
		return got == want
	}
	_, fraction, _ := strings.Cut(got, ".")
	rounded, gotErr := strconv.ParseFloat(got, 64)
	unrounded, wantErr := strconv.ParseFloat(double, 64)
	if gotErr != nil || wantErr != nil || len(fraction) < minRoundedDigits {
		return false
	}
	const doubleError = 1e-15 // a few units in its last place
	return math.Abs(rounded-unrounded) <= math.Pow10(-len(fraction))/2+doubleError*math.Abs(unrounded)
}

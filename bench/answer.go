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

// doubleError is how far two doubles may differ, since their sums depend on the order.
const doubleError = 1e-13

func sameRow(got, want string) bool {
	return got == want || slices.EqualFunc(strings.Split(got, "\t"), strings.Split(want, "\t"), sameValue)
}

// withDuckDBsDigits rewrites each number with a fraction that differs from DuckDB's only in its scale, or in how its last digit was rounded.
func withDuckDBsDigits(got, want []string) []string {
	adjusted := slices.Clone(got)
	for i := range min(len(got), len(want)) {
		values, wanted := strings.Split(got[i], "\t"), strings.Split(want[i], "\t")
		for j := range min(len(values), len(wanted)) {
			text := strings.TrimPrefix(wanted[j], inexact)
			theirs, theirErr := strconv.ParseFloat(values[j], 64)
			ours, ourErr := strconv.ParseFloat(text, 64)
			allowed := doubleError * math.Abs(ours)
			_, fraction, _ := strings.Cut(values[j], ".")
			if len(fraction) >= minRoundedDigits {
				allowed += math.Pow10(-len(fraction))
			}
			if fraction != "" && theirErr == nil && ourErr == nil && math.Abs(theirs-ours) <= allowed {
				values[j] = text
			}
		}
		adjusted[i] = strings.Join(values, "\t")
	}
	return adjusted
}

// compareAnswers names the first difference between an engine's rows and DuckDB's, order included.
func compareAnswers(got, want []string) error {
	for i := range min(len(got), len(want)) {
		if !sameRow(got[i], want[i]) {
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
	if gotErr != nil || wantErr != nil {
		return false
	}
	allowed := doubleError * math.Abs(unrounded)
	if len(fraction) >= minRoundedDigits && !strings.Contains(fraction, "E") {
		allowed += math.Pow10(-len(fraction)) / 2
	}
	return math.Abs(rounded-unrounded) <= allowed
}

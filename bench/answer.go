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

func sameRow(got, want string) bool {
	return got == want || slices.EqualFunc(strings.Split(got, "\t"), strings.Split(want, "\t"), sameValue)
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
	const doubleError = 1e-13 // Sums of doubles depend on their order.
	allowed := doubleError * math.Abs(unrounded)
	if len(fraction) >= minRoundedDigits && !strings.Contains(fraction, "E") {
		allowed += math.Pow10(-len(fraction)) / 2
	}
	return math.Abs(rounded-unrounded) <= allowed
}

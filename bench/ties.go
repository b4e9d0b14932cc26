package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// answer is DuckDB's answer to a query. Another may differ from it only as far as
// the ORDER BY leaves open: in the order of rows that tie, and in which of them pass the LIMIT.
type answer struct {
	duckDB *shell
	text   string
	rows   []string
	runs   [][]string      // of rows that tie, without the LIMIT; found on first need
	failed map[*shell]bool // the rivals that gave another answer, or none
}

func newAnswer(duckDB *shell, text string) (*answer, error) {
	rows, _, err := duckDB.query(text)
	return &answer{duckDB: duckDB, text: text, rows: rows, failed: map[*shell]bool{}}, err
}

func (a *answer) check(got []string) error {
	difference := compareAnswers(got, a.rows)
	if difference == nil || len(got) != len(a.rows) {
		return difference
	}
	if a.runs == nil {
		if err := a.findRuns(); err != nil {
			return errors.Join(difference, fmt.Errorf("finding its ties: %w", err))
		}
	}
	if !fitsRuns(got, a.runs) {
		return difference
	}
	return nil
}

// findRuns needs no knowledge of the sort keys, which need not be among the columns. It
// breaks ties by all the columns, once upward and once downward. A run ends where both
// results have passed the same rows.
func (a *answer) findRuns() error {
	columns := strings.Count(a.rows[0], "\t") + 1
	up, _, err := a.duckDB.query(breakTies(a.text, columns, "ASC NULLS FIRST"))
	if err != nil {
		return err
	}
	down, _, err := a.duckDB.query(breakTies(a.text, columns, "DESC NULLS LAST"))
	if err != nil {
		return err
	}
	surplus, start := map[string]int{}, 0
	count := func(row string, change int) {
		key := withRoundedDoubles(row)
		if surplus[key] += change; surplus[key] == 0 {
			delete(surplus, key)
		}
	}
	for i := 0; i < min(len(up), len(down)) && start < len(a.rows); i++ {
		count(up[i], 1)
		count(down[i], -1)
		if len(surplus) == 0 {
			a.runs, start = append(a.runs, up[start:i+1]), i+1
		}
	}
	if start < len(a.rows) {
		return errors.New("DuckDB's rows differ from one run to the next")
	}
	return nil
}

// withRoundedDoubles drops the digits that vary from run to run.
func withRoundedDoubles(row string) string {
	values := strings.Split(row, "\t")
	for i, value := range values {
		if text, isDouble := strings.CutPrefix(value, inexact); isDouble {
			double, _ := strconv.ParseFloat(text, 64)
			values[i] = strconv.FormatFloat(double, 'e', 9, 64)
		}
	}
	return strings.Join(values, "\t")
}

var (
	finalLimit = regexp.MustCompile(`(?i)\bLIMIT\s+\d+\s*$`)
	orderBy    = regexp.MustCompile(`(?i)\bORDER\s+BY\b`)
)

// breakTies drops a query's LIMIT, and adds every column to its ORDER BY.
func breakTies(text string, columns int, direction string) string {
	text = finalLimit.ReplaceAllString(text, "")
	lead := " ORDER BY "
	if clauses := orderBy.FindAllStringIndex(text, -1); clauses != nil {
		if last := text[clauses[len(clauses)-1][0]:]; strings.Count(last, "(") == strings.Count(last, ")") {
			lead = ", " // It is the whole query's.
		}
	}
	for column := range columns {
		text, lead = fmt.Sprint(text, lead, column+1, " ", direction), ", "
	}
	return text
}

// fitsRuns reports whether each row is one of the run at its place, and none is used twice.
func fitsRuns(got []string, runs [][]string) bool {
	var left []string
	for _, row := range got {
		if len(left) == 0 && len(runs) > 0 {
			left, runs = slices.Clone(runs[0]), runs[1:]
		}
		at := slices.IndexFunc(left, func(want string) bool { return sameRow(row, want) })
		if at < 0 {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return true
}

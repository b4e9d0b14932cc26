package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// query is a statement, and the same in the words that make DuckDB give Spark's answer.
type query struct{ label, text, forDuckDB string }

var lineComment = regexp.MustCompile(`--.*`)

func newQuery(label, text string) query {
	text = strings.TrimRight(lineComment.ReplaceAllString(text, ""), ";\n ")
	return query{label, text, text}
}

// contest runs queries on each engine in turn. DuckDB's answer is the right one.
type contest struct {
	duckDB, gosql *shell
	mysql         *shell // or nil; is checked and not timed: both dialects give one plan
	spark         *shell // or nil
}

func (c *contest) timed() []*shell {
	if c.spark == nil {
		return []*shell{c.gosql, c.duckDB}
	}
	return []*shell{c.gosql, c.duckDB, c.spark}
}

func (c *contest) timedNames() []string { return []string{"gosql", "DuckDB", "Spark"}[:len(c.timed())] }

func (c *contest) all() []*shell {
	if c.mysql == nil {
		return c.timed()
	}
	return append(c.timed(), c.mysql)
}

func (c *contest) stop() {
	for _, s := range c.all() {
		s.stop()
	}
}

// check runs a query once on every engine, which also warms them up, and returns DuckDB's answer.
func (c *contest) check(q query) (want *answer, err error) {
	if want, err = newAnswer(c.duckDB, q.forDuckDB); err != nil {
		return nil, fmt.Errorf("%s: %w", c.duckDB.name, err)
	}
	for _, s := range c.all() {
		if s != c.duckDB {
			_, difference := c.runChecked(s, q, want)
			err = errors.Join(err, difference)
		}
	}
	return want, err
}

// measure returns what a query takes on each timed engine.
func (c *contest) measure(q query, want *answer, runs int) ([]usage, error) {
	var turns []func() (usage, error)
	for _, s := range c.timed() {
		turns = append(turns, func() (usage, error) { return c.runChecked(s, q, want) })
	}
	return takeTurns(runs, turns...)
}

func (c *contest) runChecked(s *shell, q query, want *answer) (usage, error) {
	text := q.text
	if s == c.duckDB {
		text = q.forDuckDB
	}
	got, u, err := s.query(text)
	if err == nil && s != c.duckDB {
		err = want.check(got)
	}
	if err != nil {
		return u, fmt.Errorf("%s: %w", s.name, err)
	}
	return u, nil
}

package main

import (
	"cmp"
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
	others        []*shell
	// limited, unless nil, is timed in place of duckDB. It has a memory limit, under which it may fail.
	limited *shell
}

func (c *contest) timed() []*shell {
	return append([]*shell{c.gosql, cmp.Or(c.limited, c.duckDB)}, c.others...)
}

func (c *contest) timedNames() []string {
	names := []string{"gosql"}
	for _, s := range c.timed()[1:] {
		names = append(names, s.name)
	}
	return names
}

func (c *contest) all() []*shell {
	all := c.timed()
	if c.limited != nil {
		all = append(all, c.duckDB)
	}
	if c.mysql != nil {
		all = append(all, c.mysql)
	}
	return all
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

// measure returns what a query takes on each timed engine, or nothing on a rival that fails.
func (c *contest) measure(q query, want *answer, runs int) ([]usage, error) {
	var turns []func() (usage, error)
	for _, s := range c.timed() {
		turns = append(turns, func() (usage, error) { return c.runChecked(s, q, want) })
	}
	usages, err := takeTurns(runs, turns...)
	for i := range usages {
		if want.failed[c.timed()[i]] {
			usages[i] = usage{}
		}
	}
	return usages, err
}

func (c *contest) runChecked(s *shell, q query, want *answer) (usage, error) {
	text := q.text
	if s == c.duckDB || s == c.limited {
		text = q.forDuckDB
	}
	if want.failed[s] {
		return usage{}, nil
	}
	run := s.query
	if s.disturbed {
		run = s.queryWithKill
	}
	got, u, err := run(text)
	if s.rival && s != c.limited {
		got = withDuckDBsDigits(got, want.rows)
	}
	if err == nil && s != c.duckDB && s != c.limited {
		err = want.check(got)
	}
	if err != nil && s.rival {
		fmt.Printf("%s has no time for %s: %v\n", s.name, q.label, err)
		want.failed[s] = true
		return usage{}, nil
	} else if err != nil {
		return u, fmt.Errorf("%s: %w", s.name, err)
	}
	return u, nil
}

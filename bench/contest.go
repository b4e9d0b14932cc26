package main

import (
	"errors"
	"fmt"
)

// contest runs queries on each engine in turn. DuckDB's answer is the right one.
type contest struct {
	duckDB, gosql *shell
	mysql         *shell // is checked and not timed: both dialects give one plan
	spark         *shell // or nil
}

func (c *contest) timed() []*shell {
	if c.spark == nil {
		return []*shell{c.gosql, c.duckDB}
	}
	return []*shell{c.gosql, c.duckDB, c.spark}
}

func (c *contest) timedNames() []string { return []string{"gosql", "DuckDB", "Spark"}[:len(c.timed())] }

func (c *contest) all() []*shell { return append(c.timed(), c.mysql) }

func (c *contest) stop() {
	for _, s := range c.all() {
		s.stop()
	}
}

// check runs a query once on every engine, which also warms them up, and returns DuckDB's answer.
func (c *contest) check(query string) (want []string, err error) {
	if want, _, err = c.duckDB.query(query); err != nil {
		return nil, fmt.Errorf("%s: %w", c.duckDB.name, err)
	}
	for _, s := range c.all() {
		if s != c.duckDB {
			_, difference := c.runChecked(s, query, want)
			err = errors.Join(err, difference)
		}
	}
	return want, err
}

// measure returns what a query takes on each timed engine.
func (c *contest) measure(query string, want []string, runs int) ([]usage, error) {
	var turns []func() (usage, error)
	for _, s := range c.timed() {
		turns = append(turns, func() (usage, error) { return c.runChecked(s, query, want) })
	}
	return takeTurns(runs, turns...)
}

func (c *contest) runChecked(s *shell, query string, want []string) (usage, error) {
	got, u, err := s.query(query)
	if err == nil && s != c.duckDB {
		err = compareAnswers(got, want)
	}
	if err != nil {
		return u, fmt.Errorf("%s: %w", s.name, err)
	}
	return u, nil
}

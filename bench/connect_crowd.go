package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// crowdPeriods is into how many stretches the run is cut, each with its own peak of memory.
const crowdPeriods = 5

// crowd has many clients run TPC-H's queries at once, and checks every answer.
func (c *connectRun) crowd(ctx context.Context, w *workspace, s *connectServer) error {
	queries, tables, direct, err := c.tpch(ctx, w)
	if err != nil {
		return err
	}
	defer direct.stop()
	texts, answers := make([]string, len(queries)), make([]*answer, len(queries))
	for i, q := range queries {
		if answers[i], err = newAnswer(direct.duckDB, q.forDuckDB); err != nil {
			return err
		}
		texts[i] = q.text
	}
	job, err := json.Marshal(struct {
		Setup, Queries []string
		Clients        int
		Seconds        float64
	}{sparkViews(tables), texts, *c.clients, c.duration.Seconds()})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	clients := c.client(ctx, w, "crowd", s)
	clients.Stdin, clients.Stderr = bytes.NewReader(job), os.Stderr
	outcomes, err := clients.StdoutPipe()
	if err != nil {
		return err
	}
	if err := clients.Start(); err != nil {
		return err
	}
	fmt.Printf("\n%d clients run TPC-H at scale %g for %v on %d cores\n", *c.clients, c.scale, c.duration, cores)
	watched := make(chan error, 1)
	go func() { watched <- watchMemory(s.cmd.Process.Pid, c.duration/crowdPeriods) }()
	right, err := checkOutcomes(outcomes, queries, answers)
	if err != nil {
		return err
	}
	if err := errors.Join(clients.Wait(), <-watched); err != nil {
		return err
	} else if right == 0 {
		return errors.New("no query was answered")
	}
	fmt.Printf("All %d answers equal DuckDB's, with no error.\n", right)
	return nil
}

func checkOutcomes(outcomes io.Reader, queries []query, answers []*answer) (right int, _ error) {
	for lines := json.NewDecoder(outcomes); lines.More(); right++ {
		var outcome struct {
			Query int
			Rows  []string
			Error string
		}
		if err := lines.Decode(&outcome); err != nil {
			return right, err
		} else if outcome.Error != "" {
			return right, fmt.Errorf("a client failed after %d answers: %s", right, outcome.Error)
		} else if err := answers[outcome.Query].check(outcome.Rows); err != nil {
			return right, fmt.Errorf("%s: %w", queries[outcome.Query].label, err)
		}
	}
	return right, nil
}

// watchMemory prints a process's peak in each period.
func watchMemory(pid int, period time.Duration) error {
	peaks := make([]int64, crowdPeriods)
	for i := range peaks {
		m, err := startMeter(pid)
		if err != nil {
			return err
		}
		time.Sleep(period)
		u, err := m.read()
		if err != nil {
			return err
		}
		peaks[i] = u.peak >> 20
	}
	fmt.Printf("The server's peak in each fifth of the run was %v MiB. The last is %.2f times the highest before it.\n",
		peaks, float64(peaks[crowdPeriods-1])/float64(slices.Max(peaks[:crowdPeriods-1])))
	return nil
}

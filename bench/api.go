package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/gosql/gosql/session"
)

// apiRun times the Go API within this process.
type apiRun struct {
	spark *session.Session
	scale float64
	runs  int
}

func api(flags *flag.FlagSet) func(context.Context, *workspace) error {
	runs := countFlag(flags, "runs", 5, "timed `runs`, after a warm-up")
	scale := flags.Float64("scale", 1, "scale `factor` of the tables")
	return func(ctx context.Context, w *workspace) error {
		spark, err := session.Builder().GetOrCreate()
		if err != nil {
			return err
		}
		defer spark.Stop()
		a := &apiRun{spark: spark, scale: *scale, runs: *runs}
		for _, part := range []func(context.Context, *workspace) error{a.tpchTwins, a.goFunction, a.collect} {
			if err := part(ctx, w); err != nil {
				return err
			}
		}
		return nil
	}
}

// inTurns times some functions of this process.
func (a *apiRun) inTurns(functions ...func() error) ([]usage, error) {
	var turns []func() (usage, error)
	for _, f := range functions {
		turns = append(turns, func() (usage, error) { return measureCall(f) })
	}
	return warmUpAndTakeTurns(a.runs, turns...)
}

func (a *apiRun) newReport(title string, contestants ...string) *report {
	fmt.Printf("\n%s on %d cores. ", title, cores)
	return newReport(os.Stdout, a.runs, contestants...)
}

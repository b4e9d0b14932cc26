// Package planner turns an analyzed plan into RDD stages, and runs them.
//
// It plans as it goes. A join's build side runs before its probe side is
// planned, so the scans there can skip the keys that have no match; a subquery
// that gives one value runs first, and that value stands in the plan.
package planner

import (
	"context"
	"errors"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/optimizer"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/rdd"
)

// Planner runs plans in one context.
type Planner struct {
	Context *rdd.Context
	Profile *Profile // if set, it measures the operators
	// Watcher, if set, is told of each run, under a Description such as the statement's text.
	Watcher     Watcher
	Description string
}

// Optimize returns a plan with the same rows and columns that Run can take.
func (Planner) Optimize(ctx context.Context, analyzed plan.Node) (plan.Node, error) {
	return optimizer.Optimize(ctx, analyzed)
}

// Run runs an optimized plan, and gives emit its rows in order, one call at a time.
// A batch is valid until emit returns. An error of emit stops the query, and is returned.
func (p Planner) Run(ctx context.Context, optimized plan.Node, emit func(*vector.Batch) error) error {
	const mostAttempts = 4
	for attempt := 1; ; attempt++ {
		emitted := false
		err := p.run(ctx, optimized, func(_ context.Context, query *exec.Query, rows exec.Rows) error {
			return query.Stream(rows, func(batch *vector.Batch) error {
				emitted = true
				return emit(batch)
			})
		})
		if emitted || attempt == mostAttempts || !errors.Is(err, rdd.ErrInputChanged) {
			return err
		}
	}
}

// WithRDD lends use the RDD of an optimized plan's rows, whose partitions are in order, to run jobs on.
func (p Planner) WithRDD(ctx context.Context, optimized plan.Node, use func(context.Context, *rdd.RDD[*vector.Batch]) error) error {
	return p.run(ctx, optimized, func(ctx context.Context, _ *exec.Query, rows exec.Rows) error { return use(ctx, rows.RDD) })
}

// Open is WithRDD for rows that are needed until release is called.
func (p Planner) Open(ctx context.Context, optimized plan.Node) (_ *rdd.RDD[*vector.Batch], release func(), _ error) {
	r := p.newRun(ctx)
	rows, err := r.whole(optimized)
	if err != nil {
		r.query.Close()
		return nil, nil, err
	}
	return rows.RDD, r.query.Close, nil
}

func (p Planner) newRun(ctx context.Context) *run {
	return &run{
		query: exec.NewQuery(ctx, p.Context), profile: p.Profile, estimator: estimate.New(ctx, false),
		sources: map[*plan.Source]exec.Rows{}, levels: map[*plan.Recursion]exec.Rows{}, values: map[plan.Node]expr.Expr{},
	}
}

func (p Planner) run(ctx context.Context, optimized plan.Node, use func(context.Context, *exec.Query, exec.Rows) error) error {
	run := func(ctx context.Context, p Planner) error {
		r := p.newRun(ctx)
		defer r.query.Close()
		rows, err := r.whole(optimized)
		if err != nil {
			return err
		}
		return use(ctx, r.query, rows)
	}
	if p.Watcher == nil {
		return run(ctx, p)
	}
	return p.watched(ctx, optimized, run)
}

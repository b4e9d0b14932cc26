package planner

import (
	"context"
	"sync"
	"time"

	"github.com/gosql/gosql/planner/plan"
)

// Watcher follows what a Planner does.
type Watcher interface {
	// Started returns the context in which the execution's jobs are to run.
	Started(ctx context.Context, execution *Execution) context.Context
	// Cached tells of a new cache.
	Cached(cache *Cache)
}

// Execution is one run of a plan. It is safe for concurrent use, and holds no data once it has ended.
type Execution struct {
	Description string
	Started     time.Time
	Cancel      context.CancelCauseFunc

	lock      sync.Mutex
	plan      plan.Node // nil once it has ended
	profile   *Profile
	operators []Operator
	ended     time.Time
	err       error
}

// Operator is a line of a plan, and what has been measured of it.
type Operator struct {
	Depth    int
	Text     string
	Measured bool
	Rows     int64
	Time     time.Duration
}

// Outcome returns when and how the execution ended. The time is zero until then.
func (e *Execution) Outcome() (time.Time, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.ended, e.err
}

// Operators returns the plan with what its finished jobs have measured.
func (e *Execution) Operators() []Operator {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.plan != nil {
		e.measure()
	}
	return e.operators
}

func (e *Execution) measure() {
	e.operators = nil
	for _, line := range plan.Outline(e.plan) {
		operator := Operator{Depth: line.Depth, Text: shortened(line.Text, 500)}
		if line.Node != nil {
			operator.Rows, operator.Time, operator.Measured = e.profile.Of(line.Node)
		}
		e.operators = append(e.operators, operator)
	}
}

func (e *Execution) end(err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.measure()
	e.plan, e.profile, e.ended, e.err = nil, nil, time.Now(), err
}

// watched runs a plan under the eyes of the Watcher.
func (p Planner) watched(ctx context.Context, optimized plan.Node, run func(context.Context, Planner) error) (err error) {
	if p.Profile == nil {
		p.Profile = &Profile{}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	e := &Execution{Description: shortened(p.Description, 20_000), Started: time.Now(), Cancel: cancel, plan: optimized, profile: p.Profile}
	defer func() { e.end(err) }()
	return run(p.Watcher.Started(ctx, e), p)
}

func shortened(text string, runes int) string {
	for at := range text {
		if runes--; runes < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
